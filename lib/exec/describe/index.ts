import { isRowError, withDetails } from '../../errors/error.js';
import type { PartReader, SourceLayout } from '../../formats/format.js';
import type { ByteReader } from '../../formats/reader.js';
import { printName } from '../../tree/print-literal.js';
import { typeLabel } from '../../types/traits.js';
import type { Field, Schema, SqlType } from '../../types/types.js';
import { VARIANT } from '../../types/types.js';
import type { Settings, Variant } from '../../values/value.js';
import { Faults } from '../faults.js';
import type { RunOptions } from '../options.js';
import { layoutOf, notesOf } from '../reading/layout.js';
import type { ByteSource } from '../reading/source.js';
import { readersOver } from '../reading/survey.js';
import type { PathSummary } from './shape.js';
import { MAX_PATHS, Shape } from './shape.js';

/** What a whole input holds. */
export interface Description {
  readonly records: number;
  readonly paths: readonly PathSummary[];
  /** It fits every record. It is open where there are too many keys, or some differ only in letter case. */
  readonly schema: Schema;
  /** The schema as `--schema` takes it. */
  readonly ddl: string;
  /** How each source is written. */
  readonly layouts: readonly (SourceLayout | 'empty')[];
}

/** Reads every record of the sources, and closes them. Bad records go as `onError` says. */
export async function describeSources(
  sources: readonly ByteSource[],
  options: RunOptions,
  settings: Settings,
): Promise<Description> {
  const { host, onWarning } = options;
  const shape = new Shape({ settings, pathsLeft: MAX_PATHS });
  const faults = new Faults(options, false);
  const reading = { ...options.reading, inferTypes: false };
  const layouts: (SourceLayout | 'empty')[] = [];
  try {
    for (const source of sources) {
      const layout = await layoutOf(source, reading, host);
      layouts.push(layout);
      for (const note of notesOf(layout, source.name)) onWarning(note);
      if (layout !== 'empty') for (const { name } of layout.columns ?? []) shape.addColumn(name);
      const survey = { fields: [{ path: [], type: VARIANT }], settings, host, use: 'last' } as const;
      for await (const reader of readersOver({ source, layout, options: reading }, survey))
        await addRecords(reader, shape, faults, source.name);
    }
  } finally {
    for (const source of sources) source.close();
  }
  const skipped = faults.skippedWarning();
  if (skipped) onWarning(skipped);
  const fields = shape.declarable;
  const schema = { fields, open: !shape.isClosed || fields.length === 0 };
  return { records: shape.values, paths: [...shape.paths()], schema, ddl: ddlOf(schema), layouts };
}

async function addRecords(
  reader: ByteReader | PartReader,
  shape: Shape,
  faults: Faults,
  source: string | undefined,
): Promise<void> {
  const record = reader.field(0);
  for (let more = true; more; ) {
    try {
      more = reader.next();
      if (more) shape.add(record() as Variant);
    } catch (error) {
      if (!isRowError(error)) throw error;
      await faults.settle(withDetails(error, { source, line: reader.line, record: reader.raw() }));
    }
  }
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
