import { cbc, ecb, gcm } from '@noble/ciphers/aes.js';
import type { Aes } from './aes.js';

function cipherFor({ mode, key, iv, aad }: Aes) {
  if (mode === 'gcm') return gcm(key, iv, aad);
  return mode === 'cbc' ? cbc(key, iv) : ecb(key);
}

export function aesEncrypt(plain: Uint8Array, aes: Aes): Uint8Array {
  return cipherFor(aes).encrypt(plain);
}

export function aesDecrypt(sealed: Uint8Array, aes: Aes): Uint8Array {
  return cipherFor(aes).decrypt(sealed);
}
