// Turns a pipeline's leading filters into tests that a file's statistics can fail, so that parts of it go unread.

import { orNull } from '../../errors/error.js';
import type { FieldTest } from '../../formats/format.js';
import { UntypedComparison } from '../../functions/predicate/untyped.js';
import type { Pipeline } from '../../physical/plan.js';
import { argumentsOf, type Call, callOf, columnsIn, type Expr } from '../../tree/expression.js';
import type { Scan } from '../../tree/plan.js';
import { termsOf } from '../../tree/traverse.js';
import { isDatetime, isNumeric, isUntyped, sameType } from '../../types/traits.js';
import { type SqlType, VARIANT } from '../../types/types.js';
import { castKernel } from '../../values/cast/index.js';
import { type Comparator, comparatorFor } from '../../values/order.js';
import type { Present, Settings, Value, Variant } from '../../values/value.js';

type MayPass = FieldTest['mayPass'];

/** Whether some value between two bounds may compare so with a constant, given how each bound compares with it. */
const COMPARISONS: Readonly<Record<string, (least: number, greatest: number) => boolean>> = {
  '=': (least, greatest) => least <= 0 && greatest >= 0,
  in: (least, greatest) => least <= 0 && greatest >= 0,
  '<>': (least, greatest) => least !== 0 || greatest !== 0,
  '<': (least) => least < 0,
  '<=': (least) => least <= 0,
  '>': (_, greatest) => greatest > 0,
  '>=': (_, greatest) => greatest >= 0,
};

const ALWAYS: MayPass = () => true;

export function fieldTestsOf({ source, steps }: Pipeline, settings: Settings): FieldTest[] {
  const end = steps.findIndex(({ kind }) => kind !== 'filter');
  const terms = steps
    .slice(0, end < 0 ? undefined : end)
    .flatMap((step) => (step.kind === 'filter' ? termsOf('and', step.condition) : []));
  return terms.flatMap((term) => {
    const ids = new Set(columnsIn(term).map(({ id }) => id));
    const read = ids.size === 1 && (source as Scan).reads.find(({ column }) => ids.has(column.id));
    if (!read || !('path' in read)) return [];
    return { field: { path: read.path, type: read.column.type }, mayPass: testOf(term, settings) };
  });
}

/** For a condition on one column. */
function testOf(condition: Expr, settings: Settings): MayPass {
  if (condition.kind === 'and' || condition.kind === 'or') {
    const tests = termsOf<Expr>(condition.kind, condition).map((term) => testOf(term, settings));
    return (extent) => tests[condition.kind === 'and' ? 'every' : 'some']((test) => test(extent));
  }
  if (condition.kind === 'column') return ({ ranges }) => ranges?.some(([, greatest]) => greatest) ?? true;
  if (condition.kind === 'shared') return testOf(condition.children[0], settings);
  if (condition.kind !== 'call') return ALWAYS;
  const isOfColumn = condition.children[0]?.kind === 'column';
  if (isOfColumn && condition.name === 'isnull') return ({ mayBeNull }) => mayBeNull;
  if (isOfColumn && condition.name === 'isnotnull') return ({ ranges }) => ranges?.length !== 0;
  return Object.hasOwn(COMPARISONS, condition.name) ? comparisonTest(condition, settings) : ALWAYS;
}

function comparisonTest(call: Call, settings: Settings): MayPass {
  const isMirrored = call.name !== 'in' && call.children[0].kind === 'literal';
  const [subject, ...others] = isMirrored ? argumentsOf(call).reverse() : argumentsOf(call);
  const convert = monotonic(subject, settings);
  if (!convert || others.some(({ kind }) => kind !== 'literal')) return ALWAYS;
  const constants = others.flatMap((other) =>
    other.kind === 'literal' && other.value !== null ? [other.value] : [],
  );
  const compare = comparisonOf(subject.type, settings);
  const mayHold = COMPARISONS[call.name];
  const mayHoldWithin = ([low, high]: readonly [Present, Present]): boolean => {
    const [least, greatest] = [convert(low), convert(high)] as Present[];
    return constants.some((constant) =>
      isMirrored
        ? mayHold(compare(constant, greatest), compare(constant, least))
        : mayHold(compare(least, constant), compare(greatest, constant)),
    );
  };
  // Where a bound cannot be cast or compared, the rows are read, and show what is wrong.
  return ({ ranges }) => ranges?.some((range) => orNull(mayHoldWithin)(range) ?? true) ?? true;
}

/** A column meets a parameter from the command line as a VARIANT. */
function comparisonOf(type: SqlType, settings: Settings): Comparator {
  if (type.kind !== 'variant') return comparatorFor(type, settings);
  const untyped = UntypedComparison.under(settings);
  return (left, right) => untyped.order(left as Variant, right as Variant);
}

/** What gives the expression's value from its column's, if that keeps their order. */
function monotonic(expr: Expr, settings: Settings): ((value: Present) => Value) | undefined {
  if (expr.kind === 'shared') return monotonic(expr.children[0], settings);
  if (expr.kind === 'column') return isUntyped(expr.type) ? undefined : (value) => value;
  const operand = callOf(expr, 'cast')?.children[0];
  if (operand?.kind !== 'column') return undefined;
  const [from, to] = [operand.type, expr.type];
  const isWrapped = sameType(to, VARIANT);
  // Where clocks go back, local times are not in the order of their instants.
  const keepsOrder = isDatetime(from)
    ? (isWrapped || isDatetime(to)) && (from.kind === 'date' || settings.timeZone === 'UTC')
    : isNumeric(from) && (isWrapped || isNumeric(to));
  return keepsOrder ? castKernel(from, to, settings) : undefined;
}
