import { isRowError } from '../errors/error.js';
import { type Expr, isConstant } from '../tree/expression.js';
import { largerThan } from '../tree/traverse.js';
import type { Value } from '../values/value.js';
import { closureFor } from './closures.js';
import type { Backend } from './compile.js';
import { generateEvaluator, generateProjector } from './generate.js';
import type { Evaluator, Layout } from './layout.js';

export type { Backend };

/** V8 optimises no function past 60 KB of bytecode, and beyond that closures are the faster. */
const NODE_BUDGET = 1000;

export function evaluatorFor(expr: Expr, layout: Layout, backend: Backend): Evaluator {
  return (isGenerated([expr], backend) && generateEvaluator(expr, layout)) || closureFor(expr, layout);
}

/** Gives a function that computes the expressions into `values`, from `start` on, and returns that array. */
export function projectorFor(
  exprs: readonly Expr[],
  layout: Layout,
  backend: Backend,
  values: Value[] = exprs.map(() => null),
  start = 0,
): (row: readonly Value[]) => Value[] {
  const whole = isGenerated(exprs, backend) && generateProjector(exprs, layout, values, start);
  if (whole) return whole;
  const evaluators = exprs.map((expr) => evaluatorFor(expr, layout, backend));
  return (row) => {
    for (let index = 0; index < evaluators.length; index++) values[start + index] = evaluators[index](row);
    return values;
  };
}

function isGenerated(exprs: readonly Expr[], backend: Backend): boolean {
  return backend === 'generated' && !largerThan(NODE_BUDGET, exprs);
}

/** The value of an expression that reads no row. It may throw a row error. */
export function evaluateOnce(expr: Expr): Value {
  return expr.kind === 'literal' ? expr.value : closureFor(expr, new Map())([]);
}

/** The expression's value, unless it varies by row or fails: a failure must wait until a row reaches it. */
export function constantValue(expr: Expr): Value | undefined {
  if (expr.kind === 'lambda' || !isConstant(expr)) return undefined;
  try {
    return evaluateOnce(expr);
  } catch (error) {
    if (isRowError(error)) return undefined;
    throw error;
  }
}
