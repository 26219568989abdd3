import { chain, type Expr } from '../tree/expression.js';
import type { Item } from '../tree/plan.js';
import { foldName } from '../types/traits.js';
import { VARIANT } from '../types/types.js';
import type { Context, Entry, Relation } from './context.js';
import { watch } from './expression.js';
import { pathOf } from './fields.js';
import { type Found, Scope } from './scope.js';
import { without } from './star.js';

interface UsingJoin {
  readonly condition: Expr;
  /** Columns to compute above the join. */
  readonly items: readonly Item[];
  readonly entries: readonly Entry[];
}

/** USING compares columns of one name. The result shows each once, first, and from the left side. */
export function joinUsing(
  left: Relation,
  right: Relation,
  names: readonly string[],
  context: Context,
): UsingJoin {
  const { builder } = context;
  const find = ({ entries }: Relation, name: string): Found => {
    const scope = new Scope(entries);
    const found = scope.find([name]);
    if (!found) throw scope.notFound([name], name, []);
    watch(context, found.entry, found.path, 'read');
    return found;
  };
  const pairs = names.map((name) => [find(left, name), find(right, name)]);
  const equalities = pairs.map((pair) =>
    builder.call(
      '=',
      pair.map(({ entry, path }) => pathOf(builder, entry.value, path)),
    ),
  );

  const items: Item[] = [];
  const rightEntries = right.entries.flatMap((entry): Entry[] => {
    const shared = names.filter((_, index) => pairs[index][1].entry === entry);
    if (shared.length === 0) return [entry];
    const whole: Entry = { ...entry, hidden: 'duplicate' };
    if (!entry.open) return [whole];
    const column = builder.column('*', VARIANT);
    items.push({ column, expr: shared.reduce<Expr>((record, name) => without(record, [name]), entry.value) });
    const known = (): string[] =>
      entry.open?.known?.().filter((name) => !shared.map(foldName).includes(foldName(name))) ?? [];
    return [whole, { name: '*', value: column, open: { ...entry.open, known } }];
  });
  const keys = pairs.map(([{ entry }]) => entry).filter(({ open }) => !open);
  const others = left.entries.filter((entry) => !keys.includes(entry));
  return { condition: chain('and', equalities), items, entries: [...keys, ...others, ...rightEntries] };
}
