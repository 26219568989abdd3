import { quoted } from '../../../errors/display.js';
import { rowError } from '../../../errors/error.js';
import type { SqlType } from '../../../types/types.js';
import { exactDifference, fitsInt64 } from '../../int64.js';
import { nullWordHint } from '../../spelled.js';
import type { Int64, Present } from '../../value.js';
import { TimeCursor } from '../cursor.js';
import { DAY, unitsIn } from '../micros.js';
import { zoneFor } from '../zone.js';
import { instantFormatter } from './format.js';
import { stepThrough } from './parse.js';
import { Fields, resolveWall } from './resolve.js';
import { hasEra, readPattern } from './syntax.js';

/** Writes a date or a timestamp by a pattern. A bad pattern is a row error, thrown at once. */
export function datetimeFormatter(
  pattern: string,
  type: SqlType,
  timeZone: string,
): (value: Present) => string {
  const zone = zoneFor(type, timeZone);
  const format = instantFormatter(readPattern(pattern, 'formatting'), zone);
  if (type.kind === 'date') return (date) => format(zone.startOf(date as number));
  return format as (value: Present) => string;
}

/** Reads a date or a timestamp by a pattern. Only a TIMESTAMP heeds a zone in the text. */
export function datetimeParser(pattern: string, type: SqlType, timeZone: string): (text: string) => Int64 {
  const elements = readPattern(pattern, 'parsing');
  const [readFields, withEra] = [stepThrough(elements), hasEra(elements)];
  const defaultZone = zoneFor(type, timeZone);

  const inType = (wall: Int64, { zone, offset }: Fields): Int64 => {
    if (type.kind !== 'timestamp') return type.kind === 'date' ? unitsIn(wall, DAY) : wall;
    return zone || offset === undefined
      ? (zone ?? defaultZone).instantOf(wall)
      : exactDifference(wall, offset);
  };
  const refuse = (text: string, fault: string): never => {
    const reason = `The value ${quoted(text)} does not fit the pattern ${quoted(pattern)}: ${fault}.`;
    throw rowError('CANNOT_PARSE_TIMESTAMP', reason, {
      hint: nullWordHint(text) ?? 'try_to_date and try_to_timestamp give NULL for such values.',
    });
  };

  return (text) => {
    const cursor = new TimeCursor(text);
    const fields = new Fields();
    if (!readFields(cursor, fields) || !cursor.atEnd) refuse(text, `they part at character ${cursor.at + 1}`);
    const value = inType(
      resolveWall(fields, withEra) ?? refuse(text, 'there is no such date or time'),
      fields,
    );
    return fitsInt64(value) ? value : refuse(text, 'the year is out of range');
  };
}
