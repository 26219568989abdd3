import type { FileMetaData } from 'hyparquet';
import { runError } from '../../errors/error.js';
import { asBuffer } from '../../values/text.js';
import type { RandomAccess } from '../format.js';
import { damaged, decoding, unsupported } from './errors.js';
import type { Decoders } from './packages.js';

/** A column chunk's statistics as they are stored. */
export interface StoredStatistics {
  /** Bounds in the order of the column's logical type. */
  readonly bounds: Bounds | undefined;
  /** Bounds that hold only for a type that orders as its signed physical type does. */
  readonly signedBounds: Bounds | undefined;
  readonly nulls: bigint | undefined;
  readonly nans: bigint | undefined;
}

export type Bounds = readonly [least: Uint8Array, greatest: Uint8Array];

export interface Footer {
  readonly metadata: FileMetaData;
  statistics(rowGroup: number, column: number): StoredStatistics | undefined;
}

/** The parts of FileMetaData that hyparquet drops or rounds, by their numbers in parquet.thrift. */
interface ThriftFooter {
  readonly field_4: readonly { field_1: readonly { field_3?: { field_12?: ThriftStatistics } }[] }[];
  readonly field_7?: readonly { field_1?: unknown }[];
}
type ThriftStatistics = Partial<
  Record<`field_${1 | 2 | 5 | 6}`, Uint8Array> & Record<`field_${3 | 9}`, bigint>
>;

export const MAGIC = 'PAR1';
const ENCRYPTED_MAGIC = 'PARE';
/** A file ends with the footer's length and the magic bytes. */
const TAIL = 8;

/** A run opens each file three times over: for its columns, for its parts and to read it. */
let last: { readonly bytes: Buffer; readonly footer: WeakRef<Footer> } | undefined;

export function readFooter(file: RandomAccess, decoders: Decoders): Footer {
  const bytes = asBuffer(footerBytes(file));
  const footer = (last?.bytes.equals(bytes) && last.footer.deref()) || parsed(bytes, decoders);
  last = { bytes, footer: new WeakRef(footer) };
  return footer;
}

function parsed(bytes: Uint8Array, decoders: Decoders): Footer {
  const metadata = decoding('its footer', () => decoders.parquetMetadata(bytes, { geoparquet: false }));
  let thrift: ThriftFooter | undefined;
  return {
    metadata,
    statistics(rowGroup, column) {
      const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
      thrift ??= decoders.deserializeTCompactProtocol({ view, offset: 0 }) as unknown as ThriftFooter;
      const stored = thrift.field_4[rowGroup].field_1[column]?.field_3?.field_12;
      if (!stored) return undefined;
      const { field_1: oldMax, field_2: oldMin, field_5: max, field_6: min } = stored;
      const hasTypeOrder = thrift.field_7?.[column]?.field_1 !== undefined;
      return {
        bounds: hasTypeOrder ? min && max && [min, max] : undefined,
        signedBounds: oldMin && oldMax && [oldMin, oldMax],
        nulls: stored.field_3,
        nans: stored.field_9,
      };
    },
  };
}

function footerBytes(file: RandomAccess): Uint8Array {
  const textAt = (offset: number): string => asBuffer(file.read(offset, MAGIC.length)).toString('latin1');
  const start = file.size < MAGIC.length ? '' : textAt(0);
  if (start === ENCRYPTED_MAGIC) throw unsupported('The Parquet file is encrypted, which sqlx cannot read.');
  if (start !== MAGIC)
    throw runError('FAILED_READ_FILE', `This is no Parquet file: it does not start with ${MAGIC}.`);
  if (file.size < MAGIC.length + TAIL || textAt(file.size - MAGIC.length) !== MAGIC) {
    throw damaged('it has no footer, so it was cut short or is still being written');
  }
  const length = asBuffer(file.read(file.size - TAIL, TAIL)).readUInt32LE() + TAIL;
  if (length > file.size - MAGIC.length) throw damaged('its footer claims to be longer than the file');
  return file.read(file.size - length, length);
}
