import { quoted } from '../../errors/display.js';
import { queryError } from '../../errors/error.js';
import { checkValueSize } from '../../errors/limits.js';
import { isText } from '../../types/traits.js';
import { BOOLEAN, STRING, structType, TIMESTAMP, TIMESTAMP_NTZ } from '../../types/types.js';
import { toInt64 } from '../../values/int64.js';
import { textInterval } from '../../values/time/interval.js';
import type { Int64, List } from '../../values/value.js';
import {
  type CallSite,
  type GeneratorDefinition,
  generating,
  mismatch,
  requireConstant,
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
      const type = structType(['start', 'end'].map((name) => ({ name, type: call.types[0] })));
      return {
        columns: [
          { name: 'window', type },
          { name: 'is_last', type: BOOLEAN },
        ],
        kernel: windowsFor(call),
      };
    }),
  ),
};
