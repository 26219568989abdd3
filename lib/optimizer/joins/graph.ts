import type { Builder } from '../../analyzer/builder.js';
import { type Column, callOf, chain, type Expr, isVolatile } from '../../tree/expression.js';
import { Fingerprints } from '../../tree/fingerprint.js';
import { filterBy, join, type Plan } from '../../tree/plan.js';
import { DisjointSets } from '../disjoint-sets.js';
import { columnsEquatedBy, equalColumns, equatedBy } from '../equalities.js';
import { canFail } from '../failures.js';
import { type Estimates, selectivityOf } from './estimates.js';
import type { Region } from './region.js';

/** A term, with the tables that it reads. */
interface Edge {
  readonly term: Expr;
  readonly tables: readonly Plan[];
  /** For an equality that a join can hash by: the tables that each side reads, and what each is known by. */
  readonly sides?: readonly { readonly tables: readonly Plan[]; readonly print: number }[] | undefined;
}

/**
 * Orders a region's joins. One table streams, and the others join it one at a time: of those that a key
 * connects with it, the one that should leave the fewest rows. So what is held is a table and never a
 * join's result, and a bad guess costs some time but no memory.
 */
export class JoinGraph {
  private readonly edges = new Map<Plan, Edge[]>();
  /** They wait for the last join, where they see no row that the query would not have shown them. */
  private readonly last: Expr[] = [];
  private readonly tested = new Set<Edge>();
  private readonly equated = new DisjointSets<Column>();
  /** The keys that are equal to each other, and the fewest rows that a table of each has. */
  private readonly keys = new DisjointSets<number>();
  private readonly rowsByKey = new Map<number, number>();
  private readonly prints = new Fingerprints();

  constructor(
    private readonly region: Region,
    private readonly tables: readonly Plan[],
    private readonly estimates: Estimates,
    builder: Builder,
  ) {
    for (const table of tables) this.edges.set(table, []);
    for (const term of [...region.terms, ...impliedEqualities(region.terms, builder)]) {
      const isKey = region.isKey(term);
      const read = this.tablesReadBy(term);
      if (isVolatile(term) || read.length === 0 || (canFail(term) && !isKey)) this.last.push(term);
      else {
        const edge = { term, tables: read, sides: isKey ? this.sidesOf(term) : undefined };
        for (const table of read) this.edges.get(table)?.push(edge);
      }
    }
  }

  ordered(streamedAmong: (tables: readonly Plan[]) => Plan): Plan {
    const waiting = new Set(this.tables);
    const joined = new Set<Plan>();
    let plan = this.connectedWith(streamedAmong([...waiting]), waiting, joined);
    // What no key reaches is joined on its own first, to keep the product small.
    while (waiting.size > 0) {
      const own = new Set<Plan>();
      const other = this.connectedWith(streamedAmong([...waiting]), waiting, own);
      for (const table of own) joined.add(table);
      plan = join(
        'inner',
        plan,
        other,
        chain(
          'and',
          [...own].flatMap((table) => this.take(table, joined)),
        ),
      );
      plan = this.extended(plan, waiting, joined);
    }
    return filterBy(plan, this.last);
  }

  private connectedWith(first: Plan, waiting: Set<Plan>, joined: Set<Plan>): Plan {
    waiting.delete(first);
    joined.add(first);
    return this.extended(filterBy(first, this.take(first, joined)), waiting, joined);
  }

  private extended(start: Plan, waiting: Set<Plan>, joined: Set<Plan>): Plan {
    for (let plan = start; ; ) {
      let [next, least]: [Plan | undefined, number] = [undefined, Infinity];
      for (const table of waiting) {
        const growth = this.growth(table, joined);
        if (growth < least) [next, least] = [table, growth];
      }
      if (!next) return plan;
      waiting.delete(next);
      joined.add(next);
      plan = join('inner', plan, next, chain('and', this.take(next, joined)));
    }
  }

  /** By how much joining a table should multiply the rows. It is infinite where that would be a product. */
  private growth(table: Plan, joined: ReadonlySet<Plan>): number {
    const { rows, unfiltered } = this.estimates.of(table);
    const keys = new Set<readonly number[]>();
    let share = 1;
    for (const { term, sides } of this.testable(table, joined)) {
      const isKey = sides?.some(({ tables }) => tables.length === 1 && tables[0] === table);
      if (sides && isKey) keys.add(this.keys.of(sides[0].print));
      else share *= selectivityOf(term);
    }
    if (keys.size === 0) return Infinity;
    // A key is taken to have as many values as the smallest of its tables has rows.
    const valuesOf = (key: readonly number[]): number =>
      Math.min(...key.map((print) => this.rowsByKey.get(print) as number));
    const values = [...keys].reduce((product, key) => product * valuesOf(key), 1);
    return (share * rows) / Math.min(values, unfiltered);
  }

  private testable(table: Plan, joined: ReadonlySet<Plan>): Edge[] {
    return (this.edges.get(table) as Edge[]).filter(
      (edge) => !this.tested.has(edge) && edge.tables.every((read) => read === table || joined.has(read)),
    );
  }

  /** The terms to test once a table is joined, less the equalities that follow from others. */
  private take(table: Plan, joined: ReadonlySet<Plan>): Expr[] {
    return this.testable(table, joined).flatMap((edge) => {
      this.tested.add(edge);
      const pair = columnsEquatedBy(edge.term);
      return !pair || this.equated.merge(...pair) ? [edge.term] : [];
    });
  }

  private tablesReadBy(expr: Expr): Plan[] {
    return this.region.tablesReadBy(expr).map((place) => this.tables[place]);
  }

  private sidesOf(term: Expr): Edge['sides'] {
    const sides = (equatedBy(term) as readonly Expr[]).map((side) => ({
      tables: this.tablesReadBy(side),
      print: this.prints.of(callOf(side, 'cast')?.children[0] ?? side),
    }));
    for (const { tables, print } of sides)
      this.rowsByKey.set(print, Math.max(...tables.map((table) => this.estimates.of(table).unfiltered)));
    this.keys.merge(sides[0].print, sides[1].print);
    return sides;
  }
}

/** `a = b AND b = c` connects the tables of `a` and `c` too. */
function impliedEqualities(terms: readonly Expr[], builder: Builder): Expr[] {
  return equalColumns(terms)
    .all()
    .filter((columns) => columns.length > 2)
    .flatMap((columns) =>
      columns.flatMap((one, index) =>
        columns.slice(index + 1).map((other) => builder.call('=', [one, other])),
      ),
    );
}
