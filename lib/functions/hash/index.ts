import { crc32, type DigestName, digest } from '../../platform/hashes.js';
import { hasMap } from '../../types/traits.js';
import { BIGINT, BINARY, INT, type SqlType, STRING } from '../../types/types.js';
import { toInt64 } from '../../values/int64.js';
import type { Int64 } from '../../values/value.js';
import {
  type Definition,
  fixed,
  generic,
  mismatch,
  type ScalarBinding,
  type Signature,
  scalar,
} from '../definition.js';
import { ANY_TYPED, nullable, rest } from '../parameters.js';
import { foldAll, type Hasher, SEED } from './fold.js';
import { murmur3 } from './murmur3.js';
import { xxHash64 } from './xxhash64.js';

const SHA2_SIZES = [224, 256, 384, 512];

function sha2(bytes: Uint8Array, bits: number): string | null {
  const size = bits === 0 ? 256 : bits;
  return SHA2_SIZES.includes(size) ? digest(`sha${size}` as DigestName, bytes) : null;
}

function hashing<State>(
  returns: SqlType,
  hasher: Hasher<State>,
  seed: State,
  signed: (hash: State) => Int64,
): Signature<ScalarBinding> {
  return generic([nullable(ANY_TYPED), rest(nullable(ANY_TYPED))], returns, (call) => {
    if (call.types.some(hasMap)) throw mismatch(call, 'values that hold no MAP');
    const fold = foldAll(call.types, hasher);
    return { returns, kernel: (...values) => signed(fold(values, seed)) };
  });
}

export const hashFunctions: readonly Definition[] = [
  scalar({
    name: 'crc32',
    parameters: ['bytes'],
    summary: 'The CRC-32 checksum of bytes or text.',
    examples: [["crc32('abc')", '891568578']],
    signatures: [fixed([BINARY], BIGINT, crc32)],
  }),
  scalar({
    name: 'hash',
    parameters: ['value', 'more'],
    summary: "Spark's 32-bit Murmur3 hash of the values. It depends on their types, and passes over NULLs.",
    examples: [['hash(1)', '-559580957']],
    signatures: [hashing(INT, murmur3, SEED, (hash) => hash)],
  }),
  scalar({
    name: 'md5',
    parameters: ['bytes'],
    summary: 'The MD5 digest of bytes or text, in hexadecimal.',
    examples: [["md5('abc')", '"900150983cd24fb0d6963f7d28e17f72"']],
    signatures: [fixed([BINARY], STRING, (bytes) => digest('md5', bytes))],
  }),
  scalar({
    name: 'sha1',
    aliases: ['sha'],
    parameters: ['bytes'],
    summary: 'The SHA-1 digest of bytes or text, in hexadecimal.',
    examples: [["sha1('abc')", '"a9993e364706816aba3e25717850c26c9cd0d89d"']],
    signatures: [fixed([BINARY], STRING, (bytes) => digest('sha1', bytes))],
  }),
  scalar({
    name: 'sha2',
    parameters: ['bytes', 'bits'],
    summary: 'The SHA-2 digest in hexadecimal, of 224, 256 (or 0), 384 or 512 bits. Another size gives NULL.',
    examples: [["sha2('abc', 224)", '"23097d223405d8228642a477bda255b32aadbce4bda0b3f7e36c9da7"']],
    signatures: [fixed([BINARY, INT], STRING, sha2)],
  }),
  scalar({
    name: 'xxhash64',
    parameters: ['value', 'more'],
    summary: "Spark's 64-bit xxHash of the values. It depends on their types, and passes over NULLs.",
    examples: [['xxhash64(1)', '-6698625589789238999']],
    signatures: [hashing(BIGINT, xxHash64, BigInt(SEED), (hash) => toInt64(BigInt.asIntN(64, hash)))],
  }),
];
