import { type SqlType, VARIANT } from '../../types/types.js';
import { CLOSE_OBJECT, LINE_FEED } from '../../values/json/characters.js';
import { jsonTextFor } from '../../values/json/write.js';
import type { Value } from '../../values/value.js';
import { Verbatim } from '../reader.js';
import type { OutputRow, RowWriter, WriterOptions } from '../writer.js';

/** Writes one object a line. */
export function ndjsonWriter(options: WriterOptions): RowWriter {
  const { output } = options;
  const writeObject = objectWriter(options);
  return {
    independentRows: true,
    copiesFrom: 'json',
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
  let hasRows = false;
  return {
    independentRows: false,
    copiesFrom: 'json',
    begin() {
      output.text('[');
    },
    write(row) {
      const rowStart = output.length;
      output.text(hasRows ? ',\n' : '\n');
      writeObject(row, rowStart);
      hasRows = true;
    },
    end() {
      output.text(hasRows ? '\n]\n' : ']\n');
    },
  };
}

/** Writes a row as an object. If that fails, it drops all output from `rowStart` on. */
function objectWriter({
  shape,
  output,
  settings,
}: WriterOptions): (row: OutputRow, rowStart: number) => void {
  const member = (prefix: string, type: SqlType): { prefix: Buffer; json: (value: Value) => string } => ({
    prefix: Buffer.from(prefix),
    json: jsonTextFor(type, settings),
  });
  const members =
    shape.kind === 'records'
      ? [member('', VARIANT)]
      : shape.columns.map(({ name, type }, index) =>
          member(`${index ? ',' : '{'}${JSON.stringify(name)}:`, type),
        );
  if (members.length === 0) return () => output.text('{}');
  const hasBraces = shape.kind === 'columns';

  return (row, rowStart) => {
    try {
      for (let index = 0; index < members.length; index++) {
        const { prefix, json } = members[index];
        const value = row[index];
        output.copy(prefix, 0, prefix.length);
        if (value instanceof Verbatim) output.copy(value.bytes, value.start, value.end);
        else output.text(json(value));
      }
      if (hasBraces) output.byte(CLOSE_OBJECT);
    } catch (error) {
      output.length = rowStart;
      throw error;
    }
  };
}
