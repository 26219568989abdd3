// Web Crypto has no MD5, and answers only by promise.
import { md5, sha1 } from '@noble/hashes/legacy.js';
import { sha224, sha256, sha384, sha512 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import type { DigestName } from './hashes.js';

const DIGESTS = { md5, sha1, sha224, sha256, sha384, sha512 };

export function digest(name: DigestName, content: Uint8Array | string): string {
  return bytesToHex(DIGESTS[name](typeof content === 'string' ? utf8ToBytes(content) : content));
}

const CRC_POLYNOMIAL = 0xedb88320;
const CRC_OF_BYTE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? CRC_POLYNOMIAL ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

export function crc32(bytes: Uint8Array): number {
  return ~bytes.reduce((crc, byte) => CRC_OF_BYTE[(crc ^ byte) & 0xff] ^ (crc >>> 8), -1) >>> 0;
}
