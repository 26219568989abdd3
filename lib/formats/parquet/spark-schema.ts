import type { FileMetaData, KeyValue } from 'hyparquet';
import { typeName } from '../../types/traits.js';
import { DAY_TIME_UNITS, type SqlType, type StructType, YEAR_MONTH_UNITS } from '../../types/types.js';

/** Spark keeps its own schema in the footer. Only that tells an interval from a whole number. */
export type SparkType = string | SparkNestedType;

interface SparkNestedType {
  readonly type: string;
  readonly fields?: readonly { readonly name: string; readonly type: SparkType }[];
  readonly elementType?: SparkType;
  readonly keyType?: SparkType;
  readonly valueType?: SparkType;
}

const SCHEMA_KEY = 'org.apache.spark.sql.parquet.row.metadata';

export function sparkSchemaIn(metadata: FileMetaData): SparkType | undefined {
  try {
    return JSON.parse(metadata.key_value_metadata?.find(({ key }) => key === SCHEMA_KEY)?.value ?? '""');
  } catch {
    // Spark 1.1 and older wrote no JSON here, and had no type that needs it.
    return undefined;
  }
}

export function sparkField(struct: SparkType | undefined, name: string): SparkType | undefined {
  const fields = typeof struct === 'object' ? struct?.fields : undefined;
  return Array.isArray(fields) ? fields.find((field) => field?.name === name)?.type : undefined;
}

export function sparkPart(
  type: SparkType | undefined,
  part: 'elementType' | 'keyType' | 'valueType',
): SparkType | undefined {
  return typeof type === 'object' ? type?.[part] : undefined;
}

export function sparkInterval(type: SparkType | undefined): SqlType | undefined {
  const [, first, last = first] =
    (typeof type === 'string' && /^interval (\w+)(?: to (\w+))?$/.exec(type)) || [];
  const [fromMonths, toMonths] = [first, last].map((name) => YEAR_MONTH_UNITS.find((unit) => unit === name));
  if (fromMonths && toMonths) return { kind: 'yearMonth', from: fromMonths, to: toMonths };
  const [from, to] = [first, last].map((name) => DAY_TIME_UNITS.find((unit) => unit === name));
  return from && to && { kind: 'dayTime', from, to };
}

export function sparkSchemaEntry(schema: StructType): KeyValue {
  return { key: SCHEMA_KEY, value: JSON.stringify(asSpark(schema)) };
}

function asSpark(type: SqlType): unknown {
  switch (type.kind) {
    case 'struct': {
      const fields = type.fields.map(({ name, type }) => ({
        name,
        type: asSpark(type),
        nullable: true,
        metadata: {},
      }));
      return { type: 'struct', fields };
    }
    case 'array':
      return { type: 'array', elementType: asSpark(type.element), containsNull: true };
    case 'map':
      return {
        type: 'map',
        keyType: asSpark(type.key),
        valueType: asSpark(type.value),
        valueContainsNull: true,
      };
    default:
      return SPARK_NAMES[type.kind] ?? typeName(type);
  }
}

const SPARK_NAMES: Partial<Record<SqlType['kind'], string>> = {
  tinyint: 'byte',
  smallint: 'short',
  int: 'integer',
  bigint: 'long',
};
