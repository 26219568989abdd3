import { queryError } from '../errors/error.js';
import type { Column, Deferred, Expr } from '../tree/expression.js';
import { Fingerprints } from '../tree/fingerprint.js';
import { extend, type Item, outputOf, type Plan } from '../tree/plan.js';
import { findNodes, mapChildren } from '../tree/traverse.js';
import type { Builder } from './builder.js';

/**
 * A plan being built, with the expressions that are still to be computed above it. Each step moves
 * some of their parts into the plan, and leaves columns in their place.
 */
export class Stage {
  private readonly latest = new Map<Expr, Expr>();

  constructor(
    public plan: Plan,
    readonly builder: Builder,
    exprs: readonly Expr[],
  ) {
    for (const expr of exprs) this.latest.set(expr, expr);
  }

  /** What has become of one of the expressions. */
  current(original: Expr): Expr {
    return this.latest.get(original) ?? original;
  }

  get exprs(): Expr[] {
    return [...this.latest.values()];
  }

  /** Replaces the outermost parts for which `replace` gives something. What was shared stays shared. */
  rewrite(replace: (node: Expr) => Expr | undefined): void {
    const done = new Map<Expr, Expr>();
    const visit = (node: Expr): Expr => {
      const result = done.get(node) ?? replace(node) ?? mapChildren(node, visit);
      done.set(node, result);
      return result;
    };
    this.replaceEach(visit);
  }

  replaceEach(replace: (expr: Expr) => Expr): void {
    for (const [original, expr] of this.latest) this.latest.set(original, replace(expr));
  }

  /** Runs `build`, and adds to the plan a column for each expression that it asks for. */
  withColumns<Result>(build: (columnFor: (expr: Expr) => Column) => Result): Result {
    const prints = new Fingerprints();
    const items = new Map<number, Item>();
    const own = new Set(outputOf(this.plan));
    const result = build((expr) => {
      if (expr.kind === 'column' && own.has(expr)) return expr;
      const item = items.get(prints.of(expr)) ?? {
        column: this.builder.column(nameFor(expr), expr.type),
        expr,
      };
      items.set(prints.of(expr), item);
      return item.column;
    });
    this.plan = extend(this.plan, [...items.values()]);
    return result;
  }
}

function nameFor(expr: Expr): string {
  if (expr.kind !== 'call') return expr.kind === 'column' ? expr.name : expr.kind;
  if (expr.name === 'cast') return nameFor(expr.children[0]);
  return expr.name === '.' ? (expr.prepared[0].value as string) : expr.name;
}

export function deferredIn<Work extends Deferred>(exprs: readonly Expr[], role: Work['role']): Work[] {
  return findNodes(exprs, (node): node is Work => node.kind === 'deferred' && node.role === role);
}

const MISPLACED = {
  aggregate: ['INVALID_WHERE_CONDITION', 'An aggregate', 'Filter groups with HAVING.'],
  window: ['WINDOW_FUNCTION_NOT_ALLOWED_IN_CLAUSE', 'A window function', 'Filter on it with QUALIFY.'],
  subquery: ['UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY', 'A subquery', undefined],
} as const;

/** Refuses aggregates, window functions or subqueries where they cannot be computed. */
export function forbid(
  exprs: readonly Expr[],
  roles: readonly Deferred['role'][],
  place: string,
  code?: string,
): void {
  for (const role of roles) {
    const [found] = deferredIn(exprs, role);
    if (!found) continue;
    const [usualCode, what] = MISPLACED[role];
    const details = { span: found.span, hint: hintFor(found, place) };
    throw queryError(code ?? usualCode, `${what} cannot be used in ${place}.`, details);
  }
}

function hintFor(work: Deferred, place: string): string | undefined {
  if (place !== 'WHERE')
    return work.role === 'subquery' ? undefined : 'Compute it in a subquery, and use its alias outside.';
  const isQuantifier = 'label' in work && (work.label === 'any' || work.label === 'some');
  return isQuantifier ? 'For x = ANY(array), write array_contains(array, x).' : MISPLACED[work.role][2];
}
