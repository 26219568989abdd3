import { isNested, isText, sameType } from '../../types/traits.js';
import { BOOLEAN, type SqlType } from '../../types/types.js';
import { castKernel } from '../../values/cast/index.js';
import { type Key, keyFor } from '../../values/key.js';
import type { Present, Settings, Variant } from '../../values/value.js';
import { holdsNumber, ownType } from '../../values/variant.js';
import { type CallSite, generic, mismatch, requireConstant, scalar } from '../definition.js';
import { ANY, nullable, rest } from '../parameters.js';
import { comparisonType, equalityFor } from './equality.js';
import { absenceCheck } from './traps.js';
import { UntypedComparison } from './untyped.js';

type Membership = (value: Present) => boolean;

/** The one type in which IN compares its value with all of the list. */
export function listType(call: Pick<CallSite, 'name' | 'types'>): SqlType {
  let common: SqlType | undefined = call.types[0];
  for (const type of call.types) common = common && comparisonType(common, type);
  if (!common)
    throw mismatch({ name: 'IN', types: call.types.slice(0, 6) }, 'values of one kind, other than maps');
  return common;
}

function membership(type: SqlType, members: readonly Present[], settings: Settings): Membership {
  const equal = equalityFor(type, settings);
  const oneByOne: Membership = (value) => members.some((member) => equal(value, member));
  if (type.kind === 'variant') {
    const variants = members as readonly Variant[];
    return variants.some((member) => ownType(member).kind === 'date')
      ? oneByOne
      : untypedMembership(variants, settings);
  }
  // Nested values may hold VARIANTs, whose `=` is looser than their keys.
  if (isNested(type)) return oneByOne;
  const key = keyFor(type);
  const keys = new Set(members.map(key));
  return (value) => keys.has(key(value));
}

function untypedMembership(members: readonly Variant[], settings: Settings): Membership {
  const untyped = UntypedComparison.under(settings);
  const texts = members.every((member) => typeof member === 'string') ? new Set(members) : undefined;
  const someNumber = members.find(holdsNumber);
  const byKey = new Map<Key, Variant[]>();
  for (const member of members) {
    const key = untyped.looseKey(member);
    const alike = byKey.get(key);
    if (alike) alike.push(member);
    else byKey.set(key, [member]);
  }
  return (present) => {
    if (texts && typeof present === 'string') return texts.has(present);
    const value = present as Variant;
    const likely = ownType(value).kind === 'date' ? members : byKey.get(untyped.looseKey(value));
    if (likely?.some((member) => untyped.equal(value, member))) return true;
    // Never true: it is asked so that a cell such as `2,5` is refused here as it is by `=`.
    return someNumber !== undefined && untyped.equal(value, someNumber);
  };
}

/** The analyzer calls it with constants only. It writes any other list as ORed equalities. */
export const inList = scalar({
  name: 'in',
  parameters: ['value', 'member'],
  summary: 'Whether a value equals any in a list. It is NULL where none does but one is NULL.',
  examples: [
    ['2 IN (1, 2)', 'true'],
    ['3 IN (1, NULL)', 'null'],
  ],
  signatures: [
    generic([ANY, rest(nullable(ANY))], BOOLEAN, (call) => {
      const type = listType(call);
      const listed = call.types.slice(1).map((given, index) => {
        const constant = requireConstant(call, index + 1);
        return constant === null || sameType(given, type)
          ? constant
          : (castKernel(given, type, call.settings)?.(constant) ?? null);
      });
      const members = listed.filter((member) => member !== null);
      const has = membership(type, members, call.settings);
      const checkAbsent = absenceCheck(type, members, call.settings);
      const otherwise = listed.includes(null) ? null : false;
      const casts = isText(type) && isText(call.types[0]) ? [] : [type];
      let sawScalar = false;
      const kernel = (value: Present): boolean | null => {
        sawScalar ||= typeof value !== 'object';
        if (has(value)) return true;
        checkAbsent?.(value, sawScalar);
        return otherwise;
      };
      return { returns: BOOLEAN, casts, passed: 1, kernel };
    }),
  ],
});
