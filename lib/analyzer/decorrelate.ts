import { queryError, type SqlxError } from '../errors/error.js';
import { type Column, callOf, chain, columnsIn, type Expr } from '../tree/expression.js';
import {
  type Aggregate,
  expressionsOf,
  extend,
  filter,
  type Item,
  outputOf,
  type Plan,
  passing,
  project,
} from '../tree/plan.js';
import { allNodes, termsOf } from '../tree/traverse.js';
import type { Builder } from './builder.js';

/** A subquery's plan that reads no outer row, and the terms that tie its rows to one. */
export interface Decorrelated {
  readonly plan: Plan;
  readonly ties: readonly Expr[];
}

/** Lifts out of a subquery the filters that read the outer row, so that it can be run once and joined. */
export class Decorrelator {
  constructor(
    private readonly builder: Builder,
    private readonly outerIds: ReadonlySet<number>,
  ) {}

  readsOuter(expr: Expr): boolean {
    return columnsIn(expr).some(({ id }) => this.outerIds.has(id));
  }

  isCorrelated(plan: Plan): boolean {
    return allNodes(plan).some((node) => expressionsOf(node).some((expr) => this.readsOuter(expr)));
  }

  lift(plan: Plan): Decorrelated {
    if (!this.isCorrelated(plan)) return { plan, ties: [] };
    if (plan.kind !== 'filter' && expressionsOf(plan).some((expr) => this.readsOuter(expr)))
      throw unsupported('outside its WHERE');
    if (plan.children.length === 0 || plan.children.slice(1).some((side) => this.isCorrelated(side)))
      throw unsupported('in a join or union');
    const below = this.lift(plan.children[0] as Plan);
    switch (plan.kind) {
      case 'filter': {
        const terms = termsOf('and', plan.condition);
        const own = terms.filter((term) => !this.readsOuter(term));
        return {
          plan: filter(below.plan, chain('and', own)),
          ties: [...below.ties, ...terms.filter((term) => !own.includes(term))],
        };
      }
      case 'project': {
        const needed = outputOf(below.plan).filter(
          (column) => this.isTied(column, below) && !outputOf(plan).includes(column),
        );
        return { ...below, plan: project(below.plan, [...plan.items, ...passing(needed)]) };
      }
      case 'aggregate':
        return this.groupByTies(plan, below);
      case 'sort':
      case 'generate':
        return { ...below, plan: { ...plan, children: [below.plan] } };
      case 'join':
        return { ...below, plan: { ...plan, children: [below.plan, plan.children[1]] } };
      case 'distinct': {
        const keys = outputOf(plan);
        return this.groupByTies(
          { kind: 'aggregate', keys, calls: [], watermark: undefined, children: plan.children },
          below,
        );
      }
      default:
        throw unsupported(`below its ${plan.kind.toUpperCase()}`);
    }
  }

  private isTied(column: Column, { ties }: Decorrelated): boolean {
    return ties.some((tie) => columnsIn(tie).some(({ id }) => id === column.id));
  }

  /** An aggregate for each outer row is one group for each value that an outer row can equal. */
  private groupByTies(aggregate: Aggregate, below: Decorrelated): Decorrelated {
    const keys: Item[] = [];
    const isOuter = (expr: Expr): boolean => columnsIn(expr).every(({ id }) => this.outerIds.has(id));
    const ties = below.ties.map((tie) => {
      if (isOuter(tie)) return tie;
      const equality = callOf(tie, '=', 'equal_null');
      const inner = equality?.children.find((side) => !this.readsOuter(side));
      if (!equality || !inner || !equality.children.some(isOuter))
        throw unsupported('by anything but equality, where it aggregates');
      const column = this.builder.column('key', inner.type);
      keys.push({ column, expr: inner });
      return { ...equality, children: equality.children.map((side) => (side === inner ? column : side)) };
    });
    const grouped = [...aggregate.keys, ...keys.map(({ column }) => column)];
    return { plan: { ...aggregate, keys: grouped, children: [extend(below.plan, keys)] }, ties };
  }
}

export function unsupported(where: string): SqlxError {
  return queryError(
    'UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY',
    `A subquery cannot refer to the outer query ${where}.`,
    {
      hint: 'Write it as a join, or as a window function.',
    },
  );
}
