import { HAS_FIELD } from '../analyzer/earlier-aliases.js';
import { type Environment, findUnlessAliased } from '../analyzer/expression.js';
import { excerpt } from '../errors/display.js';
import { call } from '../parser/nodes.js';
import { nameAt } from '../tree/compose.js';
import type { Expr } from '../tree/expression.js';
import { callOf, splitPath } from '../tree/expression.js';
import type { NameSyntax, Syntax } from '../tree/syntax.js';
import { foldName, isNested, isUntyped, matchName } from '../types/traits.js';
import { INT } from '../types/types.js';
import { apply, field, nullAt } from './nodes.js';
import { mixedKinds, type Operand, sparkType, type TranslationScope } from './operand.js';
import { cannotExport, tableOutOfSight } from './refusal.js';
import { asType } from './text-rules.js';

/** A name that means to Spark what this one means to sqlx, or NULL if no record has it. */
export function translateName(name: NameSyntax, place: TranslationScope): Syntax {
  const { parts, span } = name;
  const [first, ...rest] = parts;
  if (place.variables?.has(foldName(first))) return follow(nameAt(span, first), rest, place);

  const meant = place.meanings.expressions.get(name);
  if (
    meant?.expr.kind === 'call' &&
    meant.expr.children.length === 0 &&
    meant.expr.name === foldName(first)
  ) {
    return { kind: 'call', name: meant.expr.name, children: [], span };
  }
  if (meant?.expr.kind === 'deferred' && foldName(first) === 'grouping__id')
    return call('grouping_id', [], span);
  const alias = meant?.env.aliases?.resolve(parts, findUnlessAliased(parts, meant.env));
  const standIn = alias && standInFor(name, alias, place);
  if (standIn) return follow(standIn, rest, place);
  const path = meant ? inSight(qualified(parts, meant.env), name, meant.env, place) : parts;
  const found = place.scope.find(path);
  if (!found) return nullAt(span);
  return follow(nameAt(span, ...path.slice(0, path.length - found.path.length)), found.path, place);
}

/** What stands for an alias. In a select list, Spark would prefer a column of the same name. */
function standInFor(
  { parts: [name], span }: NameSyntax,
  meant: Expr,
  place: TranslationScope,
): Syntax | undefined {
  const [output] = matchName(place.weakAliases ?? [], name);
  if (output?.syntax) return output.syntax;
  if (!place.aliases?.names.some((alias) => foldName(alias) === foldName(name))) return undefined;
  const [earlier] = matchName(place.earlierItems ?? [], name);
  if (!earlier || !place.scope.declares(name)) return nameAt(span, name);
  const { base } = splitPath(meant);
  if (base.kind !== 'case' || !callOf(base.children[0], HAS_FIELD)) return earlier.source;
  const hint = 'Spark cannot tell which records lack the field. Give the alias another name.';
  throw cannotExport(`${excerpt(name)}, which is both an earlier alias and a field,`, hint, span);
}

/** A path for Spark, where a pipe operator has put its table inside a subquery. */
function inSight(
  path: readonly string[],
  name: NameSyntax,
  env: Environment,
  { scope }: TranslationScope,
): readonly string[] {
  const [table, column, ...fields] = path;
  if (column === undefined || !env.scope.table(table) || scope.table(table)) return path;
  const apart = `${table}.${column}`;
  const entry = env.scope.find(path)?.entry;
  if (!entry?.hidden && scope.declares(apart)) return [apart, ...fields];
  const mayBeAnothers =
    entry?.open &&
    path === name.parts &&
    env.scope.entries.some(({ qualifier }) => qualifier && qualifier !== entry.qualifier);
  const isReplaced = entry?.open && env.scope.declares(column);
  if (entry?.hidden || isReplaced || mayBeAnothers) throw tableOutOfSight(table, name.span);
  return [column, ...fields];
}

/** Where several tables are in sight, Spark is told which one sqlx has chosen. */
function qualified(parts: readonly string[], env: Environment): readonly string[] {
  const { entries, outer } = env.scope;
  const found = findUnlessAliased(parts, env);
  const qualifier = found?.entry.qualifier;
  if (!found || qualifier === undefined) return parts;
  const hasRivals = outer || entries.some((entry) => entry.qualifier !== qualifier);
  const isBare = found.path.length + (found.entry.open ? 0 : 1) === parts.length;
  return hasRivals && isBare ? [qualifier, ...parts] : parts;
}

/** `base.a.b`, or NULL where the path leads nowhere. */
export function follow(base: Syntax, path: readonly string[], place: TranslationScope): Syntax {
  const type = sparkType(base, place);
  if (type.kind === 'void') return nullAt(base.span);
  if (path.length === 0) return base;
  const holder = type.kind === 'array' ? type.element : type;
  if (holder.kind === 'variant') throw mixedKinds(base, place);
  const leadsOn = holder.kind === 'struct' ? matchName(holder.fields, path[0]).length > 0 : isNested(holder);
  return leadsOn ? follow(field(base, path[0]), path.slice(1), place) : nullAt(base.span);
}

/** `base[index]`. In JSON an index that leads nowhere is NULL, where Spark's brackets would fail. */
export function translateIndex(base: Operand, index: Operand, place: TranslationScope): Syntax {
  const { span } = base.syntax;
  if (base.type.kind === 'variant') throw mixedKinds(base.syntax, place);
  const holdsJson = base.meant.kind === 'array' && base.meant.element.kind === 'variant';
  if (isUntyped(base.meant) || holdsJson) {
    const key = index.syntax.kind === 'literal' ? index.syntax.value : undefined;
    if (typeof key === 'string' && index.meant.kind === 'string') return follow(base.syntax, [key], place);
    if (base.type.kind === 'array') return apply('get', base.syntax, asType(index, INT));
    if (!isNested(base.type) || typeof key === 'number') return nullAt(span);
  }
  const position = base.type.kind === 'array' ? asType(index, INT) : index.syntax;
  return { kind: 'index', children: [base.syntax, position], span };
}
