/** Adding and counting a named unit of time. */
import { quoted } from '../../errors/display.js';
import { queryError } from '../../errors/error.js';
import { BIGINT, STRING, TIMESTAMP } from '../../types/types.js';
import { exactDifference, exactProduct, fitsInt64 } from '../../values/int64.js';
import { civilDate } from '../../values/time/calendar.js';
import {
  DAY,
  HOUR,
  MILLISECOND,
  MINUTE,
  partOfUnit,
  SECOND,
  timestampOverflow,
  unitsIn,
  wholeUnits,
} from '../../values/time/micros.js';
import { plusDayTime, plusElapsed, plusMonths } from '../../values/time/shift.js';
import { zoneFor, zoneNamed } from '../../values/time/zone.js';
import type { Int64 } from '../../values/value.js';
import { type CallSite, type Definition, generic, prepared, requireConstant, scalar } from '../definition.js';
import { ANY_TIMESTAMP, timestampTypeOf } from './operands.js';

interface Unit {
  readonly counts: 'months' | 'micros';
  readonly size: number;
}

const UNITS = new Map<string, Unit>([
  ['YEAR', { counts: 'months', size: 12 }],
  ['QUARTER', { counts: 'months', size: 3 }],
  ['MONTH', { counts: 'months', size: 1 }],
  ['WEEK', { counts: 'micros', size: 7 * DAY }],
  ['DAY', { counts: 'micros', size: DAY }],
  ['HOUR', { counts: 'micros', size: HOUR }],
  ['MINUTE', { counts: 'micros', size: MINUTE }],
  ['SECOND', { counts: 'micros', size: SECOND }],
  ['MILLISECOND', { counts: 'micros', size: MILLISECOND }],
  ['MICROSECOND', { counts: 'micros', size: 1 }],
]);
const UNITS_TO_ADD = new Map<string, Unit>([...UNITS, ['DAYOFYEAR', { counts: 'micros', size: DAY }]]);

function unitOf(call: CallSite, units: ReadonlyMap<string, Unit>): Unit {
  const name = String(requireConstant(call, 0));
  const unit = units.get(name.toUpperCase());
  if (unit) return unit;
  throw queryError('INVALID_PARAMETER_VALUE', `${call.name} has no unit ${quoted(name)}.`, {
    hint: `The units are ${[...units.keys()].join(', ')}.`,
  });
}

/** A month is whole once its day and time have come round again. */
function wholeMonths(end: Int64, start: Int64): number {
  const [to, from] = [civilDate(unitsIn(end, DAY)), civilDate(unitsIn(start, DAY))];
  const months = (to.year - from.year) * 12 + to.month - from.month;
  const beyond = Math.sign(to.day - from.day || partOfUnit(end, DAY) - partOfUnit(start, DAY));
  return beyond === -Math.sign(months) ? months + beyond : months;
}

export const unitFunctions: readonly Definition[] = [
  scalar({
    name: 'timestampadd',
    parameters: ['unit', 'count', 'timestamp'],
    summary:
      'A timestamp moved by a count of YEAR, QUARTER, MONTH, WEEK, DAY, HOUR, MINUTE, SECOND, MILLISECOND or MICROSECOND.',
    examples: [["timestampadd(HOUR, 12, '2024-02-29 13:00:00')", '"2024-03-01T01:00:00.000Z"']],
    signatures: [
      generic([STRING, BIGINT, ANY_TIMESTAMP], TIMESTAMP, (call) => {
        const { counts, size } = unitOf(call, UNITS_TO_ADD);
        const returns = timestampTypeOf(call.types[2]);
        const zone = zoneFor(returns, call.settings.timeZone);
        // Unlike an interval's, these hours never add up to calendar days.
        const plusMicros = size < DAY ? plusElapsed : plusDayTime;
        const move = counts === 'months' ? plusMonths : plusMicros;
        return {
          returns,
          casts: [undefined, undefined, returns],
          kernel: (_, count, instant) => move(instant, exactProduct(count, size), zone),
        };
      }),
    ],
  }),
  scalar({
    name: 'timestampdiff',
    parameters: ['unit', 'start', 'end'],
    summary: "The whole units from one timestamp to another, by the clocks of the query's time zone.",
    examples: [["timestampdiff(MONTH, '2024-01-15', '2024-03-14')", '1']],
    signatures: [
      prepared([STRING, TIMESTAMP, TIMESTAMP], BIGINT, (call) => {
        const { counts, size } = unitOf(call, UNITS);
        const zone = zoneNamed(call.settings.timeZone);
        const measure = counts === 'months' ? wholeMonths : exactDifference;
        return (_, start, end) => {
          const count = wholeUnits(measure(zone.wallAt(end), zone.wallAt(start)), size);
          if (fitsInt64(count)) return count;
          throw timestampOverflow();
        };
      }),
    ],
  }),
];
