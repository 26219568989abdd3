import { Builder } from '../analyzer/builder.js';
import type { Catalog, Context } from '../analyzer/context.js';
import { analyze, newContext } from '../analyzer/index.js';
import { analyzeQuery } from '../analyzer/query.js';
import type { Options } from '../api/options.js';
import { prepare, resolveRunOptions } from '../api/prepare.js';
import { queryError, SqlxError, withDetails } from '../errors/error.js';
import { option } from '../errors/option-names.js';
import type { StatementParts } from '../exec/statement.js';
import { OPEN_SCHEMA } from '../formats/schema.js';
import type { Query } from '../tree/query.js';
import { allNodes } from '../tree/traverse.js';
import { checkPath } from './files.js';
import { INPUT_VIEW } from './from.js';
import { Meanings } from './meaning.js';
import { sparkQuery, sparkText } from './print.js';
import { translateQuery } from './query.js';
import { cannotExport } from './refusal.js';
import { type View, viewOver } from './views.js';

const UNTRANSLATED = [
  'pattern',
  'recordStart',
  'prefix',
  'root',
  'quote',
  'escape',
  'comment',
  'ragged',
  'headerRows',
  'skipFooter',
] as const;
const REWRITE = 'Rewrite the input with -o ndjson or -o csv.';

export interface ExportRequest {
  readonly sql: string;
  readonly options: Options;
  readonly cellParams: Readonly<Record<string, string>>;
  readonly files: readonly string[];
}

/** Spark SQL statements that give the rows which sqlx gives. It reads every file, to learn its columns. */
export async function toSparkScript({ sql, options, cellParams, files }: ExportRequest): Promise<string> {
  checkOptionsCarry(options);
  for (const file of Object.values(options.tables ?? {})) checkPath(file as string);
  const statement = prepare(sql, options, { cellParams });
  statement.check();
  const { parts } = statement;
  const { declared, settings } = parts;

  const views = new Map<string, View>();
  const forInput = resolveRunOptions(options);
  if (files.length > 0)
    views.set(INPUT_VIEW, await viewOver(INPUT_VIEW, files, declared, forInput, settings));
  const forTables = resolveRunOptions({ nullText: options.nullText, maxRecordSize: options.maxRecordSize });
  for (const [name, path] of Object.entries(options.tables ?? {})) {
    views.set(name, await viewOver(name, [path as string], undefined, forTables, settings));
  }

  const { catalog } = statement.programFor(views.get(INPUT_VIEW)?.bound ?? declared ?? OPEN_SCHEMA);
  const statements = [
    'SET spark.sql.ansi.enabled = true',
    `SET TIME ZONE ${sparkText(settings.timeZone)}`,
    ...[...views.values()].flatMap((view) => view.statements),
    sparkQuery(translated(parts, catalog, views)),
  ];
  return statements.map((text) => `${text};\n`).join('\n');
}

function checkOptionsCarry(options: Options): void {
  const { onError = 'fail', tables = {}, functions = {} } = options;
  const refusals: readonly (readonly [applies: unknown, what: string, hint: string])[] = [
    [options.watermark !== undefined, '--watermark', 'The script is a batch job, which needs none.'],
    [options.every, '--every', 'The script is a batch job, which gives its result once.'],
    [options.idle, '--idle', 'The script is a batch job, which needs no watermark.'],
    [options.maxFuture, '--max-future', 'Leave such rows out with WHERE.'],
    [options.decimalComma, '--decimal-comma', "Read such numbers with CAST(replace(x, ',', '.') AS DOUBLE)."],
    [options.flatten, '--flatten', 'Select each nested field by its path.'],
    ...UNTRANSLATED.map((name) => [options[name], option(name), REWRITE] as const),
    [options.delimiter === 'whitespace', option('delimiter', 'whitespace'), REWRITE],
    [options.inferTypes, '--infer-types', 'Declare the types with --schema.'],
    [resolveRunOptions(options).encoding, '--encoding', 'Convert the files to UTF-8.'],
    [
      onError !== 'fail' || options.maxErrors !== undefined,
      'Skipping bad records',
      'Use try_cast and the other try_ functions.',
    ],
    [Object.keys(functions).length > 0, 'A user function', 'Write it in SQL.'],
    [
      Object.values(tables).some((rows) => typeof rows !== 'string'),
      'A table in memory',
      'Give the path of a file.',
    ],
  ];
  const refusal = refusals.find(([applies]) => applies);
  if (refusal) throw cannotExport(refusal[1], refusal[2]);
}

/**
 * The analyzer is asked twice: what the query means to sqlx, and what types its translation has in Spark.
 * With declared types it follows Spark's rules, so it also refuses what Spark would.
 */
function translated(
  { sql, query, settings }: StatementParts,
  catalog: Catalog,
  views: ReadonlyMap<string, View>,
): Query {
  const builder = new Builder(settings);
  const meanings = meaningsOf(query, newContext(sql, catalog, builder), views);
  const tables = new Map([...views].map(([name, { columns }]) => [name, { fields: columns, open: false }]));
  const inSpark: Catalog = { ...catalog, tables, input: { fields: [], open: false }, facts: [] };
  try {
    const context = newContext(sql, inSpark, builder);
    const result = translateQuery(query, { context, meanings, translateQuery }, undefined);
    analyze(result, sql, inSpark, builder);
    return result;
  } catch (error) {
    throw withDetails(asRefusal(error), { sql });
  }
}

function meaningsOf(query: Query, context: Context, views: ReadonlyMap<string, View>): Meanings {
  const meanings = new Meanings();
  // With no files, a SELECT that reads nothing gives one row, as a nested one does.
  const nested = !views.has(INPUT_VIEW);
  const { plan } = analyzeQuery(query, { ...context, nested, listener: meanings }, undefined);
  for (const scan of allNodes(plan).filter((node) => node.kind === 'scan')) {
    const columns = views.get(scan.table ?? INPUT_VIEW)?.columns ?? [];
    for (const { column } of scan.reads) {
      const spells = columns.find(({ name }) => name === column.name)?.spells;
      if (spells) meanings.numerals.set(column, spells);
    }
  }
  return meanings;
}

function asRefusal(error: unknown): unknown {
  if (!(error instanceof SqlxError) || error.code === 'CANNOT_EXPORT') return error;
  return queryError(
    'CANNOT_EXPORT',
    `Spark would refuse this, given the types that the files have. ${error.reason}`,
    {
      span: error.details.span,
      hint: error.hint ?? 'Add a CAST, or declare the types with --schema.',
    },
  );
}
