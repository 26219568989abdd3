import { resolveRunOptions } from '../api/prepare.js';
import { counted, escapeControls } from '../errors/display.js';
import type { Description } from '../exec/describe.js';
import { describeSources } from '../exec/describe.js';
import { writerNamed } from '../formats/index.js';
import { OutputBuffer } from '../formats/output-buffer.js';
import type { ResultShape } from '../formats/writer.js';
import { typeLabel } from '../types/traits.js';
import { BIGINT, type SqlType, STRING, VARIANT } from '../types/types.js';
import { checkTimeZone } from '../values/time/zone.js';
import type { Arguments } from './arguments.js';
import { openSources } from './input.js';
import { warn } from './messages.js';
import { print, tableStyle } from './output.js';
import { looksLikeSql, optionsOf } from './request.js';
import { usageError } from './usage.js';

const REPORT: ResultShape = {
  kind: 'columns',
  columns: [
    { name: 'path', type: STRING },
    { name: 'type', type: STRING },
    { name: 'values', type: BIGINT },
    { name: 'nulls', type: BIGINT },
    { name: 'distinct', type: BIGINT },
    { name: 'min', type: VARIANT },
    { name: 'max', type: VARIANT },
    { name: 'example', type: VARIANT },
  ],
};

/** Prints a table of the input's paths, and its DDL. `-o raw` gives the DDL alone, and another format the table alone. */
export async function describe({ flags, operands }: Arguments): Promise<void> {
  if (flags.file !== undefined || looksLikeSql(operands[0] ?? ''))
    throw usageError(
      '--describe takes files, and no query. To describe a result, pipe it to sqlx --describe.',
    );
  if (flags.rejects !== undefined) throw usageError('--describe keeps no rejects. Pass --on-error skip.');
  const options = { ...resolveRunOptions(optionsOf(flags)), onWarning: warn };
  const settings = { timeZone: flags.tz ?? 'UTC', decimalComma: flags['decimal-comma'] ?? false, now: 0 };
  checkTimeZone(settings.timeZone);
  const description = await describeSources(openSources(operands, options.encoding), options, settings);
  if (flags.output === 'raw') return print(`${description.ddl}\n`);

  const output = new OutputBuffer();
  const writer = writerNamed(flags.output ?? 'table')({ shape: REPORT, settings, output, ...tableStyle() });
  await writer.open?.();
  writer.begin();
  for (const { path, type, values, nulls, distinct, min, max, example } of description.paths)
    writer.write([
      path,
      outline(type),
      values,
      nulls,
      distinct ?? null,
      min ?? null,
      max ?? null,
      example ?? null,
    ]);
  for (const _ of writer.finish?.() ?? []);
  writer.end(description.paths.length > 0);
  await print(output.take());
  if (!flags.output) await print(summary(description));
}

/** What is inside a struct or an array has rows of its own. */
function outline(type: SqlType): string {
  return type.kind === 'struct' || type.kind === 'array' ? type.kind.toUpperCase() : typeLabel(type);
}

function summary({ records, ddl }: Description): string {
  const argument = `'${escapeControls(ddl).replaceAll("'", "'\\''")}'`;
  return `\n${counted(records, 'record')}. To declare these types:\n--schema ${argument}\n`;
}
