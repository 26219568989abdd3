import type { Catalog, Table } from '../../analyzer/context.js';
import { callOf, type Expr } from '../../tree/expression.js';
import type { Plan } from '../../tree/plan.js';
import { termsOf } from '../../tree/traverse.js';

/** A guess at a plan's rows. Nothing is sampled: it comes of the tables' sizes and the shapes of the filters. */
export interface Estimate {
  readonly rows: number;
  /** As if no filter dropped any. */
  readonly unfiltered: number;
}

/** More than any file is taken to have. */
const ROWS_OF_UNKNOWN_SIZE = 1e12;
const BYTES_A_CELL = 8;
const BYTES_AN_OPEN_RECORD = 100;
const ROWS_A_GROUP = 10;
const ROUNDS_OF_A_RECURSION = 10;
const SHARE_OF_ONE_VALUE = 0.1;
const SHARE_OF_OTHER_TESTS = 0.4;

export class Estimates {
  private readonly known = new Map<Plan, Estimate>();
  private readonly kept = new Map<number, Plan>();

  constructor(private readonly catalog: Pick<Catalog, 'input' | 'tables'>) {}

  /** Says what the references of this id read. */
  keep(id: number, definition: Plan): void {
    this.kept.set(id, definition);
  }

  of(plan: Plan): Estimate {
    const estimate = this.known.get(plan) ?? this.guess(plan);
    this.known.set(plan, estimate);
    return estimate;
  }

  private guess(plan: Plan): Estimate {
    const sides = plan.children.map((child) => this.of(child));
    const [first, second] = sides;
    switch (plan.kind) {
      case 'scan':
        return exactly(
          rowsIn(
            plan.table === undefined ? this.catalog.input : (this.catalog.tables.get(plan.table) as Table),
          ),
        );
      case 'rows':
        return exactly(plan.rows.length);
      case 'reference':
        return this.of(this.kept.get(plan.id) as Plan);
      case 'filter':
        return { ...first, rows: first.rows * selectivityOf(plan.condition) };
      case 'aggregate':
        return plan.keys.length === 0 ? exactly(1) : scaled(first, 1 / ROWS_A_GROUP);
      case 'distinct':
        return scaled(first, 1 / ROWS_A_GROUP);
      case 'limit':
        return plan.count < first.unfiltered ? exactly(plan.count) : first;
      case 'union':
        return sides.reduce((sum, side) => ({
          rows: sum.rows + side.rows,
          unfiltered: sum.unfiltered + side.unfiltered,
        }));
      case 'recursive':
        return scaled(first, ROUNDS_OF_A_RECURSION);
      case 'with':
        return second;
      case 'join': {
        if (plan.type === 'mark' || plan.type === 'single' || plan.type === 'first') return first;
        // Each row of the larger side is taken to name one row of the smaller.
        const [larger, smaller] = first.unfiltered >= second.unfiltered ? sides : [second, first];
        return plan.type === 'inner'
          ? { ...larger, rows: (larger.rows * smaller.rows) / smaller.unfiltered }
          : larger;
      }
      default:
        return first;
    }
  }
}

function rowsIn({ size, open, fields }: Table): number {
  if (size === undefined) return ROWS_OF_UNKNOWN_SIZE;
  return size / (open ? BYTES_AN_OPEN_RECORD : BYTES_A_CELL * Math.max(1, fields.length));
}

function exactly(rows: number): Estimate {
  return { rows: Math.max(1, rows), unfiltered: Math.max(1, rows) };
}

function scaled({ rows, unfiltered }: Estimate, factor: number): Estimate {
  return { rows: rows * factor, unfiltered: Math.max(1, unfiltered * factor) };
}

/** The share of rows that a condition is taken to pass. */
export function selectivityOf(condition: Expr): number {
  if (condition.kind === 'and' || condition.kind === 'or') {
    const shares = termsOf<Expr>(condition.kind, condition).map(selectivityOf);
    return condition.kind === 'and'
      ? shares.reduce((all, share) => all * share)
      : 1 - shares.reduce((none, share) => none * (1 - share), 1);
  }
  if (condition.kind === 'literal') return Number(condition.value === true);
  if (callOf(condition, '=', 'equal_null', 'isnull')) return SHARE_OF_ONE_VALUE;
  if (callOf(condition, '<>', 'isnotnull')) return 1 - SHARE_OF_ONE_VALUE;
  const list = callOf(condition, 'in');
  if (list) return 1 - (1 - SHARE_OF_ONE_VALUE) ** (list.children.length + list.prepared.length - 1);
  const negated = callOf(condition, 'not')?.children[0];
  return negated ? 1 - selectivityOf(negated) : SHARE_OF_OTHER_TESTS;
}
