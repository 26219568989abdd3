import type { CipherGCM, DecipherGCM } from 'node:crypto';
import { lazyPackage } from './packages.js';

const crypto = lazyPackage<typeof import('node:crypto')>('node:crypto');

/** ECB and CBC pad as PKCS #7 does. GCM's output ends with its tag. */
export interface Aes {
  readonly mode: 'ecb' | 'cbc' | 'gcm';
  readonly key: Uint8Array;
  /** Empty for ECB. */
  readonly iv: Uint8Array;
  /** What GCM authenticates and does not encrypt. */
  readonly aad?: Uint8Array | undefined;
}

const TAG_SIZE = 16;

export function aesEncrypt(plain: Uint8Array, { mode, key, iv, aad }: Aes): Uint8Array {
  const cipher = crypto().createCipheriv(`aes-${8 * key.length}-${mode}`, key, iv) as CipherGCM;
  if (mode === 'gcm' && aad) cipher.setAAD(aad);
  const body = [cipher.update(plain), cipher.final()];
  return Buffer.concat(mode === 'gcm' ? [...body, cipher.getAuthTag()] : body);
}

/** Throws where the padding or the tag is wrong. */
export function aesDecrypt(sealed: Uint8Array, { mode, key, iv, aad }: Aes): Uint8Array {
  const cipher = crypto().createDecipheriv(`aes-${8 * key.length}-${mode}`, key, iv) as DecipherGCM;
  const end = mode === 'gcm' ? sealed.length - TAG_SIZE : sealed.length;
  if (end < 0) throw new Error('The input is shorter than its tag.');
  if (mode === 'gcm') cipher.setAuthTag(sealed.subarray(end));
  if (mode === 'gcm' && aad) cipher.setAAD(aad);
  return Buffer.concat([cipher.update(sealed.subarray(0, end)), cipher.final()]);
}
