import { checkTime } from '../errors/time-limit.js';
import type { Call, Expr, Lambda, Let, Shared } from '../tree/expression.js';
import type { Callback, Kernel } from '../tree/kernels.js';
import type { Value } from '../values/value.js';
import { blame, type Evaluator, type Layout, locate } from './layout.js';

interface Surroundings {
  readonly layout: Layout;
  /** Where each variable in scope keeps its current value. */
  readonly variables: ReadonlyMap<string, { value: Value }>;
  /** Where each shared expression keeps its value, once the current row has needed it. */
  readonly shared: Map<string, { value: Value | undefined }>;
}

/** The plain evaluator: one closure for each node. Generated code must give what this gives. */
export function closureFor(expr: Expr, layout: Layout): Evaluator {
  const shared: Surroundings['shared'] = new Map();
  const evaluate = build(expr, { layout, variables: new Map(), shared });
  if (shared.size === 0) return evaluate;
  return (row) => {
    for (const cell of shared.values()) cell.value = undefined;
    return evaluate(row);
  };
}

/** It makes no closure itself: each would keep all its variables, and a query can have a million nodes. */
function build(expr: Expr, around: Surroundings): Evaluator {
  switch (expr.kind) {
    case 'literal':
      return valueClosure(expr);
    case 'column': {
      const place = locate(around.layout, expr);
      return typeof place === 'number' ? slotClosure(place) : place;
    }
    case 'variable':
      return valueClosure(around.variables.get(expr.name) as { value: Value });
    case 'call':
      return callClosure(expr, around);
    case 'and':
    case 'or':
      return logicalClosure(expr.kind === 'or', operandsOf(expr, around));
    case 'case':
      return caseClosure(operandsOf(expr, around));
    case 'coalesce':
      return coalesceClosure(operandsOf(expr, around));
    case 'let':
      return letClosure(expr, around);
    case 'shared':
      return sharedClosure(expr, around);
    default:
      throw new Error(`A ${expr.kind} node has no value of its own.`);
  }
}

function operandsOf({ children }: Expr, around: Surroundings): Evaluator[] {
  return children.map((child) => build(child, around));
}

function valueClosure(holder: { readonly value: Value }): Evaluator {
  return () => holder.value;
}

const SLOT_CLOSURES: Evaluator[] = [];

function slotClosure(place: number): Evaluator {
  SLOT_CLOSURES[place] ??= (row) => row[place];
  return SLOT_CLOSURES[place];
}

function letClosure({ name, children }: Let, around: Surroundings): Evaluator {
  const cell: { value: Value } = { value: null };
  const value = build(children[0], around);
  const body = build(children[1], { ...around, variables: new Map(around.variables).set(name, cell) });
  return (row) => {
    cell.value = value(row);
    return body(row);
  };
}

function sharedClosure({ name, children }: Shared, around: Surroundings): Evaluator {
  const cell = around.shared.get(name) ?? { value: undefined };
  around.shared.set(name, cell);
  const compute = build(children[0], around);
  return (row) => {
    if (cell.value === undefined) cell.value = compute(row);
    return cell.value;
  };
}

/** Three-valued: the `decisive` value wins over NULL, and NULL over the other. */
function logicalClosure(decisive: boolean, [left, right]: Evaluator[]): Evaluator {
  return (row) => {
    const first = left(row);
    if (first === decisive) return decisive;
    const second = right(row);
    return second === decisive || first !== null ? second : null;
  };
}

function caseClosure(branches: Evaluator[]): Evaluator {
  const last = branches.length - 1;
  return (row) => {
    for (let when = 0; when < last; when += 2)
      if (branches[when](row) === true) return branches[when + 1](row);
    return branches[last](row);
  };
}

function coalesceClosure(choices: Evaluator[]): Evaluator {
  return (row) => {
    for (const choice of choices) {
      const value = choice(row);
      if (value !== null) return value;
    }
    return null;
  };
}

type Operand = (row: readonly Value[]) => Value | Callback;

function callClosure(call: Call, around: Surroundings): Evaluator {
  const kernel = call.start();
  const operands = call.children.map((child) =>
    child.kind === 'lambda' ? lambdaClosure(child, around) : build(child, around),
  );
  return operands.length === 2
    ? binaryClosure(call, kernel, operands)
    : generalClosure(call, kernel, operands);
}

/** Most calls are operators, and need no lists. */
function binaryClosure(call: Call, kernel: Kernel, [left, right]: Operand[]): Evaluator {
  return (row) => {
    const first = left(row);
    if (first === null && call.strict[0]) return null;
    const second = right(row);
    if (second === null && call.strict[1]) return null;
    try {
      const result = kernel(first, second);
      checkTime();
      return result;
    } catch (error) {
      throw blame(error, call);
    }
  };
}

function generalClosure(call: Call, kernel: Kernel, operands: Operand[]): Evaluator {
  const args: (Value | Callback)[] = operands.map(() => null);
  return (row) => {
    for (let index = 0; index < operands.length; index++) {
      args[index] = operands[index](row);
      if (args[index] === null && call.strict[index]) return null;
    }
    try {
      const result = kernel(...args);
      checkTime();
      return result;
    } catch (error) {
      throw blame(error, call);
    }
  };
}

function lambdaClosure(lambda: Lambda, around: Surroundings): (row: readonly Value[]) => Callback {
  const own = lambda.parameters.map((name): [string, { value: Value }] => [name, { value: null }]);
  const body = build(lambda.children[0], { ...around, variables: new Map([...around.variables, ...own]) });
  return (row) =>
    (...values) => {
      checkTime();
      for (const [index, [, cell]] of own.entries()) cell.value = values[index];
      return body(row);
    };
}
