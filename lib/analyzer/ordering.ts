import { queryError } from '../errors/error.js';
import { type Expr, readsOnly } from '../tree/expression.js';
import { Fingerprints } from '../tree/fingerprint.js';
import { type Item, outputOf, type Plan } from '../tree/plan.js';
import type { SortDirection, SortItem } from '../tree/query.js';
import type { Syntax } from '../tree/syntax.js';
import { replaceDown } from '../tree/traverse.js';
import { foldName, isOrderable, matchName, typeLabel } from '../types/traits.js';
import { VARIANT } from '../types/types.js';
import type { Builder } from './builder.js';
import { type Aliases, type Environment, resolve } from './expression.js';
import { pathOf } from './fields.js';
import { Scope } from './scope.js';
import { aliasesOf, byOrdinal, type Output, withEither } from './select-list.js';
import { Stage } from './stage.js';

export interface Ordering extends SortDirection {
  readonly key: Expr;
}

/** After DISTINCT, only the result's own columns are left to sort by. */
export function resolveOrderBy(
  items: readonly SortItem[],
  outputs: readonly Output[],
  env: Environment,
  distinct = false,
): Ordering[] {
  const aliases = sortAliases(outputs, env, distinct);
  return items.flatMap(({ expression, descending, nullsFirst }) => {
    const keys = meansAll(expression, outputs, env)
      ? outputs.map(({ value }) => value)
      : [
          byOrdinal(expression, outputs, 'ORDER') ??
            withEither(
              () => resolve(expression, { ...env, aliases }),
              () => resolve(expression, env),
            ),
        ];
    const unordered = keys.find(({ type }) => !isOrderable(type));
    if (unordered)
      throw queryError('DATATYPE_MISMATCH', `${typeLabel(unordered.type)} has no order.`, {
        span: expression.span,
      });
    return keys.map((key) => ({ key, descending, nullsFirst }));
  });
}

/** Whether a key is the keyword ALL: it is so spelt, and no column or alias has that name. */
export function meansAll(key: Syntax, outputs: readonly Output[], { scope }: Environment): boolean {
  if (key.kind !== 'name' || key.quoted || foldName(key.parts.join()) !== 'all') return false;
  return matchName(outputs, 'all').length === 0 && !new Scope(scope.entries).declares('all');
}

/** The keys of DISTINCT ON, whose names and numbers mean what they do in ORDER BY. */
export function resolveResultKeys(
  keys: readonly Syntax[],
  outputs: readonly Output[],
  env: Environment,
): Expr[] {
  const aliases = sortAliases(outputs, env, false);
  return keys.map((key) => byOrdinal(key, outputs, 'ORDER') ?? resolve(key, { ...env, aliases }));
}

/** In ORDER BY a name means the result's column first. After `SELECT a.*` that may be a field of `a`. */
function sortAliases(outputs: readonly Output[], env: Environment, distinct: boolean): Aliases {
  const { builder } = env.context;
  const isUnclear = ({ name, value }: Output): boolean =>
    outputs.some((other) => other.syntax && other.name === name && other.value !== value);
  const named = aliasesOf(outputs, env, (output, column) => !column || !isUnclear(output));
  const nested = outputs.filter(({ open }) => open && (distinct || open.origin?.path.length !== 0));
  return {
    names: named.names,
    resolve(parts, column) {
      const qualified = parts.length > 1 && env.scope.table(parts[0]) !== undefined;
      const alias = qualified ? undefined : named.resolve(parts, column);
      if (alias || qualified || nested.length === 0 || (column && !column.entry.open)) return alias;
      const choices = nested.map(({ value }) => pathOf(builder, value, parts));
      if (column && !distinct) choices.push(pathOf(builder, column.entry.value, column.path));
      return { kind: 'coalesce', type: VARIANT, children: choices };
    },
  };
}

/** Sorts a plan that has computed `items`, reusing them in the keys. */
export function planSort(
  plan: Plan,
  orderings: readonly Ordering[],
  items: readonly Item[],
  builder: Builder,
): Plan {
  if (orderings.length === 0) return plan;
  const prints = new Fingerprints();
  const computed = new Map(items.map(({ column, expr }) => [prints.of(expr), column]));
  const stage = new Stage(plan, builder, []);
  const keys = stage.withColumns((columnFor) =>
    orderings.map(({ key, descending, nullsFirst }) => {
      const reusing = replaceDown(key, (node) =>
        node.kind === 'literal' ? node : computed.get(prints.of(node)),
      );
      if (!readsOnly(reusing, outputOf(plan))) {
        throw queryError('UNRESOLVED_COLUMN', 'After DISTINCT, ORDER BY can use only what is selected.');
      }
      return { column: columnFor(builder.sortable(reusing)), descending, nullsFirst };
    }),
  );
  return { kind: 'sort', keys, top: undefined, children: [stage.plan] };
}
