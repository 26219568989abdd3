import { type Backend, evaluatorFor, projectorFor } from '../evaluate/index.js';
import { type Evaluator, type Layout, layoutOf } from '../evaluate/layout.js';
import { caseWhen, chain, type Expr, FALSE, TRUE } from '../tree/expression.js';
import { type Generate, outputOf } from '../tree/plan.js';
import { termsOf } from '../tree/traverse.js';
import type { Value } from '../values/value.js';
import type { Emit, Row } from './operator.js';

/** As in Spark, a filter stops at its first term that is not true, so an earlier term guards a later one. */
export function conditionFor(condition: Expr, layout: Layout, backend: Backend): Evaluator {
  const terms = termsOf('and', condition);
  const guarded = terms.map((term, index) => (index < terms.length - 1 ? caseWhen(term, TRUE, FALSE) : term));
  return evaluatorFor(chain('and', guarded), layout, backend);
}

export function filtering(test: Evaluator, emit: Emit): Emit {
  return (row) => {
    if (test(row) === true) emit(row);
  };
}

export function projecting(compute: (row: Row) => Row, emit: Emit): Emit {
  return (row) => emit(compute(row));
}

export function generating(
  { args, kernel, outer, columns, children }: Generate,
  backend: Backend,
  emit: Emit,
): Emit {
  const inputs = outputOf(children[0]);
  const computeArgs = projectorFor(args, layoutOf(inputs), backend);
  const nulls = [columns.map(() => null)];
  const joined: Value[] = [...inputs, ...columns].map(() => null);
  return (row) => {
    const generated = kernel(...computeArgs(row));
    place(row, joined, 0);
    for (const values of generated.length === 0 && outer ? nulls : generated)
      emit(place(values, joined, inputs.length));
  };
}

export function place(values: Row, into: Value[], start: number): Row {
  for (let index = 0; index < values.length; index++) into[start + index] = values[index];
  return into;
}

/** Holds back the rows that one record fans out to until all are computed: a record counts whole or not at all. */
export function allOrNothing(connect: (emit: Emit) => Emit, emit: Emit): Emit {
  const pending: Row[] = [];
  const push = connect((row) => pending.push([...row]));
  return (row) => {
    pending.length = 0;
    push(row);
    for (const ready of pending) emit(ready);
  };
}
