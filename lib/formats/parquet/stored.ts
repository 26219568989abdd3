import type { DecodedArray, Encoding, SchemaElement } from 'hyparquet';
import { asBuffer } from '../../values/text.js';
import type { Decoders } from './packages.js';

/** A page's values as their physical type has them: numbers or booleans, or else stretches of bytes. */
export type Stored = DecodedArray | ByteStrings;

/** Value `index` is `bytes` from `starts[index]` up to `starts[index + 1] - gap`. */
export interface ByteStrings {
  readonly bytes: Buffer;
  readonly starts: Int32Array;
  readonly gap: number;
}

export const LENGTH_PREFIX = 4;
const INT96_LENGTH = 12;

/** Decodes `count` values, with no levels before them. */
export function storedValues(
  bytes: Uint8Array,
  count: number,
  encoding: Encoding,
  element: SchemaElement,
  { readDataPage }: Decoders,
): Stored {
  const { type } = element;
  const fixedLength =
    type === 'INT96' ? INT96_LENGTH : type === 'FIXED_LEN_BYTE_ARRAY' && element.type_length;
  // hyparquet would make an object of each of these, which costs more than all the rest of a row.
  if (encoding === 'PLAIN' && type === 'BYTE_ARRAY') return prefixedStrings(asBuffer(bytes), count);
  if (encoding === 'PLAIN' && fixedLength) return fixedStrings(asBuffer(bytes), count, fixedLength);

  const header = { num_values: count, encoding } as Parameters<typeof readDataPage>[1];
  const withNoLevels = { type, element, schemaPath: [] } as unknown as Parameters<typeof readDataPage>[2];
  // Its typed arrays are bounded by the underlying buffer, so it gets one that ends where the page does.
  const { dataPage } = readDataPage(new Uint8Array(bytes), header, withNoLevels);
  if (dataPage.length !== count) throw new RangeError('too few values');
  return type === 'BYTE_ARRAY' || fixedLength ? joinedStrings(dataPage as Uint8Array[]) : dataPage;
}

export function joinedStrings(values: readonly Uint8Array[]): ByteStrings {
  const starts = new Int32Array(values.length + 1);
  for (const [index, { length }] of values.entries()) starts[index + 1] = starts[index] + length;
  return { bytes: Buffer.concat(values), starts, gap: 0 };
}

export function bytesAt({ bytes, starts, gap }: ByteStrings, index: number): Buffer {
  return bytes.subarray(starts[index], starts[index + 1] - gap);
}

function prefixedStrings(bytes: Buffer, count: number): ByteStrings {
  const starts = new Int32Array(count + 1);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let at = 0;
  for (let index = 0; index < count; index++) {
    starts[index] = at + LENGTH_PREFIX;
    at += LENGTH_PREFIX + view.getUint32(at, true);
  }
  if (at > bytes.length) throw new RangeError('a value runs past its page');
  starts[count] = at + LENGTH_PREFIX;
  return { bytes, starts, gap: LENGTH_PREFIX };
}

function fixedStrings(bytes: Buffer, count: number, length: number): ByteStrings {
  if (count * length > bytes.length) throw new RangeError('a value runs past its page');
  return { bytes, starts: new Int32Array(count + 1).map((_, index) => index * length), gap: 0 };
}
