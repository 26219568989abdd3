import { quoted } from '../../errors/display.js';
import { orNull, rowError, type SqlxError } from '../../errors/error.js';
import { type Aes, aesDecrypt, aesEncrypt } from '../../platform/aes.js';
import { BINARY, STRING } from '../../types/types.js';
import { type Definition, fixed, scalar } from '../definition.js';
import { optional } from '../parameters.js';

const MODES = {
  gcm: { padding: 'NONE', ivSize: 12 },
  cbc: { padding: 'PKCS', ivSize: 16 },
  ecb: { padding: 'PKCS', ivSize: 0 },
};
const KEY_SIZES = [16, 24, 32];
const NO_BYTES: Uint8Array = new Uint8Array(0);

const unsupported = (reason: string, hint?: string): SqlxError =>
  rowError('UNSUPPORTED_FEATURE', reason, { hint });
const invalid = (reason: string, hint?: string): SqlxError =>
  rowError('INVALID_PARAMETER_VALUE', reason, { hint });

/** No message shows the key. */
function checkedMode(key: Uint8Array, name: string, padding: string): Aes['mode'] {
  if (!KEY_SIZES.includes(key.length)) throw invalid(`An AES key has 16, 24 or 32 bytes, not ${key.length}.`);
  const mode = name.toLowerCase() as Aes['mode'];
  if (Object.hasOwn(MODES, mode) && ['DEFAULT', MODES[mode].padding].includes(padding.toUpperCase()))
    return mode;
  throw unsupported(
    `AES has no mode ${quoted(name)} with the padding ${quoted(padding)}.`,
    'It has GCM with NONE, and CBC and ECB with PKCS.',
  );
}

/** The result starts with the initialization vector. */
function encrypt(
  plain: Uint8Array,
  key: Uint8Array,
  name = 'GCM',
  padding = 'DEFAULT',
  givenIv = NO_BYTES,
  aad = NO_BYTES,
): Uint8Array {
  const mode = checkedMode(key, name, padding);
  const { ivSize } = MODES[mode];
  if (givenIv.length > 0 && ivSize === 0) throw unsupported('ECB takes no initialization vector.');
  if (givenIv.length > 0 && givenIv.length !== ivSize)
    throw invalid(`The initialization vector of ${name} has ${ivSize} bytes, not ${givenIv.length}.`);
  if (aad.length > 0 && mode !== 'gcm') throw unsupported('Only GCM authenticates additional data.');
  const iv = givenIv.length > 0 ? givenIv : crypto.getRandomValues(new Uint8Array(ivSize));
  return Buffer.concat([iv, aesEncrypt(plain, { mode, key, iv, aad })]);
}

function decrypt(
  sealed: Uint8Array,
  key: Uint8Array,
  name = 'GCM',
  padding = 'DEFAULT',
  aad = NO_BYTES,
): Uint8Array {
  const mode = checkedMode(key, name, padding);
  const { ivSize } = MODES[mode];
  if (aad.length > 0 && mode !== 'gcm') throw invalid('Only GCM authenticates additional data.');
  // Java takes no blocks at all for a message with no padding.
  if (mode !== 'gcm' && sealed.length === ivSize) return NO_BYTES;
  try {
    return aesDecrypt(sealed.subarray(ivSize), { mode, key, iv: sealed.subarray(0, ivSize), aad });
  } catch {
    throw invalid(
      'The value cannot be decrypted: it is damaged, or was encrypted with another key or mode.',
      'try_aes_decrypt gives NULL for such values.',
    );
  }
}

const COMMON = [BINARY, BINARY, optional(STRING), optional(STRING), optional(BINARY)] as const;
const DECRYPTION = ['sealed', 'key', 'mode', 'padding', 'aad'];
const KEY = "'sixteen byte key'";

export const aesFunctions: readonly Definition[] = [
  scalar({
    name: 'aes_encrypt',
    parameters: ['value', 'key', 'mode', 'padding', 'iv', 'aad'],
    summary:
      'Encrypts with a key of 16, 24 or 32 bytes, in the mode GCM (the default), CBC or ECB. The result starts with the initialization vector, which is random unless given. GCM also authenticates aad.',
    examples: [[`length(aes_encrypt('secret', ${KEY}))`, '34']],
    signatures: [fixed([...COMMON, optional(BINARY)], BINARY, encrypt)],
  }),
  scalar({
    name: 'aes_decrypt',
    parameters: DECRYPTION,
    summary: 'The bytes that aes_encrypt was given.',
    examples: [[`string(aes_decrypt(aes_encrypt('secret', ${KEY}), ${KEY}))`, '"secret"']],
    signatures: [fixed(COMMON, BINARY, decrypt)],
  }),
  scalar({
    name: 'try_aes_decrypt',
    parameters: DECRYPTION,
    summary: 'Like aes_decrypt, but NULL where that fails.',
    examples: [[`try_aes_decrypt(X'00', ${KEY})`, 'null']],
    signatures: [fixed(COMMON, BINARY, orNull(decrypt))],
  }),
];
