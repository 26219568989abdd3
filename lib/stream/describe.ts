import { SqlxError } from '../errors/error.js';
import type { ByteSource } from '../exec/source.js';
import { ioError } from '../hosts/node/io-error.js';
import { Demand } from '../operators/limit.js';
import { printName } from '../tree/print-literal.js';
import { typeLabel } from '../types/traits.js';
import { type Field, type Schema, type SqlType, VARIANT } from '../types/types.js';
import type { Settings, Variant } from '../values/value.js';
import { type Dialect, dialectOf, give, readerFor, startOf } from './dialect.js';
import { Faults } from './faults.js';
import { notesOf } from './lookup.js';
import type { RunOptions } from './options.js';
import { NEVER_FULL, pump, recordsOf } from './records.js';
import { MAX_PATHS, type PathSummary, Shape } from './shape.js';

/** What a whole input holds. */
export interface Description {
  readonly records: number;
  readonly paths: readonly PathSummary[];
  /** It fits every record. It is open where there are too many keys, or some differ only in letter case. */
  readonly schema: Schema;
  /** The schema as `--schema` takes it. */
  readonly ddl: string;
  /** How each source is written. */
  readonly dialects: readonly Dialect[];
}

/** Reads every record of the sources, and closes them. Bad records go as `onError` says. */
export async function describeSources(
  sources: readonly ByteSource[],
  options: RunOptions,
  settings: Settings,
): Promise<Description> {
  const shape = new Shape({ settings, pathsLeft: MAX_PATHS });
  const faults = new Faults(options, false);
  const dialects: Dialect[] = [];
  for (const source of sources) {
    try {
      dialects.push(await survey(source, shape, faults, options, settings));
    } catch (error) {
      throw ioError(error, 'read', source.name);
    } finally {
      source.close();
    }
  }
  const { skipped } = faults.summary();
  if (skipped) options.onWarning(skipped);
  const fields = shape.declarable;
  const schema = { fields, open: !shape.isClosed || fields.length === 0 };
  return { records: shape.values, paths: [...shape.paths()], schema, ddl: ddlOf(schema), dialects };
}

async function survey(
  source: ByteSource,
  shape: Shape,
  faults: Faults,
  options: RunOptions,
  settings: Settings,
): Promise<Dialect> {
  const dialect = await dialectOf(source, options);
  if (dialect.kind === 'empty') return dialect;
  for (const note of notesOf(dialect, source.name)) options.onWarning(note);
  if (dialect.kind === 'csv') for (const name of dialect.layout.names) shape.addColumn(name);

  const asCells = { ...options, csv: { ...options.csv, inferTypes: false } };
  const reader = readerFor(dialect, [{ path: [], type: VARIANT }], settings, asCells);
  const [records, record] = [recordsOf(reader, source.name), reader.field(0)];
  const demand = new Demand();
  const next = (): ReturnType<typeof pump> =>
    pump(records, () => shape.add(record() as Variant), demand, NEVER_FULL, { records: 0 });
  const consume = async (): Promise<void> => {
    for (let stop = next(); stop instanceof SqlxError; stop = next()) await faults.settle(stop);
  };

  let header = startOf(dialect).offset;
  for await (const chunk of source.read('last')) {
    give(reader, chunk.subarray(header));
    header = Math.max(0, header - chunk.length);
    await consume();
  }
  reader.end();
  await consume();
  return dialect;
}

/** Names are quoted with backticks, which Spark reads too. */
function ddlOf({ fields, open }: Schema): string {
  return [...fields.map((field) => fieldDdl(field, ' ')), ...(open ? ['*'] : [])].join(', ');
}

function fieldDdl({ name, type }: Field, separator: string): string {
  return `${printName(name)}${separator}${typeDdl(type)}`;
}

function typeDdl(type: SqlType): string {
  if (type.kind === 'array') return `ARRAY<${typeDdl(type.element)}>`;
  if (type.kind !== 'struct') return typeLabel(type);
  return `STRUCT<${type.fields.map((field) => fieldDdl(field, ': ')).join(', ')}>`;
}
