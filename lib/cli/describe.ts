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
import type { Settings } from '../values/value.js';
import type { Arguments } from './arguments.js';
import type { Flags } from './flags.js';
import { openSources } from './input.js';
import { warn } from './messages.js';
import { OutFile } from './out-file.js';
import { chosenFormat, print, tableStyle } from './output.js';
import { refuseOverwrites } from './overwrite.js';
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
  refuseOverwrites({ files: operands, flags });
  const sources = openSources(operands, options.encoding);
  const file = flags.out === undefined ? undefined : new OutFile(flags.out);
  const description = await describeSources(sources, options, settings);
  const report = await reportOf(description, flags, settings);
  if (!file) return print(report);
  file.push(report);
  await file.commit();
}

async function reportOf(
  description: Description,
  flags: Flags,
  settings: Settings,
): Promise<Uint8Array | string> {
  const format = chosenFormat(flags);
  if (format === 'raw') return `${description.ddl}\n`;
  const output = new OutputBuffer();
  const writer = writerNamed(format ?? 'table')({ shape: REPORT, settings, output, ...tableStyle(flags) });
  await writer.open?.();
  writer.begin();
  for (const { path, type, values, nulls, distinct, min, max, example } of description.paths) {
    const glimpse = [distinct, min, max, example].map((value) => value ?? null);
    writer.write([path, outline(type), values, nulls, ...glimpse]);
  }
  for (const _ of writer.finish?.() ?? []);
  writer.end(description.paths.length > 0);
  if (!format) output.text(summary(description));
  return output.take();
}

/** What is inside a struct or an array has rows of its own. */
function outline(type: SqlType): string {
  return type.kind === 'struct' || type.kind === 'array' ? type.kind.toUpperCase() : typeLabel(type);
}

function summary({ records, ddl }: Description): string {
  const argument = `'${escapeControls(ddl).replaceAll("'", "'\\''")}'`;
  return `\n${counted(records, 'record')}. To declare these types:\n--schema ${argument}\n`;
}
