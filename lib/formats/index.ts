import { csvInput } from './csv/input.js';
import { formatByContent, formatByOptions, isParquet, isText } from './detect.js';
import type { FileInput, Format, StreamInput } from './format.js';
import { jsonInput } from './json/input.js';
import { jsonRowsInput } from './json/rows.js';
import { linesInput } from './lines/input.js';
import { logfmtInput } from './logfmt/input.js';
import type { InputFormat, OutputFormat } from './names.js';
import type { InputOptions } from './options.js';
import { checkOptionsSuit } from './options.js';
import { parquetInput } from './parquet/input.js';
import type { RowWriter, WriterOptions } from './writer.js';
import { WRITERS } from './writers.js';

export { inputOptionsOf } from './options.js';
export { schemaOf } from './schema.js';

const INPUTS = {
  ndjson: { extensions: ['ndjson', 'jsonl'], input: jsonInput },
  json: { extensions: ['json'], input: jsonInput },
  csv: { extensions: ['csv'], input: csvInput() },
  tsv: { extensions: ['tsv', 'tab'], input: csvInput('\t') },
  lines: { extensions: [], input: linesInput },
  logfmt: { extensions: ['logfmt'], input: logfmtInput },
  'json-rows': { extensions: [], input: jsonRowsInput },
  parquet: { extensions: ['parquet', 'pq'], input: parquetInput },
} satisfies Record<string, Format>;

export type { InputFormat, OutputFormat };

export const INPUT_FORMATS = Object.keys(INPUTS) as readonly InputFormat[];
export const OUTPUT_FORMATS = Object.keys(WRITERS) as readonly OutputFormat[];

/** Takes one of `INPUT_FORMATS`, such as a layout's `format`. */
export function inputNamed(name: string): StreamInput | FileInput {
  return INPUTS[name as InputFormat].input;
}

/** Refuses options that make no sense for the format, or that it would ignore. */
export function checkInput(format: string, options: InputOptions): void {
  checkOptionsSuit(format, options);
  const input = inputNamed(format);
  if (input.access === 'stream') input.check?.(options);
}

/** Takes one of `OUTPUT_FORMATS`, such as a layout's `output`. */
export function writerNamed(name: string): (options: WriterOptions) => RowWriter {
  return WRITERS[name as OutputFormat];
}

/** The input format that a file's extension stands for, under any compression. */
export function formatByName(path: string): InputFormat | undefined {
  return INPUT_FORMATS.find((name) => (INPUTS[name] as Format).extensions.includes(extensionOf(path)));
}

/** The same for a file that is to be written. */
export function outputFormatByName(path: string): OutputFormat | undefined {
  const name = /^(?:md|markdown)$/.test(extensionOf(path)) ? 'markdown' : formatByName(path);
  return OUTPUT_FORMATS.find((format) => format === name);
}

function extensionOf(path: string): string {
  return /\.(\w+)(?:\.gz|\.zst)?$/i.exec(path)?.[1].toLowerCase() ?? '';
}

/** The format of the source of this name that starts with `head`. Undefined asks for more bytes. */
export function inputFormatOf(
  name: string | undefined,
  head: Buffer,
  ended: boolean,
  options: InputOptions,
): InputFormat | undefined {
  const named = formatByOptions(options, formatByName(name ?? ''));
  if (named && inputNamed(named).access === 'file') return named;
  if (!options.input && isParquet(head)) return 'parquet';
  return isText(head, ended) ? (named ?? formatByContent(head, ended)) : undefined;
}
