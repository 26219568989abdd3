import type { Builder } from '../../analyzer/builder.js';
import { isDependent, mapAllExpressions, withColumns } from '../../tree/columns.js';
import {
  type Column,
  caseWhen,
  chain,
  conjunctsOf,
  type Expr,
  FALSE,
  literal,
  splitPath,
  TRUE,
} from '../../tree/expression.js';
import { Fingerprints } from '../../tree/fingerprint.js';
import {
  extend,
  filterBy,
  type Item,
  isOneRow,
  type Join,
  join,
  mapExpressions,
  outputOf,
  type Plan,
} from '../../tree/plan.js';
import { mapChildren, replaceDown } from '../../tree/traverse.js';
import { BOOLEAN } from '../../types/types.js';
import type { Rule } from '../rule.js';
import { generatedInPlace } from './generators.js';
import { lift } from './lift.js';
import type { Lifted } from './lifted.js';
import { OuterSide } from './outer-side.js';

/**
 * Removes each dependent join, after Neumann and Kemper, "Unnesting Arbitrary Queries". What reads the
 * outer row is lifted out of the right side, into the join. Where a node cannot do without the outer
 * row, it runs once for all of them, on their domain: the different values that it reads.
 *
 * The outermost join goes first, so each subquery is lifted once, and from just one outer row.
 */
export const decorrelate: Rule = {
  name: 'decorrelate',
  apply(plan, builder) {
    const visit = (node: Plan): Plan =>
      node.kind === 'join' && isDependent(node)
        ? visit(withColumns(unnest(node, builder), outputOf(node)))
        : mapChildren(node, visit);
    return visit(plan);
  },
};

function unnest(node: Join, builder: Builder): Plan {
  const inPlace = generatedInPlace(node);
  if (inPlace) return inPlace;
  const [left, right] = withFieldsAsColumns(node, builder);
  const outer = new OuterSide(left, builder);
  const lifted = lift(right, outer);
  const inner = node.type === 'mark' ? lifted : lifted.sorted();
  return outer.withTables(rejoined(node, outer.plan, inner, builder));
}

/** A domain should hold the fields that a subquery reads of a record, and not the whole record. */
function withFieldsAsColumns({ children: [left, right] }: Join, builder: Builder): [Plan, Plan] {
  const outers = new Set(outputOf(left));
  const prints = new Fingerprints();
  const fields = new Map<number, Item>();
  const asColumn = (expr: Expr): Column | undefined => {
    const { base, path } = splitPath(expr);
    if (path.length === 0 || base.kind !== 'column' || !outers.has(base)) return undefined;
    const field = fields.get(prints.of(expr)) ?? { column: builder.column(path.join('.'), expr.type), expr };
    fields.set(prints.of(expr), field);
    return field.column;
  };
  const reader = mapAllExpressions(right, (expr) => replaceDown(expr, asColumn));
  return [extend(left, [...fields.values()]), reader];
}

/** The join, with what was lifted out of its right side. */
function rejoined(node: Join, left: Plan, right: Lifted, builder: Builder): Plan {
  const tied = mapExpressions(node, (condition) =>
    chain('and', [...right.ties, ...conjunctsOf(right.expand(condition))]),
  ) as Join;
  const alone = isOneRow(right.plan);
  if (tied.type === 'mark') {
    if (!alone) return { ...tied, children: [left, right.plan] };
    return extend(
      left,
      tied.marks.map(({ column, expr }) => ({ column, expr: caseWhen(expr, TRUE, FALSE) })),
    );
  }

  const { type, condition } = tied;
  const terms = conjunctsOf(condition);
  const pending = outputOf(node.children[1])
    .map((column) => ({ column, expr: right.expand(column) }))
    .filter(({ column, expr }) => column !== expr);
  if (type === 'inner')
    return extend(alone ? filterBy(left, terms) : join(type, left, right.plan, condition), pending);

  // What is computed after the join must still be NULL for a row with no match.
  const found = builder.column('found', BOOLEAN);
  const joined = alone
    ? extend(left, [{ column: found, expr: condition }])
    : join(type, left, extend(right.plan, [{ column: found, expr: TRUE }]), condition);
  const own = new Set<Expr>(outputOf(right.plan));
  const ifFound = (expr: Expr): Expr =>
    own.has(splitPath(expr).base) || (alone && terms.length === 0)
      ? expr
      : caseWhen(found, expr, literal(expr.type, null));
  return extend(
    joined,
    pending.map(({ column, expr }) => ({ column, expr: ifFound(expr) })),
  );
}
