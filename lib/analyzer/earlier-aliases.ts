// An item of a select list may use the alias of an earlier one.

import { queryError } from '../errors/error.js';
import { builtInCall, caseWhen, type Expr, literal, splitPath } from '../tree/expression.js';
import type { Kernel } from '../tree/kernels.js';
import { groupKeysOf, type Select, type SelectItem } from '../tree/query.js';
import { someNode } from '../tree/traverse.js';
import { matchName } from '../types/traits.js';
import { BOOLEAN, STRING, VARIANT } from '../types/types.js';
import type { Variant } from '../values/value.js';
import { matchKey, objectIn } from '../values/variant.js';
import { isAggregateCall } from './aggregation.js';
import type { Context } from './context.js';
import type { Aliases, Environment } from './expression.js';
import { fieldOf, pathOf } from './fields.js';
import { mentions, mentionsItself } from './grouping.js';
import type { Found, Scope } from './scope.js';
import { aliasesOf, type Output } from './select-list.js';
import { deferredIn } from './stage.js';

/** Each use of an alias repeats its expression, so a chain of them can double at every step. In nodes. */
const MOST_REPEATED = 30_000;

/** The name of the call that asks whether a record has a field. */
export const HAS_FIELD = 'has_field';

/**
 * What the items of a select list see of those before them. As in Spark, a column wins over an alias.
 * An open record may have any name, so there the choice is made for each record.
 */
export function earlierAliases(
  select: Select,
  outputs: readonly Output[],
  env: Environment,
): (position: number) => Aliases {
  const { builder } = env.context;
  const isOwn = (column: Found | undefined): boolean => column !== undefined && !isOuter(column, env.scope);
  const declared = aliasesOf(outputs, env, (_, column) => !isOwn(column));
  const isGrouped =
    select.groupBy !== undefined ||
    select.having !== undefined ||
    select.items.some((item) => aggregates(item, env.context));

  const onRecord = (output: Output, { entry }: Found, name: string, position: number): Expr | undefined => {
    const isKey = isGroupKey(select, position, env.context);
    if (deferredIn([output.value], 'aggregate').length > 0) {
      const isGroupedBy = groupKeysOf(select.groupBy).some((key) => mentions(key, name));
      return isGroupedBy || (isKey && mentionsItself(output)) ? undefined : output.value;
    }
    // Above the groups there is no record left to ask.
    if (isGrouped && !isKey) return mentionsItself(output) ? undefined : output.value;
    if (isNullWithout(output.value, entry.value, name)) return undefined;
    return caseWhen(
      hasField(entry.value, name),
      fieldOf(builder, entry.value, name),
      builder.cast(output.value, VARIANT),
    );
  };

  const meaningOf = (
    parts: readonly string[],
    column: Found | undefined,
    position: number,
    inWindow: boolean,
  ): Expr | undefined => {
    if (!column?.entry.open || !isOwn(column) || column.path.length < parts.length)
      return declared.resolve(parts, column);
    const [name, ...path] = parts;
    const [output] = matchName(
      outputs.filter(({ isAlias }) => isAlias),
      name,
    );
    if (!output || (inWindow && deferredIn([output.value], 'window').length > 0)) return undefined;
    const value = onRecord(output, column, name, position);
    return value && pathOf(builder, value, path);
  };

  const used = new Set<Expr>();
  let room = MOST_REPEATED;
  const spend = (value: Expr): void => {
    const isBuiltOnAlias = value.children.some((child) => someNode(child, (node) => used.has(node)));
    used.add(value);
    if (!isBuiltOnAlias || !someNode(value, () => --room < 0)) return;
    throw queryError('QUERY_TOO_DEEP', 'The aliases of this select list build on each other too often.', {
      hint: 'Compute some of them in a subquery, or with |> EXTEND.',
    });
  };

  const seenFrom = (position: number, inWindow: boolean): Aliases => ({
    get names() {
      return declared.names;
    },
    get inWindow() {
      return seenFrom(position, true);
    },
    resolve(parts, column) {
      const value = meaningOf(parts, column, position, inWindow);
      if (value) spend(value);
      return value;
    },
  });
  return (position) => seenFrom(position, false);
}

function isOuter(column: Found, { outer }: Scope): boolean {
  return outer !== undefined && (outer.entries.includes(column.entry) || isOuter(column, outer));
}

function aggregates({ expression }: SelectItem, context: Context): boolean {
  return someNode(expression, (node) => isAggregateCall(node, context));
}

/** Whether GROUP BY means this item, by ALL, by its position or by its alias. */
function isGroupKey({ items, groupBy }: Select, position: number, context: Context): boolean {
  if (groupBy === 'all') return !aggregates(items[position], context);
  const [alias] = items[position].aliases;
  return groupKeysOf(groupBy).some((key) =>
    key.kind === 'literal'
      ? key.value === position + 1
      : alias !== undefined && key.kind === 'name' && mentions(key, alias),
  );
}

/** For `upper(a) AS a` the field and the alias agree where the field is absent, and the record need not be asked. */
function isNullWithout(expr: Expr, record: Expr, name: string): boolean {
  const { base, path } = splitPath(expr);
  if (base === record) return path[0] === name;
  return (
    base.kind === 'call' &&
    base.children.some((child, index) => base.strict[index] && isNullWithout(child, record, name))
  );
}

function hasField(record: Expr, name: string): Expr {
  const kernel = (variant: Variant): boolean => {
    const object = objectIn(variant);
    return object !== undefined && matchKey(object, name) !== undefined;
  };
  return builtInCall(HAS_FIELD, BOOLEAN, [record], kernel as Kernel, { prepared: [literal(STRING, name)] });
}
