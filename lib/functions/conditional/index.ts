import type { Span } from '../../errors/span.js';
import type { Syntax } from '../../tree/syntax.js';
import { findNodes } from '../../tree/traverse.js';
import { castsImplicitly } from '../../types/coercion.js';
import { DOUBLE, FLOAT, INT } from '../../types/types.js';
import { castKernel } from '../../values/cast/index.js';
import type { Present, Value } from '../../values/value.js';
import {
  type CallSite,
  type Definition,
  type Described,
  fixed,
  generic,
  type MacroDefinition,
  mismatch,
  scalar,
} from '../definition.js';
import { ANY, exactly, LAMBDA, NUMERIC, nullable } from '../parameters.js';
import { equalityFor, requireComparisonType } from '../predicate/equality.js';

function macro(
  described: Described,
  expand: MacroDefinition['expand'],
  most = described.parameters.length,
): MacroDefinition {
  return { kind: 'macro', ...described, arity: [described.parameters.length, most], expand };
}

const coalesce = (children: readonly Syntax[], span: Span): Syntax => ({ kind: 'coalesce', children, span });
const choice = (children: readonly Syntax[], span: Span): Syntax => ({
  kind: 'case',
  hasOperand: false,
  children,
  span,
});
const call = (name: string, children: readonly Syntax[], span: Span): Syntax => ({
  kind: 'call',
  name,
  children,
  span,
});
const zero = (span: Span): Syntax => ({ kind: 'literal', type: INT, value: 0, children: [], span });

/** Compares in the operands' common type, but gives back the first in its own. */
function nullIfEqual(site: CallSite): (value: Present, other: Value) => Value {
  const type = requireComparisonType(site);
  const [left, right] = site.types.map(
    (given) => castKernel(given, type, site.settings) as (value: Present) => Present,
  );
  const equal = equalityFor(type, site.settings);
  return (value, other) => (other !== null && equal(left(value), right(other)) ? null : value);
}

/** The fallback is a lambda of no parameters, so that it is computed only for a NaN. */
const unlessNaN = generic([{ ...NUMERIC, fromVariant: DOUBLE }, LAMBDA], 'FLOAT or DOUBLE', (site) => {
  const types = [site.types[0], site.lambda(1, [])];
  if (!castsImplicitly(types[1], DOUBLE)) throw mismatch({ name: 'nanvl', types }, 'two numbers');
  const returns = types.every(({ kind }) => kind === 'float') ? FLOAT : DOUBLE;
  return {
    returns,
    casts: [returns, returns],
    kernel: (number, fallback) => (Number.isNaN(number) ? fallback() : number),
  };
});

const eagerUnlessNaN = (number: number, fallback: number | null): number | null =>
  Number.isNaN(number) ? fallback : number;

/** No lambda can hold a subquery, which is computed ahead of its row in any case. */
function deferred(fallback: Syntax, span: Span): Syntax {
  const subqueries = findNodes([fallback], (node): node is Syntax => node.kind === 'subquery');
  return subqueries.length > 0 ? fallback : { kind: 'lambda', parameters: [], children: [fallback], span };
}

const NANVL: Described = {
  name: 'nanvl',
  parameters: ['number', 'fallback'],
  summary: 'The number, or the fallback where it is NaN. Only then is the fallback computed.',
  examples: [["nanvl(double('NaN'), 0), nanvl(2, 1 / 0), nanvl(3, (SELECT 1))", '0, 2, 3']],
};

export const conditionalFunctions: readonly Definition[] = [
  macro(
    {
      name: 'coalesce',
      parameters: ['value'],
      summary: 'The first value that is not NULL. Those after it are not computed.',
      examples: [['coalesce(NULL, 2, 1 / 0)', '2']],
    },
    coalesce,
    Infinity,
  ),
  macro(
    {
      name: 'nvl',
      aliases: ['ifnull'],
      parameters: ['value', 'fallback'],
      summary: 'The value, or the fallback where it is NULL.',
      examples: [["nvl(NULL, 'none')", '"none"']],
    },
    coalesce,
  ),
  macro(
    {
      name: 'if',
      parameters: ['condition', 'then', 'otherwise'],
      summary: 'One of two values. A NULL condition counts as false.',
      examples: [["if(1 < 2, 'yes', 'no')", '"yes"']],
    },
    choice,
  ),
  macro(
    {
      name: 'nvl2',
      parameters: ['value', 'then', 'otherwise'],
      summary: 'The second argument where the first is not NULL, and else the third.',
      examples: [["nvl2(NULL, 'set', 'unset')", '"unset"']],
    },
    ([value, ...branches], span) => choice([call('isnotnull', [value], span), ...branches], span),
  ),
  macro(
    {
      name: 'zeroifnull',
      parameters: ['value'],
      summary: 'The value, or 0 where it is NULL.',
      examples: [['zeroifnull(NULL)', '0']],
    },
    ([value], span) => coalesce([value, zero(span)], span),
  ),
  macro(
    {
      name: 'nullifzero',
      parameters: ['value'],
      summary: 'The value, or NULL where it is 0.',
      examples: [['nullifzero(0)', 'null']],
    },
    ([value], span) => call('nullif', [value, zero(span)], span),
  ),
  scalar({
    name: 'nullif',
    parameters: ['value', 'other'],
    summary: 'The value, or NULL where it equals the other.',
    examples: [["nullif('n/a', 'n/a')", 'null']],
    signatures: [
      generic([ANY, nullable(ANY)], 'the type of value', (site) => ({
        returns: site.types[0],
        kernel: nullIfEqual(site),
      })),
    ],
  }),
  macro(NANVL, ([number, fallback], span) => call('nanvl lazily', [number, deferred(fallback, span)], span)),
  scalar({
    ...NANVL,
    name: 'nanvl lazily',
    signatures: [
      unlessNaN,
      fixed([DOUBLE, nullable(DOUBLE)], DOUBLE, eagerUnlessNaN),
      fixed([exactly(FLOAT), nullable(exactly(FLOAT))], FLOAT, eagerUnlessNaN),
    ],
  }),
];
