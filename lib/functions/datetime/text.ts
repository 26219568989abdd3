/** Dates and timestamps from text and to text, by a cast's rules or by a pattern. */

import { orNull } from '../../errors/error.js';
import { isDatetime, isNested, isNumeric, isUntyped } from '../../types/traits.js';
import { BIGINT, DATE, type SqlType, STRING, TIMESTAMP, TIMESTAMP_NTZ } from '../../types/types.js';
import { exactProduct } from '../../values/int64.js';
import { castTime, datetimeReader } from '../../values/time/cast.js';
import { checkedTimestamp, SECOND, wholeUnits } from '../../values/time/micros.js';
import { datetimeFormatter, datetimeParser } from '../../values/time/pattern/index.js';
import { specialDatetime } from '../../values/time/special.js';
import { zoneNamed } from '../../values/time/zone.js';
import { warnOfTimePattern } from '../../values/traps/time-patterns.js';
import type { Int64, Present, Value } from '../../values/value.js';
import {
  type CallSite,
  type Definition,
  generic,
  prepared,
  rememberLast,
  type ScalarBinding,
  type Signature,
  scalar,
} from '../definition.js';
import { nullable, optional, typeClass } from '../parameters.js';
import { fromData } from './operands.js';

type Cast = (value: Present) => Value;
type Finish = (timestamp: Int64) => Int64;

const DEFAULT_PATTERN = 'yyyy-MM-dd HH:mm:ss';
const AS_TEXT = { fromNull: STRING, fromString: STRING };
const SOURCE_LABEL = 'STRING, DATE or TIMESTAMP';
const TEXT_OR_DATETIME = typeClass<Present>(
  SOURCE_LABEL,
  (type) => type.kind === 'string' || isDatetime(type),
  AS_TEXT,
);
/** What is neither text nor a point in time is read from its text, so 20240229 fits `yyyyMMdd`. */
const ANY_SOURCE = typeClass<Present>(SOURCE_LABEL, (type) => !isNested(type) && !isUntyped(type), AS_TEXT);

/** Without a pattern, these functions are casts. Only a TIMESTAMP is made from a number as such. */
function castSource(type: SqlType, returns: SqlType): SqlType {
  return isDatetime(type) || (isNumeric(type) && returns === TIMESTAMP) ? type : STRING;
}

function byCast(returns: SqlType): Signature<ScalarBinding> {
  return generic([{ ...ANY_SOURCE, fromString: returns, fromVariant: returns }], returns, (call) => {
    const from = castSource(call.types[0], returns);
    return { returns, casts: [from], kernel: castTime(from, returns, call.settings) as Cast };
  });
}

function byTryCast(returns: SqlType): Signature<ScalarBinding> {
  return generic([ANY_SOURCE], returns, (call) => {
    const {
      types: [type],
      settings,
      constant,
    } = call;
    const from = castSource(type, returns);
    if (from.kind !== 'string')
      return { returns, kernel: fromData(call, returns, orNull(castTime(from, returns, settings) as Cast)) };
    const special = specialDatetime(String(constant(0)), returns, settings);
    const read = datetimeReader(returns, settings);
    return {
      returns,
      casts: [from],
      kernel: fromData(call, returns, (text: Present) => special ?? read(text as string) ?? null),
    };
  });
}

/**
 * Reads the first argument as `target` and finishes it. As in Spark, one that is already a point in
 * time ignores the pattern, and leniency covers bad text but not a bad pattern.
 */
function byPattern(
  { types: [type], settings: { timeZone }, constant }: CallSite,
  {
    target,
    returns,
    finish,
    lenient,
  }: { target: SqlType; returns: SqlType; finish: Finish; lenient: boolean },
): ScalarBinding<(source: Present, pattern?: string | null) => Value> {
  if (isDatetime(type)) {
    return {
      returns,
      casts: [type.kind === 'date' ? TIMESTAMP : type],
      kernel: (value) => finish(value as Int64),
    };
  }
  warnOfTimePattern(constant(1));
  const parserFor = rememberLast((pattern: string) => {
    const parse = datetimeParser(pattern, target, timeZone);
    return lenient ? orNull(parse) : parse;
  });
  return {
    returns,
    casts: [STRING],
    kernel: (text, pattern = DEFAULT_PATTERN) => {
      const timestamp = pattern === null ? null : parserFor(pattern)(text as string);
      return timestamp === null ? null : finish(timestamp);
    },
  };
}

function conversion(
  [name, ...aliases]: readonly string[],
  returns: SqlType,
  summary: string,
  examples: Definition['examples'],
): Definition {
  const lenient = name.startsWith('try_');
  const withPattern = generic([ANY_SOURCE, nullable(STRING)], returns, (call) => {
    if (returns !== DATE)
      return byPattern(call, { target: returns, returns, finish: (value) => value, lenient });
    const zone = zoneNamed(call.settings.timeZone);
    return byPattern(call, {
      target: TIMESTAMP,
      returns,
      finish: (instant) => zone.dateAt(instant),
      lenient,
    });
  });
  const signatures = [lenient ? byTryCast(returns) : byCast(returns), withPattern];
  return scalar({ name, aliases, parameters: ['text', 'pattern'], summary, examples, signatures });
}

const toSeconds: Finish = (instant) => wholeUnits(instant, SECOND);

const unixSeconds = generic([TEXT_OR_DATETIME, optional(nullable(STRING))], BIGINT, (call) =>
  byPattern(call, { target: TIMESTAMP, returns: BIGINT, finish: toSeconds, lenient: false }),
);

export function timestampWriter({
  settings,
  constant,
}: CallSite): (instant: Int64, pattern: string) => string {
  warnOfTimePattern(constant(1));
  const formatterFor = rememberLast((pattern: string) =>
    datetimeFormatter(pattern, TIMESTAMP, settings.timeZone),
  );
  return (instant, pattern) => formatterFor(pattern)(instant);
}

export const textFunctions: readonly Definition[] = [
  conversion(['to_date'], DATE, 'Reads a date, by a Java datetime pattern or else as a cast does.', [
    ["to_date('29/02/2024', 'dd/MM/yyyy')", '"2024-02-29"'],
  ]),
  conversion(['try_to_date'], DATE, 'Like to_date, with NULL for text that does not fit.', [
    ["try_to_date('30/02/2024', 'dd/MM/yyyy')", 'null'],
  ]),
  conversion(
    ['to_timestamp', 'to_timestamp_ltz'],
    TIMESTAMP,
    "Reads a timestamp, by a Java datetime pattern or else as a cast does. Text with no zone is in the query's.",
    [["to_timestamp('29/Feb/2024:13:45:10 +0100', 'dd/MMM/yyyy:HH:mm:ss Z')", '"2024-02-29T12:45:10.000Z"']],
  ),
  conversion(['try_to_timestamp'], TIMESTAMP, 'Like to_timestamp, with NULL for text that does not fit.', [
    ["try_to_timestamp('soon')", 'null'],
  ]),
  conversion(['to_timestamp_ntz'], TIMESTAMP_NTZ, 'Reads a wall-clock time. A zone in the text is ignored.', [
    ["to_timestamp_ntz('2024-02-29T13:45:10+01:00')", '"2024-02-29T13:45:10.000"'],
  ]),
  scalar({
    name: 'to_unix_timestamp',
    parameters: ['time', 'pattern'],
    summary: `The seconds since 1970 of a date, a timestamp, or text in a pattern (${DEFAULT_PATTERN} by default).`,
    examples: [["to_unix_timestamp('1970-01-02', 'yyyy-MM-dd')", '86400']],
    signatures: [unixSeconds],
  }),
  scalar({
    name: 'unix_timestamp',
    parameters: ['time', 'pattern'],
    summary:
      'Like to_unix_timestamp. With no argument it is the start of the query, and is fixed for a query.',
    examples: [["unix_timestamp('1970-01-01 00:01:00')", '60']],
    signatures: [unixSeconds, prepared([], BIGINT, (call) => () => toSeconds(call.settings.now))],
  }),
  scalar({
    name: 'date_format',
    parameters: ['timestamp', 'pattern'],
    summary:
      "Writes a date or a timestamp by a Java datetime pattern, in English and in the query's time zone.",
    examples: [["date_format('2024-02-29 13:45:10', 'EEE d MMM, h:mm a')", '"Thu 29 Feb, 1:45 PM"']],
    signatures: [prepared([TIMESTAMP, STRING], STRING, timestampWriter)],
  }),
  scalar({
    name: 'from_unixtime',
    parameters: ['seconds', 'pattern'],
    summary: `Writes seconds since 1970 by a Java datetime pattern (${DEFAULT_PATTERN} by default).`,
    examples: [['from_unixtime(86400)', '"1970-01-02 00:00:00"']],
    signatures: [
      prepared([BIGINT, optional(STRING)], STRING, (call) => {
        const format = timestampWriter(call);
        const instantOf = fromData(call, TIMESTAMP, (seconds: Int64) =>
          checkedTimestamp(exactProduct(seconds, SECOND)),
        );
        return (seconds, pattern = DEFAULT_PATTERN) => format(instantOf(seconds), pattern);
      }),
    ],
  }),
];
