import { nameAt } from '../tree/compose.js';
import { type Expr, isConstant } from '../tree/expression.js';
import { Fingerprints } from '../tree/fingerprint.js';
import type { Select } from '../tree/query.js';
import { groupKeysOf, isGroupingSets } from '../tree/query.js';
import type { NameSyntax, Syntax } from '../tree/syntax.js';
import { someNode } from '../tree/traverse.js';
import { foldName } from '../types/traits.js';
import { type Environment, resolve } from './expression.js';
import type { KeySets } from './grouping-sets.js';
import { expandSets } from './grouping-sets.js';
import { meansAll } from './ordering.js';
import { aliasesOf, byOrdinal, type Output } from './select-list.js';
import { deferredIn, forbid } from './stage.js';

export interface Grouping {
  readonly keys: readonly Expr[];
  /** Present for ROLLUP, CUBE and GROUPING SETS. */
  readonly sets?: KeySets;
}

export function resolveGroupBy(select: Select, outputs: readonly Output[], env: Environment): Grouping {
  const { groupBy = [], span } = select;
  const all: NameSyntax = { ...nameAt(span, 'all'), quoted: false };
  if (
    groupBy === 'all' &&
    (select.pivoted ||
      meansAll(
        all,
        outputs.filter(({ value }) => !spansRows(value)),
        env,
      ))
  )
    return {
      keys: outputs.map(({ value }) => value).filter((value) => !spansRows(value) && !isConstant(value)),
    };
  const items = groupBy === 'all' ? [all] : groupBy;
  const typed = groupKeysOf(items);
  const resolved = typed.map((key) => {
    // A declared column wins over an alias, as in Spark. An open record has every name, so there the
    // alias wins, unless that would make `lower(a) AS a … GROUP BY lower(a)` apply `lower` twice.
    const aliases = aliasesOf(outputs, env, (output, column) => {
      const whole = key.kind === 'name' && key.parts.length === 1;
      return (
        !column ||
        (column.entry.open !== undefined && !spansRows(output.value) && (whole || !mentionsItself(output)))
      );
    });
    return byOrdinal(key, outputs, 'GROUP') ?? resolve(key, { ...env, aliases });
  });
  forbid(resolved, ['aggregate', 'window'], 'GROUP BY', 'GROUP_BY_AGGREGATE');
  if (!items.some(isGroupingSets)) return { keys: resolved };

  const prints = new Fingerprints(true);
  const printOf = new Map(typed.map((key, index) => [key, prints.of(resolved[index])]));
  const keys = [...new Map(resolved.map((key) => [prints.of(key), key])).values()];
  const sets = expandSets(items).map((set) =>
    keys.map((key) => set.some((member) => printOf.get(member) === prints.of(key))),
  );
  return { keys, sets };
}

/** Whether it holds an aggregate or a window function. */
export function spansRows(expr: Expr): boolean {
  return deferredIn([expr], 'aggregate').length + deferredIn([expr], 'window').length > 0;
}

export function mentionsItself({ name, syntax }: Output): boolean {
  return syntax !== undefined && mentions(syntax, name);
}

export function mentions(syntax: Syntax, name: string): boolean {
  return someNode(syntax, (node) => node.kind === 'name' && foldName(node.parts[0]) === foldName(name));
}
