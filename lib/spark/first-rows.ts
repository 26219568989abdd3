// Spark has neither QUALIFY nor DISTINCT ON, so each becomes a filter above a subquery.
import { call, literal } from '../parser/nodes.js';
import { itemOf, nameAt, selectOf, tableOf } from '../tree/compose.js';
import type { Select, SelectItem, SortItem } from '../tree/query.js';
import type { Syntax } from '../tree/syntax.js';
import { INT } from '../types/types.js';
import { apply } from './nodes.js';
import { cannotExport } from './refusal.js';

export interface Sorted {
  readonly body: Select;
  readonly orderBy: SortItem[];
}

/** The select list of `body` must be able to compute its QUALIFY, its DISTINCT ON and the sort keys. */
export function asSubqueries({ body, orderBy }: Sorted, names: readonly string[]): Sorted {
  const { qualify, distinctOn, distinct, ...plain } = body;
  const { span } = body;
  if (distinctOn && orderBy.length === 0) {
    const hint = 'Rows in Spark have no order of arrival: add an ORDER BY.';
    throw cannotExport('DISTINCT ON with no ORDER BY', hint, span);
  }
  const helpers: SelectItem[] = [];
  const computed = (expression: Syntax): Syntax => {
    const name = `sqlx_${helpers.length + 1}`;
    helpers.push(itemOf(expression, name));
    return nameAt(span, name);
  };
  const keys = distinctOn?.map(computed);
  const order = orderBy.map((item) => ({ ...item, expression: computed(item.expression) }));
  const where = qualify && computed(qualify);
  const items = names.map((name) => itemOf(nameAt(span, name)));
  const rows = tableOf({ ...plain, distinct: false, items: [...body.items, ...helpers] });
  if (!keys)
    return { body: selectOf(rows, span, { distinct, items, ...(where && { where }) }), orderBy: order };

  const number = { ...call('row_number', [], span), over: { partitionBy: keys, orderBy: order, span } };
  const carried = [
    ...items,
    ...order.map(({ expression }) => itemOf(expression)),
    itemOf(number, 'sqlx_row'),
  ];
  const numbered = tableOf(selectOf(rows, span, { items: carried, ...(where && { where }) }));
  const isFirst = apply('=', nameAt(span, 'sqlx_row'), literal(INT, 1, span));
  return { body: selectOf(numbered, span, { items, where: isFirst }), orderBy: order };
}
