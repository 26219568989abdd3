// Flajolet's HyperLogLog. A hash's leading bits choose a register, which keeps the longest run of
// zeros seen in the bits after them.

export const MIN_INDEX_BITS = 4;
export const MAX_INDEX_BITS = 24;

const SMALL_ALPHAS: Readonly<Record<number, number>> = { 16: 0.673, 32: 0.697, 64: 0.709 };

/** How many bits must choose the register for estimates to have this relative standard deviation. */
export function indexBitsFor(deviation: number): number {
  return Math.ceil((2 * Math.log(1.106 / deviation)) / Math.LN2);
}

export function addHash(registers: Uint8Array, indexBits: number, hash: bigint): Uint8Array {
  const high = Number(BigInt.asUintN(32, hash >> 32n));
  const index = high >>> (32 - indexBits);
  const rest = high << indexBits;
  const zeros = rest !== 0 ? Math.clz32(rest) : 32 - indexBits + Math.clz32(Number(BigInt.asUintN(32, hash)));
  registers[index] = Math.max(registers[index], zeros + 1);
  return registers;
}

export function addRegisters(registers: Uint8Array, later: Uint8Array): Uint8Array {
  for (let index = 0; index < later.length; index++) {
    if (later[index] > registers[index]) registers[index] = later[index];
  }
  return registers;
}

export function estimate(registers: Uint8Array): number {
  const size = registers.length;
  let harmonicSum = 0;
  let empty = 0;
  for (const register of registers) {
    harmonicSum += 2 ** -register;
    if (register === 0) empty++;
  }
  const raw = ((SMALL_ALPHAS[size] ?? 0.7213 / (1 + 1.079 / size)) * size * size) / harmonicSum;
  // For few values, the share of empty registers tells more.
  return Math.round(empty > 0 && raw <= 2.5 * size ? size * Math.log(size / empty) : raw);
}
