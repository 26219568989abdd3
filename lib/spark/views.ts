import { excerpt } from '../errors/display.js';
import type { Warning } from '../errors/warnings.js';
import { describeSources } from '../exec/describe.js';
import type { RunOptions } from '../exec/options.js';
import type { SourceLayout } from '../formats/format.js';
import { schemaOf } from '../formats/schema.js';
import { nameAt } from '../tree/compose.js';
import { printType } from '../tree/print-literal.js';
import { matchName } from '../types/traits.js';
import { type Field, type Schema, STRING } from '../types/types.js';
import type { Settings } from '../values/value.js';
import { fromStored, type ViewColumn, viewColumns } from './columns.js';
import { isCsv, isParquet, openFile, type Reading, readingOf } from './files.js';
import { cast, nullAt } from './nodes.js';
import { sparkExpression, sparkName, sparkText } from './print.js';
import { cannotExport } from './refusal.js';

/** A temporary view over some files. */
export interface View {
  /** The files' columns, as sqlx has them. */
  readonly bound: Schema;
  /** The same, as Spark will have them. */
  readonly columns: readonly ViewColumn[];
  readonly statements: readonly string[];
}

/** A file, with the columns that Spark's reader gives for it. */
interface Part extends Reading {
  readonly fields: readonly Field[];
}

const CORRUPT_RECORD = '_corrupt_record';
const NOWHERE = { start: 0, end: 0 };
/** Spark reads `""` as NULL unless it is given another text for NULL. */
const NO_NULL_TEXT = '\0';

/** Reads the files in full, to find types that fit every record. */
export async function viewOver(
  name: string,
  paths: readonly string[],
  declared: Schema | undefined,
  options: RunOptions,
  settings: Settings,
): Promise<View> {
  const onWarning = (warning: Warning): void => {
    if (warning.code === 'CSV_HEADER_REPEATED')
      throw cannotExport('A row that repeats the header', 'Rewrite the file with -o csv.');
    options.onWarning(warning);
  };
  const description = await describeSources(
    paths.map(openFile),
    { ...options, onWarning, reading: { ...options.reading, declared } },
    settings,
  );
  const { layouts } = description;
  if (declared && layouts.some(isParquet))
    throw cannotExport('--schema over Parquet', 'Cast the columns in the query.');
  const hasCells = layouts.some(isCsv);
  const bound = schemaOf(layouts, declared, paths);
  const keepsEmpty = bound.fields.some(({ type }) => type.kind === 'string' || type.kind === 'binary');
  const nullText = options.reading.nullText || (keepsEmpty ? NO_NULL_TEXT : undefined);
  const columns = viewColumns(bound, description, hasCells, nullText !== undefined);
  if (columns.length === 0)
    throw cannotExport(
      `Reading ${excerpt(paths[0])}, which shows no columns,`,
      'Declare them with --schema.',
    );
  const parts: Part[] = [];
  for (const [index, layout] of layouts.entries()) {
    if (hasCells && layout === 'empty') continue;
    parts.push({
      ...(await readingOf(paths[index], layout, { ...options.reading, nullText })),
      fields: storedFields(layout, columns),
    });
  }
  return { bound, columns, statements: statementsFor(name, parts, columns) };
}

function storedFields(layout: SourceLayout | 'empty', columns: readonly ViewColumn[]): Field[] {
  if (isParquet(layout)) return [...(layout.columns ?? [])];
  if (isCsv(layout)) return layout.names.map((name) => ({ name, type: STRING }));
  return columns.map(({ name, stored }) => ({ name, type: stored }));
}

/** A view reads one file. Several files, or a column that needs a cast, take a further view above those. */
function statementsFor(name: string, parts: readonly Part[], columns: readonly ViewColumn[]): string[] {
  const values = parts.map(({ fields }) => columns.map((column) => selected(column, fields)));
  const isDirect =
    parts.length === 1 &&
    parts[0].fields.length === columns.length &&
    parts[0].fields.every(
      (field, index) => values[0][index] === sparkName(field.name) && field.name === columns[index].name,
    );
  if (isDirect) return [readerView(name, parts[0])];
  const partName = (index: number): string => `${name}_file_${index + 1}`;
  const selects = values.map((list, index) => `SELECT ${list.join(', ')} FROM ${sparkName(partName(index))}`);
  const names = columns.map((column) => sparkName(column.name)).join(', ');
  return [
    ...parts.map((part, index) => readerView(partName(index), part)),
    `CREATE OR REPLACE TEMPORARY VIEW ${sparkName(name)} (${names}) AS\n${selects.join('\nUNION ALL\n')}`,
  ];
}

function selected(column: ViewColumn, fields: readonly Field[]): string {
  const [field] = matchName(fields, column.name);
  const stored = field ? nameAt(NOWHERE, field.name) : cast(nullAt(NOWHERE), column.stored);
  return sparkExpression(fromStored(stored, column));
}

function readerView(name: string, { format, options, fields }: Part): string {
  const block = (lines: readonly string[]): string => `(\n  ${lines.join(',\n  ')}\n)`;
  const columns = fields.map((field) => `${sparkName(field.name)} ${printType(field.type, sparkName)}`);
  // Spark fills no column of this name from the file, unless it is given another name for its own use.
  const isTaken = (wanted: string): boolean => matchName(fields, wanted).length > 0;
  let spare = CORRUPT_RECORD;
  while (isTaken(spare)) spare += '_';
  const all = { ...options, ...(spare !== CORRUPT_RECORD && { columnNameOfCorruptRecord: spare }) };
  const settings = Object.entries(all).map(([key, value]) => `${key} ${sparkText(value)}`);
  return `CREATE OR REPLACE TEMPORARY VIEW ${sparkName(name)} ${block(columns)} USING ${format} OPTIONS ${block(settings)}`;
}
