import { quoted } from '../../errors/display.js';
import { queryError, rowError, SqlxError } from '../../errors/error.js';
import { checkValueSize } from '../../errors/limits.js';
import { isText, isTimestamp } from '../../types/traits.js';
import type { Field, SqlType, StructType } from '../../types/types.js';
import { BOOLEAN, STRING, structType, TIMESTAMP, TIMESTAMP_NTZ } from '../../types/types.js';
import { exactDifference, exactSum, toInt64 } from '../../values/int64.js';
import { textInterval } from '../../values/time/interval.js';
import type { Int64, List } from '../../values/value.js';
import {
  type CallSite,
  type GeneratorDefinition,
  generating,
  generic,
  mismatch,
  rememberLast,
  requireConstant,
  scalar,
} from '../definition.js';
import { exactly, optional, typeClass } from '../parameters.js';

const DURATION = typeClass<Int64 | string>('DURATION', (type) => isText(type) || type.kind === 'dayTime', {
  fromNull: STRING,
});

/** Microseconds, from text such as `10 seconds`. */
export function parseDuration(text: string): Int64 {
  const { type, value } = textInterval(text);
  if (type.kind === 'dayTime') return value as Int64;
  throw queryError('CANNOT_PARSE_INTERVAL', `The duration ${quoted(text)} has no fixed length.`, {
    hint: 'Give it in days or smaller units.',
  });
}

function durationAt(call: CallSite, index: number): bigint | undefined {
  if (index >= call.types.length) return undefined;
  const constant = requireConstant(call, index);
  if (constant === null) throw mismatch(call, 'durations that are not NULL');
  return BigInt(typeof constant === 'string' ? parseDuration(constant) : (constant as Int64));
}

/** The windows that hold a time, earliest first, each with whether it is the last. */
function windowsFor(call: CallSite): (time: Int64) => List[] {
  const length = durationAt(call, 1) as bigint;
  const slide = durationAt(call, 2) ?? length;
  const shift = durationAt(call, 3) ?? 0n;
  if (slide <= 0n || slide > length || shift >= slide || -shift >= slide) {
    throw mismatch(call, 'a positive slide no longer than the window, and a shift shorter than the slide');
  }
  checkValueSize(Number(length / slide), 'elements', 'window');
  // The last answer holds until another window opens or one closes.
  let windows: List[] = [];
  let [from, until]: Int64[] = [0, 0];
  return (time) => {
    if (from <= time && time < until) return windows;
    const instant = BigInt(time);
    const latest = instant - ((((instant - shift) % slide) + slide) % slide);
    const earliest = latest - ((latest + length - instant - 1n) / slide) * slide;
    windows = [];
    for (let start = earliest; start <= latest; start += slide)
      windows.push([[toInt64(start), toInt64(start + length)], start === latest]);
    from = time;
    until = toInt64(latest + slide < earliest + length ? latest + slide : earliest + length);
    return windows;
  };
}

function windowType(time: SqlType): StructType {
  return structType(['start', 'end'].map((name) => ({ name, type: time })));
}

function columnsOf(name: string, { types: [time] }: CallSite): Field[] {
  return [
    { name, type: windowType(time) },
    { name: 'is_last', type: BOOLEAN },
  ];
}

export const timeWindow: GeneratorDefinition = {
  kind: 'generator',
  name: 'window',
  parameters: ['time', 'length', 'slide', 'shift'],
  summary:
    'The time windows that hold a time, for GROUP BY. The result is the column `window`, with `start` and `end`.',
  examples: [
    [
      "window.start, count(*) FROM VALUES (TIMESTAMP '2030-01-01 09:07:00') AS t(ts) GROUP BY window(ts, '5 minutes')",
      '"2030-01-01T09:05:00.000Z", 1',
    ],
  ],
  signatures: [TIMESTAMP, exactly(TIMESTAMP_NTZ)].map((time) =>
    generating([time, DURATION, optional(DURATION), optional(DURATION)], 'STRUCT<start, end>', (call) => {
      return { columns: columnsOf('window', call), kernel: windowsFor(call) };
    }),
  ),
};

/** A gap can come from the data, so one that cannot be read is that row's error. */
function gapOf(text: string): Int64 {
  try {
    return parseDuration(text);
  } catch (error) {
    throw error instanceof SqlxError ? rowError(error.code, error.reason, { hint: error.hint }) : error;
  }
}

/** The session that a row would be alone. With a gap that is not positive it is in none. */
function ownSession(call: CallSite): (time: Int64, gap: Int64 | string) => List[] {
  const constant = call.constant(1);
  if (typeof constant === 'string') parseDuration(constant);
  const parsed = rememberLast(gapOf);
  return (time, gap) => {
    const length = typeof gap === 'string' ? parsed(gap) : gap;
    return length > 0 ? [[[time, exactSum(time, length)], true]] : [];
  };
}

export const sessionWindow: GeneratorDefinition = {
  kind: 'generator',
  name: 'session_window',
  parameters: ['time', 'gap'],
  summary:
    'For GROUP BY: rows are of one session while each comes within the gap of the one before. The result is the column `session_window`, with `start` and `end`.',
  examples: [
    [
      "session_window.end, count(*) FROM VALUES (TIMESTAMP '2030-01-01 09:07:00'), (TIMESTAMP '2030-01-01 09:10:00') AS t(ts) GROUP BY session_window(ts, '5 minutes')",
      '"2030-01-01T09:15:00.000Z", 2',
    ],
  ],
  signatures: [TIMESTAMP, exactly(TIMESTAMP_NTZ)].map((time) =>
    generating([time, DURATION], 'STRUCT<start, end>', (call) => ({
      columns: columnsOf('session_window', call),
      kernel: ownSession(call),
    })),
  ),
};

const TIME_WINDOW = typeClass<List>(
  'STRUCT<start, end>',
  (type) =>
    type.kind === 'struct' &&
    type.fields.map(({ name }) => name).join() === 'start,end' &&
    isTimestamp(type.fields[1].type),
  { fromNull: windowType(TIMESTAMP) },
);

export const windowTime = scalar({
  name: 'window_time',
  parameters: ['window'],
  summary: 'The last instant of a time window or a session: a microsecond before its end.',
  examples: [
    [
      "window_time(window) FROM VALUES (TIMESTAMP '2030-01-01 09:07:00') AS t(ts) GROUP BY window(ts, '5 minutes')",
      '"2030-01-01T09:09:59.999999Z"',
    ],
  ],
  signatures: [
    generic([TIME_WINDOW], TIMESTAMP, ({ types: [window] }) => ({
      returns: (window as StructType).fields[1].type,
      kernel: ([, end]) => (end === null ? null : exactDifference(end as Int64, 1)),
    })),
  ],
});
