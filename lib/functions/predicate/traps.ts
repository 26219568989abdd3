/** The warnings of comparisons. Each wraps a test, or gives it back where the call's constants rule it out. */
import { excerpt } from '../../errors/display.js';
import { raiseWarning } from '../../errors/warnings.js';
import { isNested, isText, isUntyped } from '../../types/traits.js';
import { type SqlType, VARIANT } from '../../types/types.js';
import { jsonTextFor } from '../../values/json/write.js';
import { misorderCheck } from '../../values/traps/misordered.js';
import { spellsTime, timeLayoutCheck } from '../../values/traps/time-layouts.js';
import type { Present, Settings, Value, Variant } from '../../values/value.js';
import { arrayIn, ownType, textIn } from '../../values/variant.js';
import type { CallSite } from '../definition.js';
import type { Equality } from './equality.js';

export const isEqual = (order: number): boolean => order === 0;

function textOf(value: Value): string | undefined {
  return value === null || typeof value === 'number' ? undefined : textIn(value as Variant);
}

const mayBeText = (type: SqlType): boolean => isText(type) || type.kind === 'variant';

/** Whether an operand can be text, and if it is a constant, text that passes `test`. */
function mayBe(call: CallSite, index: number, test: (text: string) => boolean = () => true): boolean {
  if (!mayBeText(call.types[index])) return false;
  const constant = call.constant(index);
  const text = constant === undefined ? undefined : textOf(constant);
  return constant === undefined || (text !== undefined && test(text));
}

export function warningOfTimeLayouts(
  call: CallSite,
  holds: (order: number) => boolean,
  test: Equality,
): Equality {
  if (!mayBe(call, 0, spellsTime) || !mayBe(call, 1, spellsTime)) return test;
  const check = timeLayoutCheck(holds, call.settings);
  return (left, right) => {
    const leftText = textOf(left);
    const rightText = leftText && textOf(right);
    if (rightText) check(leftText, rightText);
    return test(left, right);
  };
}

export function warningOfMisorder(call: CallSite, test: Equality): Equality {
  if (!mayBe(call, 0) || !mayBe(call, 1) || !call.types.some(isUntyped)) return test;
  const [checkLeft, checkRight] = call.types.map(misorderCheck);
  return (left, right) => {
    checkLeft?.(left);
    checkRight?.(right);
    return test(left, right);
  };
}

/** For IN: what to call with a value that is in no list of these members, if anything. */
export function absenceCheck(
  type: SqlType,
  members: readonly Present[],
  settings: Settings,
): ((value: Present, sawScalar: boolean) => void) | undefined {
  if (!mayBeText(type) || members.length === 0) return undefined;
  const times = members.flatMap((member) => textOf(member) ?? []).filter(spellsTime);
  if (times.length === 0 && isText(type)) return undefined;
  const check = timeLayoutCheck(isEqual, settings);
  const byDay = new Map(times.map((time) => [dayOf(time), time]));
  const onlyScalars = !members.some((member) => isNested(ownType(member as Variant)));
  return (value, sawScalar) => {
    const text = times.length > 0 && textOf(value);
    if (text) check(text, byDay.get(dayOf(text)) ?? times[0]);
    else if (onlyScalars && !sawScalar)
      warnIfNestedMeetsScalar(value as Variant, members[0] as Variant, settings);
  };
}

const dayOf = (time: string): string => time.slice(0, 10);

/** Call it with two VARIANTs that were found unequal, unless the field has been a scalar: then its kinds are mixed. */
export function warnIfNestedMeetsScalar(left: Variant, right: Variant, settings: Settings): void {
  if (typeof left !== 'object' && typeof right !== 'object') return;
  const leftIsNested = isNested(ownType(left));
  if (leftIsNested === isNested(ownType(right))) return;
  const [nested, scalar] = leftIsNested ? [left, right] : [right, left];
  if (ownType(scalar).kind === 'void') return;
  raiseWarning('NESTED_COMPARED_WITH_SCALAR', () => {
    const [whole, part] = [nested, scalar].map((value) => excerpt(jsonTextFor(VARIANT, settings)(value)));
    return arrayIn(nested)
      ? `The array ${whole} is compared with ${part}, which it can never equal. To look among its elements, write array_contains(x, value).`
      : `The object ${whole} is compared with ${part}, which it can never equal. Compare one of its fields, or write array_contains(map_values(x), value).`;
  });
}
