import { checkTime } from '../errors/time-limit.js';
import type { Call, Expr, Lambda } from '../tree/expression.js';
import type { Callback } from '../tree/kernels.js';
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

function build(expr: Expr, around: Surroundings): Evaluator {
  const children = (): Evaluator[] => expr.children.map((child) => build(child, around));
  switch (expr.kind) {
    case 'literal':
      return () => expr.value;
    case 'column': {
      const place = locate(around.layout, expr);
      return typeof place === 'number' ? (row) => row[place] : place;
    }
    case 'variable': {
      const cell = around.variables.get(expr.name) as { value: Value };
      return () => cell.value;
    }
    case 'call':
      return callClosure(expr, around);
    case 'and':
    case 'or':
      return logicalClosure(expr.kind === 'or', children());
    case 'case':
      return caseClosure(children());
    case 'coalesce':
      return coalesceClosure(children());
    case 'let': {
      const cell: { value: Value } = { value: null };
      const value = build(expr.children[0], around);
      const body = build(expr.children[1], {
        ...around,
        variables: new Map(around.variables).set(expr.name, cell),
      });
      return (row) => {
        cell.value = value(row);
        return body(row);
      };
    }
    case 'shared': {
      const cell = around.shared.get(expr.name) ?? { value: undefined };
      around.shared.set(expr.name, cell);
      const [compute] = children();
      return (row) => {
        if (cell.value === undefined) cell.value = compute(row);
        return cell.value;
      };
    }
    default:
      throw new Error(`A ${expr.kind} node has no value of its own.`);
  }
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

function callClosure(call: Call, around: Surroundings): Evaluator {
  const kernel = call.start();
  const operands = call.children.map((child) =>
    child.kind === 'lambda' ? lambdaClosure(child, around) : build(child, around),
  );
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
