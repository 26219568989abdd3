import { queryError } from '../errors/error.js';
import { chain, conjunctsOf, type Expr, readsAny, TRUE } from '../tree/expression.js';
import { filter, filterBy, join, outputOf, type Plan } from '../tree/plan.js';
import { BOOLEAN } from '../types/types.js';
import type { Builder } from './builder.js';
import { Stage } from './stage.js';
import { hasSubquery, markJoin, planSubqueries } from './subquery.js';

type WrittenType = 'inner' | 'left' | 'right' | 'full' | 'semi' | 'anti';

/** A join whose condition may hold subqueries. Its output has the columns of its sides, and perhaps more. */
export function planJoin(type: WrittenType, left: Plan, right: Plan, on: Expr, builder: Builder): Plan {
  if (!hasSubquery(on)) return plainJoin(type, left, right, on, builder);

  // A subquery that reads only one side is joined to that side first.
  let condition = on;
  const withOwnSubqueries = (side: Plan, other: Plan): Plan => {
    const stage = new Stage(side, builder, []);
    const foreign = new Set(outputOf(other));
    condition = planSubqueries(stage, [condition], (subquery) => !readsAny(subquery, foreign))(condition);
    return stage.plan;
  };
  const first = withOwnSubqueries(left, right);
  const second = withOwnSubqueries(right, first);
  if (!hasSubquery(condition)) return plainJoin(type, first, second, condition, builder);

  const matching = (rows: Plan): Plan => {
    const terms = conjunctsOf(condition);
    const plain = terms.filter((term) => !hasSubquery(term));
    const stage = new Stage(filterBy(rows, plain), builder, []);
    const rest = chain('and', terms.filter(hasSubquery));
    const ready = planSubqueries(stage, [rest]);
    return filter(stage.plan, ready(rest));
  };
  switch (type) {
    case 'inner':
      return matching(join('inner', first, second, TRUE));
    case 'right':
      return join('left', second, matching(first), TRUE);
    case 'full':
      throw queryError(
        'UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY',
        'A subquery in the ON of a FULL join can read only one side of the join.',
      );
    default:
      return plainJoin(type, first, matching(second), TRUE, builder);
  }
}

function plainJoin(type: WrittenType, left: Plan, right: Plan, condition: Expr, builder: Builder): Plan {
  if (type !== 'semi' && type !== 'anti') return join(type, left, right, condition);
  const matched = builder.column('matched', BOOLEAN);
  return filter(
    markJoin(right, [matched], [condition], left),
    type === 'semi' ? matched : builder.call('not', [matched]),
  );
}
