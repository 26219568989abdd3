import { isText } from '../../types/traits.js';
import { BOOLEAN, type SqlType, VARIANT } from '../../types/types.js';
import { toVariant } from '../../values/cast/index.js';
import {
  type Comparator,
  comparatorFor,
  compareNumbers,
  printsAsDouble,
  variantAsDouble,
} from '../../values/order.js';
import { sortableCell } from '../../values/spelled.js';
import type { Present, Variant } from '../../values/value.js';
import { holdsNumber, ownType, ownValue } from '../../values/variant.js';
import { type CallSite, type Described, generic, type ScalarDefinition, scalar } from '../definition.js';
import { ANY, nullable } from '../parameters.js';
import { type Equality, equalityFor, nullSafe, requireComparisonType } from './equality.js';
import { isEqual, warnIfNestedMeetsScalar, warningOfMisorder, warningOfTimeLayouts } from './traps.js';
import { UntypedComparison } from './untyped.js';

/** Text and cells are both strings already. */
function castsTo(type: SqlType, call: CallSite): (SqlType | undefined)[] {
  return call.types.map((given) => (isText(type) && isText(given) ? undefined : type));
}

/** The right operand as a plain number, if it is a constant that one can stand for. */
function constantNumber(call: CallSite): number | undefined {
  const constant = call.constant(1);
  if (constant === undefined || constant === null) return undefined;
  const variant = toVariant(call.types[1])(constant);
  if (!holdsNumber(variant)) return undefined;
  const digits = ownValue(variant);
  const exact =
    typeof digits === 'number' || (ownType(variant).kind === 'decimal' && printsAsDouble(digits as bigint));
  return exact ? variantAsDouble(variant) : undefined;
}

function equality(type: SqlType, call: CallSite): Equality {
  const equal = type.kind === 'variant' ? untypedEquality(call) : equalityFor(type, call.settings);
  return warningOfTimeLayouts(call, isEqual, equal);
}

function untypedEquality(call: CallSite): Equality {
  const areEqual = equalityFor(VARIANT, call.settings);
  const number = constantNumber(call);
  let sawScalars = false;
  return (left, right) => {
    sawScalars ||= typeof left !== 'object' && typeof right !== 'object';
    if (number !== undefined && typeof left === 'number') return compareNumbers(left, number) === 0;
    if (typeof left === 'string' && typeof right === 'string') return left === right;
    if (areEqual(left, right)) return true;
    if (!sawScalars) warnIfNestedMeetsScalar(left as Variant, right as Variant, call.settings);
    return false;
  };
}

function order(type: SqlType, call: CallSite): Comparator {
  const compare = comparatorFor(type, call.settings);
  if (type.kind === 'cell') {
    const sortable = (cell: Present): string => sortableCell(cell as string, call.settings.decimalComma);
    return (left, right) => compare(sortable(left), sortable(right));
  }
  if (type.kind !== 'variant') return compare;
  const untyped = UntypedComparison.under(call.settings);
  const number = constantNumber(call);
  return (left, right) => {
    const other = number ?? right;
    if (typeof left === 'number' && typeof other === 'number') return compareNumbers(left, other);
    return untyped.order(left as Variant, right as Variant);
  };
}

function comparison(
  described: Omit<Described, 'parameters'>,
  kernelFor: (type: SqlType, call: CallSite) => Equality,
): ScalarDefinition {
  const signature = generic([ANY, ANY], BOOLEAN, (call) => {
    const type = requireComparisonType(call);
    return { returns: BOOLEAN, casts: castsTo(type, call), kernel: kernelFor(type, call) };
  });
  return scalar({ ...described, parameters: ['left', 'right'], signatures: [signature] });
}

function ordering(name: string, words: string, holds: (order: number) => boolean): ScalarDefinition {
  const summary = `Whether the left value is ${words} the right.`;
  const examples = [[`1 ${name} 2`, String(holds(-1))] as const];
  return comparison({ name, summary, examples }, (type, call) => {
    const compare = order(type, call);
    const test: Equality = (left, right) => holds(compare(left, right));
    return warningOfMisorder(call, warningOfTimeLayouts(call, holds, test));
  });
}

export const comparisons: readonly ScalarDefinition[] = [
  comparison(
    { name: '=', summary: 'Whether two values are equal.', examples: [["1 = '1'", 'true']] },
    equality,
  ),
  comparison(
    { name: '<>', summary: 'Whether two values differ. `!=` is the same.', examples: [['1 <> 2', 'true']] },
    (type, call) => {
      const equal = equality(type, call);
      return (left, right) => !equal(left, right);
    },
  ),
  ordering('<', 'less than', (order) => order < 0),
  ordering('<=', 'no greater than', (order) => order <= 0),
  ordering('>', 'greater than', (order) => order > 0),
  ordering('>=', 'no less than', (order) => order >= 0),
  scalar({
    name: 'equal_null',
    aliases: ['<=>'],
    parameters: ['left', 'right'],
    summary: 'Equality in which NULL equals NULL and nothing else. It is also `IS NOT DISTINCT FROM`.',
    examples: [['NULL <=> NULL', 'true']],
    signatures: [
      generic([nullable(ANY), nullable(ANY)], BOOLEAN, (call) => {
        const type = requireComparisonType(call);
        return { returns: BOOLEAN, casts: castsTo(type, call), kernel: nullSafe(equality(type, call)) };
      }),
    ],
  }),
];
