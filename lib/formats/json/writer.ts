import { type SqlType, VARIANT } from '../../types/types.js';
import { BACKSLASH, CLOSE_OBJECT, COMMA, LINE_FEED, QUOTE } from '../../values/json/characters.js';
import { jsonTextFor } from '../../values/json/write.js';
import type { Settings, Value } from '../../values/value.js';
import type { OutputBuffer } from '../output-buffer.js';
import { decoded, JSON_TEXT, PLAIN, Verbatim } from '../verbatim.js';
import type { ResultShape, RowTemplate } from '../writer.js';
import { type OutputRow, printsBare, type RowWriter, type WriterOptions } from '../writer.js';

interface Member {
  /** What comes before the value: a brace or comma, and the key. */
  readonly prefix: Verbatim;
  readonly write: (value: Value | Verbatim) => void;
}

/** Writes one object a line. */
export function ndjsonWriter(options: WriterOptions): RowWriter {
  const { output } = options;
  const writeObject = objectWriter(options);
  return {
    independentRows: true,
    copies: true,
    template: templateOf(options, '', '\n'),
    begin() {},
    write(row) {
      writeObject(row, output.length);
      output.byte(LINE_FEED);
    },
    end() {},
  };
}

/** Writes one array, a row a line. A row's comma comes with the next row, so that none is held back. */
export function jsonArrayWriter(options: WriterOptions): RowWriter {
  const { output } = options;
  const writeObject = objectWriter(options);
  return {
    independentRows: true,
    separatorLength: 1,
    copies: true,
    template: templateOf(options, ',\n', ''),
    begin() {
      output.text('[');
    },
    write(row) {
      const rowStart = output.length;
      output.byte(COMMA);
      output.byte(LINE_FEED);
      writeObject(row, rowStart);
    },
    end(hasRows) {
      output.text(hasRows ? '\n]\n' : ']\n');
    },
  };
}

function prefixesOf(shape: ResultShape): string[] {
  if (shape.kind === 'records') return [''];
  return shape.columns.map(({ name }, index) => `${index ? ',' : '{'}${JSON.stringify(name)}:`);
}

function valueWritersOf({ shape, output, settings }: WriterOptions): Member['write'][] {
  const types = shape.kind === 'records' ? [VARIANT] : shape.columns.map(({ type }) => type);
  return types.map((type) => valueWriter(type, output, settings));
}

function templateOf(options: WriterOptions, before: string, after: string): RowTemplate {
  const { shape, output } = options;
  const writers = valueWritersOf(options);
  return {
    prefixes: prefixesOf(shape).map((prefix, index) => (index === 0 ? before + prefix : prefix)),
    suffix: shape.kind === 'columns' ? `}${after}` : after,
    delimiter: 0,
    output,
    writeValue: (index, value) => writers[index](value),
  };
}

/** Writes a row as an object. If that fails, it drops all output from `rowStart` on. */
function objectWriter(options: WriterOptions): (row: OutputRow, rowStart: number) => void {
  const { shape, output } = options;
  const writers = valueWritersOf(options);
  const members = prefixesOf(shape).map(
    (prefix, index): Member => ({ prefix: new Verbatim(prefix), write: writers[index] }),
  );
  if (members.length === 0) return () => output.text('{}');
  const hasBraces = shape.kind === 'columns';

  return (row, rowStart) => {
    try {
      for (let index = 0; index < members.length; index++) {
        output.copy(members[index].prefix);
        members[index].write(row[index]);
      }
      if (hasBraces) output.byte(CLOSE_OBJECT);
    } catch (error) {
      output.length = rowStart;
      throw error;
    }
  };
}

export function valueWriter(
  type: SqlType,
  output: OutputBuffer,
  settings: Settings,
): (value: Value | Verbatim) => void {
  const isBare = printsBare(type);
  const json = jsonTextFor(type, settings);
  return (value) => {
    if (value instanceof Verbatim) writeVerbatim(output, value);
    else if (typeof value === 'string') output.jsonString(value);
    else if (isBare && typeof value === 'number' && Number.isFinite(value)) output.number(value);
    else output.text(json(value));
  };
}

function writeVerbatim(output: OutputBuffer, value: Verbatim): void {
  if (value.form === JSON_TEXT) {
    output.copy(value);
    return;
  }
  output.byte(QUOTE);
  if (value.form === PLAIN) output.copy(value);
  else if (!output.copyUnless(value, BACKSLASH)) output.text(JSON.stringify(decoded(value)).slice(1, -1));
  output.byte(QUOTE);
}
