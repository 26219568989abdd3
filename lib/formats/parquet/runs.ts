// Parquet's hybrid of runs and bit-packing, which holds levels and dictionary indexes. Every row passes
// through here, and hyparquet's decoder, its plain twin, takes several times as long.

const GROUP = 8;
/** Up to this length a loop beats a call of `fill`. */
const SHORT_RUN = 32;
/** With up to seven bits before it, a number this wide still lies within one word. */
const WIDEST_IN_WORD = 25;

/** Fills `output`, which is new, with numbers of `width` bits. */
export function unpackRuns<Output extends Uint8Array | Int32Array>(
  bytes: Uint8Array,
  width: number,
  output: Output,
): Output {
  if (width === 0) return output;
  if (width > 32) throw new RangeError('numbers of over 32 bits');
  const reader = new RunReader(bytes);
  for (let start = 0, end = 0; start < output.length; start = end) {
    const header = reader.header();
    const isPacked = (header & 1) === 1;
    end = Math.min(start + (isPacked ? GROUP : 1) * (header >>> 1), output.length);
    if (isPacked) {
      reader.unpack(width, output, start, end);
    } else {
      // Most of a sparse column is runs of 0, which the output already has.
      const value = reader.repeated(width);
      if (value === 0) continue;
      if (end - start > SHORT_RUN) output.fill(value, start, end);
      else for (let index = start; index < end; index++) output[index] = value;
    }
  }
  return output;
}

/** Whether the bytes open with `count` of this level in one run, as those of a page with no nulls mostly do. */
export function isOneRun(bytes: Uint8Array, level: number, count: number): boolean {
  const reader = new RunReader(bytes);
  const header = reader.header();
  return header % 2 === 0 && header >>> 1 >= count && reader.repeated(8) === level;
}

class RunReader {
  private readonly view: DataView;
  private at = 0;

  constructor(private readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  header(): number {
    let header = 0;
    for (let shift = 0; shift < 32; shift += 7) {
      const byte = this.view.getUint8(this.at++);
      header |= (byte & 0x7f) << shift;
      if (byte < 0x80) return header >>> 0;
    }
    throw new RangeError('a run is too long');
  }

  repeated(width: number): number {
    let value = 0;
    for (let shift = 0; shift < width; shift += 8) value |= this.view.getUint8(this.at++) << shift;
    return value;
  }

  unpack(width: number, output: Uint8Array | Int32Array, start: number, end: number): void {
    const { bytes, view, at } = this;
    this.at += Math.ceil(((end - start) * width) / 8);
    if (this.at > bytes.length) throw new RangeError('a run is cut short');
    const mask = -1 >>> (32 - width);
    const lastWord = width <= WIDEST_IN_WORD ? bytes.length - 4 : -1;
    for (let index = start, byte = at, shift = 0; index < end; index++) {
      output[index] =
        (byte <= lastWord ? view.getInt32(byte, true) >>> shift : bitsAt(bytes, byte, shift)) & mask;
      shift += width;
      byte += shift >> 3;
      shift &= 7;
    }
  }
}

/** The 32 bits from this one on, where those past the end are 0. */
function bitsAt(bytes: Uint8Array, at: number, shift: number): number {
  const low = bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
  return shift === 0 ? low : (low >>> shift) | (bytes[at + 4] << (32 - shift));
}
