import { inputsOf, outerColumnsOf, substituteOuter } from '../../tree/columns.js';
import {
  caseWhen,
  chain,
  conjunctsOf,
  type Expr,
  isVolatile,
  literal,
  substitute,
  TRUE,
} from '../../tree/expression.js';
import {
  type Aggregate,
  expressionsOf,
  extend,
  filterBy,
  type Item,
  type Join,
  join,
  type Limit,
  mapExpressions,
  ONE_ROW,
  outputOf,
  type Plan,
  type Project,
  type Rows,
} from '../../tree/plan.js';
import { largerThan } from '../../tree/traverse.js';
import { BIGINT, BOOLEAN, INT } from '../../types/types.js';
import { identical } from '../equalities.js';
import { numberingRows } from '../row-numbers.js';
import { Lifted } from './lifted.js';
import type { OuterSide } from './outer-side.js';
import { liftRecursive, liftUnion, liftWith } from './tables.js';

/** An item of more nodes than this is computed where it stands, since each reader would get a copy. */
const MOST_PENDING_NODES = 64;

/** Lifts all that reads the outer row out of a plan, node by node. */
export function lift(plan: Plan, outer: OuterSide): Lifted {
  if (!outer.isReadIn(plan)) return new Lifted(outer, { plan });
  const below = (): Lifted => lift(plan.children[0] as Plan, outer);
  switch (plan.kind) {
    case 'rows':
      return liftRows(plan, outer);
    case 'filter':
      return below().restricted(conjunctsOf(plan.condition));
    case 'project':
      return liftProject(plan, below());
    case 'generate': {
      const input = below();
      const args = plan.args.map(input.expand);
      const { lifted, values } = input.knowing(outer.columnsReadBy(args));
      const local = args.map((arg) => substitute(arg, values));
      return lifted.with({ plan: { ...plan, args: local, children: [lifted.plan] } });
    }
    case 'sort':
      return below().having(inputsOf(plan)).sorted().with({ order: plan.keys });
    case 'limit':
      return liftLimit(plan, below(), outer);
    case 'distinct': {
      const { lifted, keys } = below().having(inputsOf(plan)).partitioned();
      const allKeys = [...new Set([...keys, ...inputsOf(plan)])];
      const first: Plan = { ...plan, keys: allKeys, children: [lifted.sorted().plan] };
      return lifted.with({ plan: first });
    }
    case 'window': {
      const { lifted, keys } = below().having(inputsOf(plan)).sorted().partitioned();
      const partitionBy = [...new Set([...keys, ...plan.partitionBy])];
      return lifted.with({ plan: { ...plan, partitionBy, children: [lifted.plan] } });
    }
    case 'aggregate':
      return liftAggregate(plan, below(), outer);
    case 'join':
      return liftJoin(plan, outer);
    case 'union':
      return liftUnion(plan, outer, lift);
    case 'with':
      return liftWith(plan, outer, lift);
    case 'recursive':
      return liftRecursive(plan, outer, lift);
    case 'scan':
    case 'reference':
      return new Lifted(outer, { plan });
  }
}

function pendingOf(items: readonly Item[]): Map<number, Expr> {
  return new Map(items.map(({ column, expr }) => [column.id, expr]));
}

/** The rows are only numbered, and a cell is chosen by its row's number. */
function liftRows({ columns, rows }: Rows, outer: OuterSide): Lifted {
  const { builder } = outer;
  const number = builder.column('row', INT);
  const numbers = rows.map((_, index) => literal(INT, index));
  const plan: Plan =
    rows.length === 1
      ? ONE_ROW
      : { kind: 'rows', columns: [number], rows: numbers.map((cell) => [cell]), children: [] };
  const items = columns.map((column, position): Item => {
    const branches = rows.flatMap((row, index) => [
      builder.call('=', [number, numbers[index]]),
      row[position],
    ]);
    const last = rows[rows.length - 1][position];
    return { column, expr: rows.length === 1 ? last : caseWhen(...branches.slice(0, -2), last) };
  });
  return deferring(items, new Lifted(outer, { plan }));
}

function liftProject({ items }: Project, input: Lifted): Lifted {
  return deferring(
    items.filter(({ column, expr }) => column !== expr),
    input,
  );
}

function deferring(items: readonly Item[], input: Lifted): Lifted {
  const expanded = items.map(({ column, expr }) => ({ column, expr: input.expand(expr) }));
  const atOnce = expanded.filter(({ expr }) => isVolatile(expr) || largerThan(MOST_PENDING_NODES, [expr]));
  return input.with({ pending: new Map([...input.pending, ...pendingOf(expanded)]) }).computing(atOnce);
}

function liftLimit({ count, offset }: Limit, input: Lifted, { builder }: OuterSide): Lifted {
  const { lifted, keys } = input.partitioned();
  const window = numberingRows(builder, lifted.plan, keys, lifted.order);
  const [{ column: number }] = window.calls;
  const compared = (operator: string, bound: number): Expr =>
    builder.call(operator, [number, literal(bound < 2 ** 31 ? INT : BIGINT, bound)]);
  const bounds = [
    ...(offset > 0 ? [compared('>', offset)] : []),
    ...(count < Infinity ? [compared('<=', offset + count)] : []),
  ];
  return lifted.with({ plan: filterBy(window, bounds) });
}

function liftAggregate(aggregate: Aggregate, input: Lifted, outer: OuterSide): Lifted {
  const { builder } = outer;
  const { lifted, keys } = input.having(inputsOf(aggregate)).sorted().partitioned();
  const grouped: Aggregate = {
    ...aggregate,
    keys: [...new Set([...aggregate.keys, ...keys])],
    children: [lifted.plan],
  };
  if (aggregate.keys.length > 0) return new Lifted(outer, { plan: grouped, ties: lifted.ties });

  // With no GROUP BY every outer row has one result, even of no rows. It becomes a part of that row.
  const found = builder.column('found', BOOLEAN);
  const results = aggregate.calls.map(({ column, aggregator }): Item => {
    const ofNoRows = literal(column.type, aggregator.finish(aggregator.init()));
    return {
      column: builder.copy(column),
      expr: ofNoRows.value === null ? column : caseWhen(found, column, ofNoRows),
    };
  });
  outer.widen(extend(grouped, [{ column: found, expr: TRUE }]), chain('and', lifted.ties), results);
  const pending = new Map(aggregate.calls.map(({ column }, index) => [column.id, results[index].column]));
  return new Lifted(outer, { plan: ONE_ROW, pending });
}

function liftJoin(node: Join, outer: OuterSide): Lifted {
  const [left, right] = node.children;
  if (node.type === 'right') return liftJoin(join('left', right, left, node.condition), outer);
  if (node.type === 'full') return liftFullJoin(left, right, node.condition, outer);
  const first = lift(left, outer);
  const read = outerColumnsOf(right);
  if (node.type === 'inner' && !outputOf(left).some((column) => read.has(column))) {
    const second = lift(right, outer);
    const both = first.with({
      plan: join('inner', first.plan, second.plan, TRUE),
      pending: new Map([...first.pending, ...second.pending]),
    });
    return both.restricted([...second.ties, ...conjunctsOf(node.condition)]);
  }

  // The right side reads the outer row through the left, so this is a dependent join, to be removed in its turn.
  const rightSide = substituteOuter(right, first.pending);
  const expanded = mapExpressions(node, first.expand) as Join;
  const { lifted, values } = first.knowing(
    outer.columnsReadBy([...expressionsOf(expanded), ...outerColumnsOf(rightSide)]),
  );
  const local = mapExpressions(expanded, (expr) => substitute(expr, values)) as Join;
  return lifted.with({ plan: { ...local, children: [lifted.plan, substituteOuter(rightSide, values)] } });
}

/** Either side may be missing from a row, so both carry the outer row's values. */
function liftFullJoin(left: Plan, right: Plan, condition: Expr, outer: OuterSide): Lifted {
  const { builder } = outer;
  const sides = [left, right].map((side) => lift(side, outer).having(outputOf(side)));
  const outers = outer.columnsReadBy([condition, ...sides.flatMap(({ ties }) => ties)]);
  const [first, second] = sides.map((side) => side.sealed(outers));
  const sameOuterRow = outers.map((_, index) =>
    identical(builder, first.columns[index], second.columns[index]),
  );
  const local = substitute(condition, new Map(outers.map(({ id }, index) => [id, first.columns[index]])));
  const ties = outers.map((column, index) => {
    const children = [first.columns[index], second.columns[index]];
    return identical(builder, { kind: 'coalesce', type: column.type, children }, column);
  });
  const plan = join('full', first.lifted.plan, second.lifted.plan, chain('and', [...sameOuterRow, local]));
  return new Lifted(outer, { plan, ties });
}
