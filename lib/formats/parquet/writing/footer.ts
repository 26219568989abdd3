// The footer, by the field numbers of parquet.thrift. hyparquet-writer's own will not do: it leaves out a
// VARIANT's version, without which Spark refuses the file, and gives an integer's width the wrong Thrift type.
import type { Encoding, KeyValue, LogicalType, ParquetType, SchemaElement } from 'hyparquet';
import type { Encoders } from '../packages.js';
import { VERSION } from '../variant/codes.js';

/** What the footer says of one leaf in one row group. */
export interface ChunkSummary {
  readonly type: ParquetType;
  readonly path: readonly string[];
  readonly encodings: readonly Encoding[];
  readonly entries: number;
  readonly nulls: number;
  /** Its first page is the dictionary, if that has a size. */
  readonly offset: number;
  readonly dictionarySize: number;
  readonly size: number;
  readonly plainSize: number;
  /** Where there are bounds, there is no NaN. */
  readonly bounds: readonly [least: Uint8Array, greatest: Uint8Array] | undefined;
}

export interface GroupSummary {
  readonly rows: number;
  readonly chunks: readonly ChunkSummary[];
}

/** Types in Thrift's compact protocol. */
const [THRIFT_TRUE, THRIFT_BYTE] = [1, 3];

/** The footer, and then its length. */
export function footerOf(
  schema: readonly SchemaElement[],
  groups: readonly GroupSummary[],
  { key, value }: KeyValue,
  encoders: Encoders,
): Uint8Array {
  const writer = new encoders.ByteWriter();
  encoders.serializeTCompactProtocol(writer, {
    field_1: 1,
    field_2: schema.map((element) => schemaElement(element, encoders)),
    field_3: total(groups.map(({ rows }) => rows)),
    field_4: groups.map(({ rows, chunks }) => ({
      field_1: chunks.map((chunk) => ({ field_2: 0n, field_3: columnMetadata(chunk, encoders) })),
      field_2: total(chunks.map(({ plainSize }) => plainSize)),
      field_3: BigInt(rows),
    })),
    field_5: [{ field_1: key, field_2: value }],
    field_6: 'sqlx',
    // Each column's bounds are in the order of its type.
    field_7: schema.flatMap(({ type }) => (type ? { field_1: {} } : [])),
  });
  writer.appendUint32(writer.offset);
  return writer.getBytes();
}

function schemaElement(element: SchemaElement, encoders: Encoders): object {
  const { type, repetition_type: repetition, converted_type: converted, logical_type: logical } = element;
  return {
    field_1: type && encoders.ParquetTypes.indexOf(type),
    field_2: element.type_length,
    field_3: repetition && encoders.FieldRepetitionTypes.indexOf(repetition),
    field_4: element.name,
    field_5: element.num_children,
    field_6: converted && encoders.ConvertedTypes.indexOf(converted),
    field_7: element.scale,
    field_8: element.precision,
    field_10: logical && annotation(logical, encoders),
  };
}

function annotation(logical: LogicalType, { logicalType, ThriftStruct }: Encoders): object | undefined {
  if (logical.type === 'VARIANT') return { field_16: new ThriftStruct([[1, THRIFT_BYTE, VERSION]]) };
  if (logical.type !== 'INTEGER') return logicalType(logical as Parameters<typeof logicalType>[0]);
  return {
    field_10: new ThriftStruct([
      [1, THRIFT_BYTE, logical.bitWidth],
      [2, THRIFT_TRUE, true],
    ]),
  };
}

function columnMetadata(
  chunk: ChunkSummary,
  { ParquetTypes, Encodings, CompressionCodecs }: Encoders,
): object {
  const { type, offset, dictionarySize, bounds } = chunk;
  return {
    field_1: ParquetTypes.indexOf(type),
    field_2: chunk.encodings.map((encoding) => Encodings.indexOf(encoding)),
    field_3: chunk.path,
    field_4: CompressionCodecs.indexOf('SNAPPY'),
    field_5: BigInt(chunk.entries),
    field_6: BigInt(chunk.plainSize),
    field_7: BigInt(chunk.size),
    field_9: BigInt(offset + dictionarySize),
    field_11: dictionarySize > 0 ? BigInt(offset) : undefined,
    field_12: {
      field_3: BigInt(chunk.nulls),
      field_5: bounds?.[1],
      field_6: bounds?.[0],
      field_9: bounds && (type === 'FLOAT' || type === 'DOUBLE') ? 0n : undefined,
    },
  };
}

function total(counts: readonly number[]): bigint {
  return BigInt(counts.reduce((sum, count) => sum + count, 0));
}
