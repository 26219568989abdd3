import { isDependent, withItems } from '../../tree/columns.js';
import {
  type Column,
  chain,
  columnsIn,
  conjunctsOf,
  type Expr,
  isVolatile,
  splitPath,
  substitute,
} from '../../tree/expression.js';
import { expressionsOf, type Join, join, outputOf, type Plan } from '../../tree/plan.js';
import { isKeyBetween } from '../equalities.js';

export type InnerJoin = Join & { readonly type: 'inner'; readonly condition: Expr };

export function isRegion(plan: Plan): plan is InnerJoin {
  return plan.kind === 'join' && plan.type === 'inner' && !isDependent(plan);
}

/** Inner joins that touch, seen as one join of many tables. They can be made in any order. */
export class Region {
  /** In the order of the query. */
  readonly tables: Plan[] = [];
  /** In the order in which the query tests them. */
  readonly terms: Expr[] = [];
  /** What the projections between the joins have named, by id. */
  private readonly renamed = new Map<number, Expr>();
  private readonly owners = new Map<Column, number>();

  constructor(private readonly root: InnerJoin) {
    this.open(root);
  }

  /** An expression over the root's columns, in terms of the tables'. */
  readonly translate = (expr: Expr): Expr => (this.renamed.size > 0 ? substitute(expr, this.renamed) : expr);

  /** The places in `tables` of those that it reads, in order. A column of an outer query gives -1. */
  tablesReadBy(expr: Expr): number[] {
    return [...new Set(columnsIn(expr).map((column) => this.owners.get(column) ?? -1))].sort((a, b) => a - b);
  }

  /** Whether some order of the joins can hash rows by the term. */
  isKey(term: Expr): boolean {
    const read = this.tablesReadBy(term);
    const columnsOf = (places: number[]): Set<Column> =>
      new Set(places.flatMap((place) => outputOf(this.tables[place])));
    return (
      read.length > 1 &&
      read.some((place) =>
        isKeyBetween(term, columnsOf([place]), columnsOf(read.filter((other) => other !== place))),
      )
    );
  }

  /** Joins these in place of the tables, in order, with each term at the first join that can test it. */
  joined(tables: readonly Plan[], terms: readonly Expr[]): Plan {
    const byTable = tables.map((): Expr[] => []);
    for (const term of terms) byTable[Math.max(1, ...this.tablesReadBy(term))].push(term);
    return tables.reduce((left, right, place) => join('inner', left, right, chain('and', byTable[place])));
  }

  /** A new join of the tables, with the root's columns. It is the root if nothing has changed. */
  asRoot(plan: Plan): Plan {
    if (isSame(plan, this.root)) return this.root;
    return withItems(
      plan,
      outputOf(this.root).map((column) => ({ column, expr: this.translate(column) })),
    );
  }

  private open(node: Plan): void {
    for (const child of node.children) {
      if (isInside(child)) this.open(child);
      else {
        for (const column of outputOf(child)) this.owners.set(column, this.tables.length);
        this.tables.push(child);
      }
    }
    if ('condition' in node)
      for (const term of conjunctsOf(node.condition)) this.terms.push(this.translate(term));
    if (node.kind !== 'project') return;
    for (const { column, expr } of node.items)
      if (column !== expr) this.renamed.set(column.id, this.translate(expr));
  }
}

function isInside(plan: Plan): boolean {
  if (plan.kind === 'project')
    return (
      plan.items.every(({ expr }) => splitPath(expr).base.kind === 'column') && isInside(plan.children[0])
    );
  const joins = plan.kind === 'filter' ? isInside(plan.children[0]) : isRegion(plan);
  return joins && !expressionsOf(plan).some(isVolatile);
}

function isSame(one: Plan, other: Plan): boolean {
  if (one === other) return true;
  if (one.kind !== other.kind || !('condition' in one && 'condition' in other)) return false;
  if (one.kind === 'join' && one.type !== (other as Join).type) return false;
  const [terms, others] = [conjunctsOf(one.condition), conjunctsOf(other.condition)];
  return (
    terms.length === others.length &&
    terms.every((term, index) => term === others[index]) &&
    one.children.every((child, index) => isSame(child, other.children[index]))
  );
}
