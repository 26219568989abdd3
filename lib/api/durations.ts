import { quoted } from '../errors/display.js';
import { SqlxError } from '../errors/error.js';
import { option } from '../errors/option-names.js';
import type { RunOptions as Resolved } from '../exec/options.js';
import { parseDuration } from '../functions/misc/time-window.js';
import { saturated } from '../values/int64.js';
import type { Int64 } from '../values/value.js';
import { invalidOption } from './check-options.js';
import type { RunOptions } from './options.js';

const MICROSECONDS: Readonly<Record<string, number>> = { ms: 1e3, s: 1e6, m: 60e6, h: 3600e6, d: 86_400e6 };

/** Microseconds, from an interval such as `10 seconds` or a short form such as `500ms`. `name` is the option's. */
export function durationOf(text: string, name: string): Int64 {
  const [, amount, unit] = /^(\d{1,9}(?:\.\d+)?)(ms|[smhd])$/.exec(text) ?? [];
  const duration = unit ? saturated(Math.round(Number(amount) * MICROSECONDS[unit])) : intervalOf(text, name);
  if (duration < 0) throw invalidOption(`The duration of ${option(name)} cannot be negative.`);
  return duration;
}

function intervalOf(text: string, name: string): Int64 {
  try {
    return parseDuration(text);
  } catch (error) {
    if (!(error instanceof SqlxError)) throw error;
    throw new SqlxError('query', error.code, `${quoted(text)} is no duration, which ${option(name)} needs.`, {
      hint: "Write it as 500ms, 2s, 5m, 1h or '10 seconds', in days or smaller units.",
    });
  }
}

/** The options that say when rows come out. */
export function timingOf(options: RunOptions): Pick<Resolved, 'every' | 'outputMode' | 'idle' | 'maxFuture'> {
  const micros = (name: 'every' | 'idle' | 'maxFuture'): Int64 | undefined =>
    options[name] === undefined ? undefined : durationOf(options[name], name);
  const [every, idle] = [micros('every'), micros('idle')].map((given) =>
    given === undefined ? given : Number(given) / 1000,
  );
  if (every === 0) throw invalidOption(`The duration of ${option('every')} must be more than zero.`);
  if (options.outputMode && !every)
    throw invalidOption(`There is no use for ${option('outputMode')} without ${option('every')}.`);
  return {
    every,
    outputMode: options.outputMode ?? 'complete',
    idle,
    maxFuture: micros('maxFuture'),
  };
}
