import { type Environment, findUnlessAliased } from '../analyzer/expression.js';
import { nameAt } from '../tree/compose.js';
import type { NameSyntax, Syntax } from '../tree/syntax.js';
import { foldName, isNested, isUntyped, matchName } from '../types/traits.js';
import { INT } from '../types/types.js';
import { apply, field, nullAt } from './nodes.js';
import { mixedKinds, type Operand, type Place, sparkType } from './operand.js';
import { asType } from './text-rules.js';

/** A name that means to Spark what this one means to sqlx, or NULL if no record has it. */
export function translateName(name: NameSyntax, place: Place): Syntax {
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
  if (meant?.env.aliases?.resolve(parts, findUnlessAliased(parts, meant.env))) {
    const [output] = matchName(place.weakAliases ?? [], first);
    if (output?.syntax) return follow(output.syntax, rest, place);
    if (
      matchName(
        (place.aliases?.names ?? []).map((alias) => ({ name: alias })),
        first,
      ).length > 0
    ) {
      return follow(nameAt(span, first), rest, place);
    }
  }
  const path = meant ? qualified(parts, meant.env) : parts;
  const found = place.scope.find(path);
  if (!found) return nullAt(span);
  return follow(nameAt(span, ...path.slice(0, path.length - found.path.length)), found.path, place);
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
export function follow(base: Syntax, path: readonly string[], place: Place): Syntax {
  const type = sparkType(base, place);
  if (type.kind === 'void') return nullAt(base.span);
  if (path.length === 0) return base;
  const holder = type.kind === 'array' ? type.element : type;
  if (holder.kind === 'variant') throw mixedKinds(base, place);
  const leadsOn = holder.kind === 'struct' ? matchName(holder.fields, path[0]).length > 0 : isNested(holder);
  return leadsOn ? follow(field(base, path[0]), path.slice(1), place) : nullAt(base.span);
}

/** `base[index]`. In JSON an index that leads nowhere is NULL, where Spark's brackets would fail. */
export function translateIndex(base: Operand, index: Operand, place: Place): Syntax {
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
