import type { Entry } from '../analyzer/context.js';
import { expandStar } from '../analyzer/star.js';
import { SqlxError } from '../errors/error.js';
import type { Span } from '../errors/span.js';
import { nameAt } from '../tree/compose.js';
import { type Call, type Expr, FIELD } from '../tree/expression.js';
import type { NameSyntax, StarSyntax, Syntax } from '../tree/syntax.js';
import { sameType } from '../types/traits.js';
import type { Field, SqlType } from '../types/types.js';
import { field, ifPresent, namedStruct, transform } from './nodes.js';
import { mixedKinds, sparkType, type TranslationScope } from './operand.js';
import { translateName } from './paths.js';

/** A column of a select list, with the translated expression that gives it. */
export interface Sourced extends Entry<Expr> {
  readonly source: Syntax;
}

/** The columns that a star stands for, each written out. */
export function starOutputs(star: StarSyntax, place: TranslationScope): Sourced[] {
  const { qualifier, span } = star;
  const ofTable = qualifier.length === 0 || (qualifier.length === 1 && place.scope.table(qualifier[0]));
  const object = ofTable ? undefined : translateName(nameAt(span, ...qualifier), place);
  const kind = object && sparkType(object, place).kind;
  if (object && kind === 'variant') throw mixedKinds(object, place);
  if (kind === 'void') return [];
  const except = star.except.filter((name) => isPresent(name, star, place));
  return expandStar({ ...star, except }, place).map((entry) => ({
    ...entry,
    source: sourceOf(entry.value, span, place),
  }));
}

/** sqlx has accepted the query, so a name that is refused here is one that no record has. */
function isPresent(name: NameSyntax, star: StarSyntax, place: TranslationScope): boolean {
  try {
    expandStar({ ...star, except: [name] }, place);
    return true;
  } catch (error) {
    if (error instanceof SqlxError) return false;
    throw error;
  }
}

/** What a star gives is a column, a field of one, or one of those with something left out. */
function sourceOf(value: Expr, span: Span, place: TranslationScope): Syntax {
  if (value.kind === 'column') {
    const { entries } = place.scope;
    const { name, qualifier } = entries.find((entry) => entry.value === value) ?? { name: value.name };
    const isAlone = entries.every((entry) => entry.qualifier === qualifier);
    return qualifier === undefined || isAlone ? nameAt(span, name) : nameAt(span, qualifier, name);
  }
  const { name, children, prepared } = value as Call;
  const whole = sourceOf(children[0], span, place);
  if (name === FIELD) return field(whole, prepared[0].value as string);
  if (sameType(children[0].type, value.type)) throw mixedKinds(whole, place);
  return narrowed(whole, children[0].type, value.type);
}

/** Rebuilds a value as a type that lacks some of its fields. */
function narrowed(value: Syntax, from: SqlType, to: SqlType): Syntax {
  if (sameType(from, to)) return value;
  if (from.kind === 'array' && to.kind === 'array') {
    return transform(value, (element) => narrowed(element, from.element, to.element));
  }
  if (from.kind !== 'struct' || to.kind !== 'struct') return value;
  const fields = to.fields.map(({ name, type }) => {
    const before = from.fields.find((candidate) => candidate.name === name) as Field;
    return [name, narrowed(field(value, name), before.type, type)] as const;
  });
  return ifPresent(value, namedStruct(fields, value.span));
}
