import { lazyPackage } from './packages.js';

const crypto = lazyPackage<typeof import('node:crypto')>('node:crypto');
const zlib = lazyPackage<typeof import('node:zlib')>('node:zlib');

export type DigestName = 'md5' | 'sha1' | 'sha224' | 'sha256' | 'sha384' | 'sha512';

/** In hexadecimal. Text stands for its UTF-8. */
export function digest(name: DigestName, content: Uint8Array | string): string {
  return crypto().hash(name, content, 'hex');
}

export function crc32(bytes: Uint8Array): number {
  return zlib().crc32(bytes);
}
