import { DAYS_PER_CYCLE } from './calendar.js';
import { clockTime, HOUR } from './micros.js';

const OFFSET = /^([+-])(?:(\d)|(\d\d)(?:(:?)(\d\d)(?:\4(\d\d))?)?)$/;

/** About three days, in seconds. No zone has changed its offset twice in so short a time. */
const STRETCH = 2 ** 18;
const MAX_CACHED_STRETCHES = 50_000;
const CYCLE = DAYS_PER_CYCLE * 86_400;

interface Stretch {
  readonly before: number;
  readonly changesAt: number;
  readonly after: number;
}

/** The microseconds in `+1`, `+01`, `+0130`, `+01:30`, `+013015` or `+01:30:15`, up to 18 hours. */
export function parseOffset(text: string): number | undefined {
  const [, sign, hour, hours = hour, , minutes = '0', seconds = '0'] = OFFSET.exec(text) ?? [];
  if (!sign || Number(minutes) > 59 || Number(seconds) > 59) return undefined;
  const size = clockTime(Number(hours), Number(minutes), Number(seconds), 0);
  if (size > 18 * HOUR) return undefined;
  return sign === '-' ? 0 - size : size;
}

/** An epoch second that Intl can take, at which every zone's rules are as they are at `second`. */
export function withinIntlRange(second: number): number {
  return second < 2 * CYCLE ? Math.max(second, -CYCLE) : CYCLE + (second % CYCLE);
}

/** A region's offset at an epoch second, from a format that ends in a `longOffset`. */
export function offsetFromIntl(format: Intl.DateTimeFormat, second: number): number {
  const [, offset] = format.format(withinIntlRange(second) * 1000).split('GMT');
  return parseOffset(offset.replace('\u2212', '-')) ?? 0;
}

/** Remembers offsets a stretch at a time, since one call to Intl costs more than a whole row. */
export function cachedOffsets(offsetAt: (second: number) => number): (second: number) => number {
  const stretches = new Map<number, Stretch>();
  return (second) => {
    const index = Math.floor(second / STRETCH);
    let stretch = stretches.get(index);
    if (!stretch) {
      if (stretches.size === MAX_CACHED_STRETCHES) stretches.clear();
      stretch = survey(offsetAt, index * STRETCH);
      stretches.set(index, stretch);
    }
    return second < stretch.changesAt ? stretch.before : stretch.after;
  };
}

/** Finds the change of offset in a stretch, if there is one, by bisection. */
function survey(offsetAt: (second: number) => number, start: number): Stretch {
  const [before, after] = [offsetAt(start), offsetAt(start + STRETCH)];
  let changesAt = start + STRETCH;
  for (let step = STRETCH / 2; before !== after && step >= 1; step /= 2) {
    if (offsetAt(changesAt - step) !== before) changesAt -= step;
  }
  return { before, changesAt, after };
}
