import { chain, type Expr } from '../tree/expression.js';
import { quoteName } from '../tree/names.js';
import type { Item, Plan } from '../tree/plan.js';
import type { JoinType } from '../tree/query.js';
import { foldName } from '../types/traits.js';
import { unify } from './conditions.js';
import type { Context, Entry, Relation } from './context.js';
import { watch } from './expression.js';
import { pathOf } from './fields.js';
import { type Found, Scope } from './scope.js';
import { without } from './star.js';

/** A join that shows once the columns which it compares. */
export interface MergingJoin {
  readonly condition: Expr;
  /** What to join, if not the sides as they are. */
  readonly sides?: readonly Plan[];
  /** Columns to compute above the join. */
  readonly items: readonly Item[];
  readonly entries: readonly Entry[];
  /** Those of a semi or anti join. */
  readonly leftEntries: readonly Entry[];
}

/** USING compares columns of one name. The result shows each once, first, from the side that is sure to have it. */
export function joinUsing(
  type: JoinType,
  left: Relation,
  right: Relation,
  names: readonly string[],
  context: Context,
): MergingJoin {
  const { builder } = context;
  const [ofLeft, ofRight] = [left, right].map((side) => names.map((name) => findKey(side, name, context)));
  const pairs = names.map((_, index) =>
    [ofLeft[index], ofRight[index]].map(({ entry, path }) => pathOf(builder, entry.value, path)),
  );
  const condition = chain(
    'and',
    pairs.map((pair) => builder.call('=', pair)),
  );

  const items: Item[] = [];
  const computed = (name: string, expr: Expr): Entry => {
    const column = builder.column(name, expr.type);
    items.push({ column, expr });
    return { name, value: column };
  };
  /** The side's entries, in which the keys can be reached only through the table's name. */
  const withoutKeys = ({ entries }: Relation, keys: readonly Found[]): Entry[] =>
    entries.flatMap((entry): Entry[] => {
      const shared = names.filter((_, index) => keys[index].entry === entry);
      if (shared.length === 0) return [entry];
      const whole: Entry = { ...entry, hidden: 'duplicate' };
      if (!entry.open) return [whole];
      const rest = shared.reduce<Expr>((record, name) => without(record, [name]), entry.value);
      const { known } = entry.open;
      const isRest = (name: string): boolean => !shared.map(foldName).includes(foldName(name));
      const open = { ...entry.open, known: known && (() => known().filter(isRest)) };
      return [whole, { ...computed('*', rest), open, table: entry.qualifier }];
    });

  const closedKeys = ofLeft.map(({ entry }) => entry).filter(({ open }) => !open);
  const leftEntries = [...closedKeys, ...left.entries.filter((entry) => !closedKeys.includes(entry))];
  const mergedKey = (pair: readonly Expr[], index: number): Entry => {
    const name = ofLeft[index].entry.open ? names[index] : ofLeft[index].entry.name;
    if (type === 'right') return computed(name, pair[1]);
    const children = unify(builder, pair, `The two columns ${quoteName(name)}`);
    return computed(name, { kind: 'coalesce', type: children[0].type, children });
  };
  const first =
    type === 'right' || type === 'full'
      ? [...pairs.map(mergedKey), ...withoutKeys(left, ofLeft)]
      : leftEntries;
  return { condition, entries: [...first, ...withoutKeys(right, ofRight)], items, leftEntries };
}

function findKey({ entries }: Relation, name: string, context: Context): Found {
  const scope = new Scope(entries);
  const found = scope.find([name]);
  if (!found) throw scope.notFound([name], name, []);
  watch(context, found.entry, found.path, 'read');
  return found;
}
