import { rowError, type SqlxError } from '../../errors/error.js';
import { checkValueSize } from '../../errors/limits.js';
import { commonTypeOf } from '../../types/coercion.js';
import { isAnyInterval, isDatetime, isIntegral, isUntyped } from '../../types/traits.js';
import { arrayType, BIGINT, DAY_TIME, type SqlType, VOID } from '../../types/types.js';
import { printerFor } from '../../values/cast/index.js';
import { exactDifference, exactProduct, exactSum } from '../../values/int64.js';
import type { IntervalParts } from '../../values/time/calendar-interval.js';
import { intervalParts, plusParts, times } from '../../values/time/calendar-interval.js';
import { DAY, leftOver, onDate, unitsIn, wholeUnits } from '../../values/time/micros.js';
import { UTC, zoneFor } from '../../values/time/zone.js';
import type { Int64, List, Value } from '../../values/value.js';
import { type CallSite, generic, mismatch, type ScalarBinding, scalar } from '../definition.js';
import { optional, typeClass } from '../parameters.js';

type Sequence = (start: Int64, stop: Int64, step?: Int64) => List;

/** A VARIANT arrives as a value of its own type. */
const BOUND = typeClass<Int64>('ANY', (type) => type.kind !== 'variant', { fromNull: VOID });
const SHORTEST_MONTH = 28;

function leadsThere(start: Int64, stop: Int64, step: Int64): boolean {
  return start === stop || (start < stop ? step > 0 : step < 0);
}

function badStep(step: string, fault: string): SqlxError {
  return rowError('INVALID_PARAMETER_VALUE', `The step ${step} of sequence ${fault}.`);
}

/** How many values lie from `start` to `stop`, refusing too many. */
function checkedCount(start: Int64, stop: Int64, step: Int64): number {
  const count = start === stop ? 1 : Number(BigInt(exactDifference(stop, start)) / BigInt(step)) + 1;
  checkValueSize(count, 'elements', 'sequence');
  return count;
}

function integers(start: Int64, stop: Int64, step: Int64 = start <= stop ? 1 : -1): List {
  if (!leadsThere(start, stop, step)) throw badStep(String(step), `never leads from ${start} to ${stop}`);
  const length = checkedCount(start, stop, step);
  return Array.from({ length }, (_, index) => exactSum(start, exactProduct(step, index)));
}

/** A step's whole days go by the wall clock and its hours by elapsed time, even once they add up to days. */
function partsOfStep(step: Int64 | string, { kind }: SqlType): IntervalParts {
  if (typeof step === 'string') return intervalParts(step);
  return kind === 'yearMonth' ? [step, 0, 0] : [0, wholeUnits(step, DAY), leftOver(step, DAY)];
}

/** Each value is reckoned from the start, so that monthly steps from the 31st come back to it. */
function datetimes({ settings }: CallSite, type: SqlType, stepType: SqlType): Sequence {
  const ofDates = type.kind === 'date';
  const zone = ofDates ? UTC : zoneFor(type, settings.timeZone);
  const show = printerFor(stepType, settings);
  const toInstant = (value: Int64): Int64 => (ofDates ? onDate(value as number) : value);

  return (first, last, step = first <= last ? DAY : -DAY) => {
    const [start, stop] = [toInstant(first), toInstant(last)];
    const parts = partsOfStep(step, stepType);
    const stride = exactSum(
      exactProduct(exactSum(exactProduct(parts[0], SHORTEST_MONTH), parts[1]), DAY),
      parts[2],
    );
    if (ofDates && stride > -DAY && stride < DAY)
      throw badStep(show(step), 'is less than the day that dates need');
    if (!leadsThere(start, stop, stride)) throw badStep(show(step), 'never leads from the start to the stop');
    checkedCount(start, stop, stride);
    const values: Value[] = [];
    let instant = start;
    while (stride > 0 ? instant <= stop : instant >= stop) {
      values.push(ofDates ? unitsIn(instant, DAY) : instant);
      if (instant === stop) break;
      // A step of mixed signs may advance less than its stride says.
      checkValueSize(values.length, 'elements', 'sequence');
      instant = plusParts(start, times(parts, values.length), zone);
    }
    return values;
  };
}

function bindSequence(call: CallSite): ScalarBinding<Sequence> {
  const bounds = commonTypeOf(call.types.slice(0, 2));
  const stepType = call.types.at(2) ?? DAY_TIME;
  if (bounds && isDatetime(bounds) && isAnyInterval(stepType)) {
    return { returns: arrayType(bounds), casts: [bounds, bounds], kernel: datetimes(call, bounds, stepType) };
  }
  const common = commonTypeOf(call.types);
  const type = common && isUntyped(common) ? BIGINT : common;
  if (!type || !isIntegral(type))
    throw mismatch(call, 'integers, or two dates or timestamps and an interval');
  return { returns: arrayType(type), casts: call.types.map(() => type), kernel: integers };
}

export const sequence = scalar({
  name: 'sequence',
  parameters: ['start', 'stop', 'step'],
  summary:
    'The integers, dates or timestamps from a start up to and including a stop. The usual step is 1 or a day.',
  examples: [
    ['sequence(1, 7, 3)', '[1,4,7]'],
    ["sequence(DATE '2024-01-31', DATE '2024-03-01', INTERVAL 1 MONTH)", '["2024-01-31","2024-02-29"]'],
  ],
  signatures: [generic([BOUND, BOUND, optional(BOUND)], 'ARRAY', bindSequence)],
});
