import { didYouMean, excerpt } from '../errors/display.js';
import { queryError } from '../errors/error.js';
import { option } from '../errors/option-names.js';
import { evaluateOnce } from '../evaluate/index.js';
import { warnOfLostBackslashes } from '../functions/pattern/lost-backslashes.js';
import { type Expr, literal, placeholder, textOf } from '../tree/expression.js';
import type { Select } from '../tree/query.js';
import type { LiteralSyntax, NameSyntax, ParameterSyntax, Syntax } from '../tree/syntax.js';
import { foldName } from '../types/traits.js';
import { BOOLEAN, STRING } from '../types/types.js';
import { resolveCall } from './call.js';
import { resolveBetween, resolveCase, resolveCoalesce, resolveListTest } from './conditions.js';
import { at, type Context, type Entry } from './context.js';
import { fieldOf, pathOf } from './fields.js';
import { deferGrouping } from './grouping-sets.js';
import type { Found, Scope } from './scope.js';
import { deferSubquery } from './subquery.js';

/** Where an expression stands: all that its names can mean. */
export interface Environment {
  readonly context: Context;
  readonly scope: Scope;
  /** Lambda parameters, by folded name. */
  readonly variables?: ReadonlyMap<string, Expr> | undefined;
  readonly aliases?: Aliases | undefined;
  readonly windows?: Select['windows'];
  /** The column that stands for the query's `window(…)` call. */
  readonly timeWindow?: Expr | undefined;
}

/** The select list's names, for the clauses that can use them. */
export interface Aliases {
  readonly names: readonly string[];
  /** Those that a window function sees, where they differ. */
  readonly inWindow?: Aliases;
  /** `column` gives what the name would mean if there were no aliases. */
  resolve(parts: readonly string[], column: Found | undefined): Expr | undefined;
}

export const ALIAS_OUT_OF_SIGHT = 'An alias cannot be used there: repeat its expression, or use a subquery.';

/** Functions that need no parentheses. */
const NILADIC = new Set(['current_date', 'current_timestamp']);

export function resolve(syntax: Syntax, env: Environment): Expr {
  const expr = at(syntax.span, () => resolveNode(syntax, env));
  warnOfLostBackslashes(syntax, env.context.sql);
  env.context.listener?.onExpression(syntax, expr, env);
  return expr;
}

export function resolveCondition(syntax: Syntax, env: Environment, place: string): Expr {
  const expr = resolve(syntax, env);
  return at(syntax.span, () => env.context.builder.condition(expr, place));
}

function resolveNode(syntax: Syntax, env: Environment): Expr {
  const { builder } = env.context;
  switch (syntax.kind) {
    case 'literal':
      if (syntax.doubleQuoted) watchQuoted(syntax, env);
      return literal(syntax.type, syntax.value);
    case 'datetime':
      return literal(
        syntax.type,
        datetimeValue(builder.cast(literal(STRING, syntax.text), syntax.type), syntax.text),
      );
    case 'name':
      return resolveName(syntax, env);
    case 'parameter':
      return resolveParameter(syntax, env.context);
    case 'field':
      return fieldOf(builder, resolve(syntax.children[0], env), syntax.name);
    case 'index': {
      const [base, index] = syntax.children.map((child) => resolve(child, env));
      const name = index.type.kind === 'string' ? textOf(index) : undefined;
      const holder = base.type.kind === 'array' ? base.type.element : base.type;
      const byName = name !== undefined && (holder.kind === 'struct' || base.type.kind === 'variant');
      return byName ? fieldOf(builder, base, name) : builder.call('index', [base, index]);
    }
    case 'alias':
      return resolve(syntax.children[0], env);
    case 'call':
      return resolveCall(syntax, env);
    case 'cast':
      return builder.castCall(
        syntax.lenient ? 'try_cast' : 'cast',
        resolve(syntax.children[0], env),
        syntax.type,
      );
    case 'and':
    case 'or': {
      const [left, right] = syntax.children.map((child) =>
        resolveCondition(child, env, syntax.kind.toUpperCase()),
      );
      return { kind: syntax.kind, type: BOOLEAN, children: [left, right] };
    }
    case 'between':
      return resolveBetween(syntax.children, env);
    case 'list':
      return resolveListTest(syntax, env);
    case 'case':
      return resolveCase(syntax, env);
    case 'coalesce':
      return resolveCoalesce(syntax.children, env);
    case 'subquery':
      return deferSubquery(syntax, env);
    case 'grouping':
      return deferGrouping(syntax, env);
    case 'star':
      throw queryError(
        'INVALID_USAGE_OF_STAR_OR_REGEX',
        '* can stand only in a select list, or as an argument.',
      );
    case 'lambda':
      throw queryError(
        'INVALID_LAMBDA_FUNCTION_CALL',
        'A lambda can only be an argument of a function such as transform.',
      );
  }
}

function datetimeValue(cast: Expr, text: string): ReturnType<typeof evaluateOnce> {
  try {
    return evaluateOnce(cast);
  } catch (error) {
    const { hint } = error as { hint?: string };
    throw queryError(
      'INVALID_TYPED_LITERAL',
      `'${excerpt(text)}' is not a valid ${cast.type.kind.toUpperCase()}.`,
      { hint },
    );
  }
}

function resolveParameter({ name }: ParameterSyntax, { catalog }: Context): Expr {
  const value = catalog.params.get(name);
  if (value) return catalog.placeholders?.has(name) ? placeholder(name, value.type) : value;
  const hint = didYouMean(name, catalog.params.keys()) ?? `Give it with ${option('params')}.`;
  throw queryError('UNBOUND_SQL_PARAMETER', `The parameter :${excerpt(name)} has no value.`, { hint });
}

function resolveName({ parts, quoted, span }: NameSyntax, env: Environment): Expr {
  const { context, scope } = env;
  const variable = env.variables?.get(foldName(parts[0]));
  if (variable) return pathOf(context.builder, variable, parts.slice(1));

  const niladic = !quoted && parts.length === 1 && NILADIC.has(foldName(parts[0]));
  if (niladic && !scope.declares(parts[0])) return context.builder.call(foldName(parts[0]), []);

  // Hive's spelling, which Spark keeps.
  if (foldName(parts.join()) === 'grouping__id' && !scope.declares(parts[0]))
    return deferGrouping({ kind: 'grouping', name: 'grouping_id', children: [], span }, env);

  const found = findUnlessAliased(parts, env);
  const aliased = env.aliases?.resolve(parts, found);
  if (aliased) return aliased;
  if (!found && !env.aliases && context.aliases.has(foldName(parts[0]))) {
    throw queryError('UNRESOLVED_COLUMN', `There is no column ${excerpt(parts[0])}.`, {
      hint: ALIAS_OUT_OF_SIGHT,
    });
  }
  if (!found)
    throw scope.notFound(parts, context.sql.slice(span.start, span.start + 200), env.aliases?.names ?? []);
  if (!found.expr) {
    watch(context, found.entry, found.path, 'read', found.hides);
    for (const other of found.shadowed) watch(context, other, parts.slice(0, 1), 'shadowed');
    found.expr = pathOf(context.builder, found.entry.value, found.path);
  }
  return found.expr;
}

/** A name that is ambiguous among the columns is still fine as an alias. */
export function findUnlessAliased(
  parts: readonly string[],
  { scope, aliases }: Environment,
): Found | undefined {
  try {
    return scope.find(parts);
  } catch (error) {
    if (aliases?.resolve(parts, undefined)) return undefined;
    throw error;
  }
}

export function watch(
  context: Context,
  entry: Entry<Expr>,
  path: readonly string[],
  why: 'read' | 'quoted' | 'shadowed',
  hides?: string,
): void {
  const origin = entry.open?.origin;
  if (origin) context.watches.push({ table: origin.table, path: [...origin.path, ...path], why, hides });
}

function watchQuoted({ value }: LiteralSyntax, { context, scope }: Environment): void {
  const name = value as string;
  const isColumn = scope.entries.some((entry) => !entry.open && foldName(entry.name) === foldName(name));
  if (isColumn) context.quotedColumns.add(name);
  else for (const entry of scope.entries) watch(context, entry, [name], 'quoted');
}
