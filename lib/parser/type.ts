import { didYouMean, quoted } from '../errors/display.js';
import { queryError } from '../errors/error.js';
import {
  arrayType,
  BIGINT,
  BINARY,
  BOOLEAN,
  CALENDAR_INTERVAL,
  DATE,
  DAY_TIME_UNITS,
  type DayTimeType,
  DOUBLE,
  decimalType,
  type Field,
  FLOAT,
  INT,
  MAX_PRECISION,
  mapType,
  SMALLINT,
  type SqlType,
  STRING,
  structType,
  TIMESTAMP,
  TIMESTAMP_NTZ,
  TINYINT,
  VARIANT,
  VOID,
  YEAR_MONTH_UNITS,
  type YearMonthType,
} from '../types/types.js';
import type { TokenCursor } from './cursor.js';
import { syntaxError, unexpected, unsupported } from './diagnose.js';
import type { Token } from './lexer.js';
import { parseName } from './names.js';
import { parseText } from './text-literal.js';

export const SIMPLE_TYPES: ReadonlyMap<string, SqlType> = new Map<string, SqlType>([
  ['boolean', BOOLEAN],
  ['tinyint', TINYINT],
  ['byte', TINYINT],
  ['smallint', SMALLINT],
  ['short', SMALLINT],
  ['int', INT],
  ['integer', INT],
  ['bigint', BIGINT],
  ['long', BIGINT],
  ['float', FLOAT],
  ['real', FLOAT],
  ['double', DOUBLE],
  ['string', STRING],
  ['binary', BINARY],
  ['date', DATE],
  ['timestamp', TIMESTAMP],
  ['timestamp_ltz', TIMESTAMP],
  ['timestamp_ntz', TIMESTAMP_NTZ],
  ['variant', VARIANT],
  ['void', VOID],
]);

/** Each reads what follows the type's first word. */
const COMPOUND_TYPES = new Map<string, (cursor: TokenCursor, word: Token) => SqlType>([
  ['decimal', parseDecimal],
  ['dec', parseDecimal],
  ['numeric', parseDecimal],
  ['varchar', parseSizedText],
  ['char', parseSizedText],
  ['character', parseSizedText],
  ['interval', (cursor) => parseIntervalUnits(cursor) ?? CALENDAR_INTERVAL],
  ['array', parseArray],
  ['map', parseMap],
  ['struct', parseStruct],
]);

/** What other dialects call our types. */
const FOREIGN_TYPES: ReadonlyMap<string, string> = new Map([
  ['text', 'STRING'],
  ['bool', 'BOOLEAN'],
  ['number', 'DOUBLE'],
  ['datetime', 'TIMESTAMP'],
  ['json', 'VARIANT'],
]);

export function parseDataType(cursor: TokenCursor): SqlType {
  if (cursor.token.kind !== 'word') throw unexpected(cursor, 'a type');
  if (cursor.accept('timestamp', 'without', 'time', 'zone')) return TIMESTAMP_NTZ;
  cursor.descend();
  const word = cursor.advance();
  const type = SIMPLE_TYPES.get(word.key) ?? COMPOUND_TYPES.get(word.key)?.(cursor, word);
  if (type && !cursor.at('(')) return cursor.ascend(type);
  refuseTime(word);
  if (word.key === 'geometry' || word.key === 'geography')
    throw unsupported(`The geospatial type ${word.key.toUpperCase()}`, word);
  const names = [...SIMPLE_TYPES.keys(), ...COMPOUND_TYPES.keys()].map((name) => name.toUpperCase());
  const hint = type ? undefined : didYouMean(FOREIGN_TYPES.get(word.key) ?? word.key, names);
  const reason = `${quoted(word.text)} ${type ? 'takes no size here' : 'is not a type'}.`;
  throw queryError('UNSUPPORTED_DATATYPE', reason, { span: word, hint });
}

export function refuseTime(word: Token): void {
  if (word.key !== 'time') return;
  const details = { span: word, hint: 'Use TIMESTAMP, or INTERVAL HOUR TO SECOND.' };
  throw queryError('UNSUPPORTED_TIME_TYPE', 'The TIME type is not supported.', details);
}

/** `name type`, in a STRUCT or a schema. NOT NULL and COMMENT are read, and have no effect. */
export function parseField(cursor: TokenCursor): Field {
  const name = parseName(cursor);
  cursor.accept(':');
  const type = parseDataType(cursor);
  cursor.accept('not', 'null');
  if (cursor.accept('comment')) parseText(cursor);
  cursor.accept('not', 'null');
  return { name, type };
}

/** `DAY` or `DAY TO SECOND`, and their like. */
export function parseIntervalType(cursor: TokenCursor): YearMonthType | DayTimeType {
  const type = parseIntervalUnits(cursor);
  if (type) return type;
  throw unexpected(cursor, 'YEAR, MONTH, DAY, HOUR, MINUTE or SECOND');
}

function parseIntervalUnits(cursor: TokenCursor): YearMonthType | DayTimeType | undefined {
  const yearMonth = parseUnitRange(cursor, YEAR_MONTH_UNITS);
  if (yearMonth) return { kind: 'yearMonth', ...yearMonth };
  const dayTime = parseUnitRange(cursor, DAY_TIME_UNITS);
  return dayTime && { kind: 'dayTime', ...dayTime };
}

function parseUnitRange<Unit extends string>(
  cursor: TokenCursor,
  units: readonly Unit[],
): { from: Unit; to: Unit } | undefined {
  const from = cursor.acceptOneOf(units);
  if (!from) return undefined;
  const smaller = units.slice(units.indexOf(from) + 1);
  if (smaller.length === 0 || !cursor.accept('to')) return { from, to: from };
  const to = cursor.acceptOneOf(smaller);
  if (!to) throw unexpected(cursor, smaller.join(' or ').toUpperCase());
  return { from, to };
}

function parseDecimal(cursor: TokenCursor, word: Token): SqlType {
  if (!cursor.accept('(')) return decimalType(10, 0);
  const precision = parseSize(cursor);
  const scale = cursor.accept(',') ? parseSize(cursor) : 0;
  cursor.expect(')');
  const span = cursor.spanFrom(word.start);
  if (precision > MAX_PRECISION) {
    const reason = `A DECIMAL holds at most ${MAX_PRECISION} digits, not ${precision}.`;
    throw queryError('DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION', reason, { span });
  }
  if (scale <= precision) return decimalType(precision, scale);
  throw syntaxError(`A DECIMAL of ${precision} digits cannot have ${scale} of them after the point.`, span);
}

function parseSizedText(cursor: TokenCursor, word: Token): SqlType {
  if (!cursor.accept('(')) {
    const details = { span: word, hint: 'Use STRING for text of any length.' };
    throw queryError('DATATYPE_MISSING_SIZE', `${word.key.toUpperCase()} needs a length.`, details);
  }
  parseSize(cursor);
  cursor.expect(')');
  return STRING;
}

function parseSize(cursor: TokenCursor): number {
  if (!/^\d+$/.test(cursor.token.text)) throw unexpected(cursor, 'a whole number');
  return Number(cursor.advance().text);
}

function parseArray(cursor: TokenCursor, word: Token): SqlType {
  openAngle(cursor, word, 'ARRAY<INT>');
  return closeAngle(cursor, arrayType(parseDataType(cursor)));
}

function parseMap(cursor: TokenCursor, word: Token): SqlType {
  openAngle(cursor, word, 'MAP<STRING, INT>');
  const key = parseDataType(cursor);
  cursor.expect(',');
  return closeAngle(cursor, mapType(key, parseDataType(cursor)));
}

function parseStruct(cursor: TokenCursor, word: Token): SqlType {
  if (cursor.accept('<>')) return structType([]);
  openAngle(cursor, word, 'STRUCT<a: INT, b: STRING>');
  return closeAngle(cursor, structType(cursor.token.key.startsWith('>') ? [] : cursor.list(parseField)));
}

function openAngle(cursor: TokenCursor, word: Token, example: string): void {
  if (cursor.accept('<')) return;
  const reason = `${word.key.toUpperCase()} needs the types of what it holds.`;
  throw queryError('INCOMPLETE_TYPE_DEFINITION', reason, { span: word, hint: `For example: ${example}.` });
}

/** Reads one character, since the lexer takes the end of `ARRAY<ARRAY<INT>>` for a shift. */
function closeAngle(cursor: TokenCursor, type: SqlType): SqlType {
  if (!cursor.token.key.startsWith('>')) throw unexpected(cursor, "'>'");
  cursor.advanceTo(cursor.token.start + 1);
  return type;
}
