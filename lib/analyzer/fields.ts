import { didYouMean, excerpt } from '../errors/display.js';
import { queryError } from '../errors/error.js';
import { builtInCall, type Expr, FIELD, literal, splitPath } from '../tree/expression.js';
import type { Kernel } from '../tree/kernels.js';
import { matchName, typeLabel } from '../types/traits.js';
import { arrayType, type SqlType, STRING, type StructType, VARIANT } from '../types/types.js';
import type { List, Value, Variant } from '../values/value.js';
import { variantField } from '../values/variant.js';
import type { Builder } from './builder.js';

/** `base.name`: a field of a VARIANT or a struct, that field of each struct in an array, or a map's value. */
export function fieldOf(builder: Builder, base: Expr, name: string): Expr {
  const { type } = base;
  const read = <Base>(result: SqlType, kernel: (base: Base) => Value, spelt = name): Expr =>
    builtInCall(FIELD, result, [base], kernel as Kernel, { prepared: [literal(STRING, spelt)] });

  if (type.kind === 'variant') return read(VARIANT, variantReader(builder, base, name));
  if (type.kind === 'map') return builder.call('index', [base, literal(STRING, name)]);
  if (type.kind === 'struct') {
    const index = fieldIndex(type, name);
    return read(type.fields[index].type, (struct: List) => struct[index], type.fields[index].name);
  }
  if (type.kind === 'array' && type.element.kind === 'struct') {
    const index = fieldIndex(type.element, name);
    const field = type.element.fields[index];
    return read(
      arrayType(field.type),
      (structs: (List | null)[]) => structs.map((struct) => struct?.[index] ?? null),
      field.name,
    );
  }
  if (type.kind === 'array' && type.element.kind === 'variant') {
    return read(type, variantReader(builder, base, name));
  }
  const hint =
    type.kind === 'cell' || type.kind === 'string'
      ? 'If the text is JSON, read it with parse_json first.'
      : undefined;
  throw queryError(
    'INVALID_EXTRACT_BASE_FIELD_TYPE',
    `${typeLabel(type)} has no fields, so no ${excerpt(name)}.`,
    { hint },
  );
}

/** The fields of a whole record, `*`, are watched by its reader. */
function variantReader(builder: Builder, parent: Expr, name: string): (variant: Variant) => Value {
  const { base, path } = splitPath(parent);
  const root = base.kind === 'column' || base.kind === 'variable' ? [base.name] : [];
  if (root[0] === '*') return (variant) => variantField(variant, name);
  return builder.fieldWatch(parent).reader(name, [...root, ...path, name].join('.'));
}

export function pathOf(builder: Builder, base: Expr, path: readonly string[]): Expr {
  return path.reduce((parent, name) => fieldOf(builder, parent, name), base);
}

export function fieldIndex(type: StructType, name: string): number {
  const matches = matchName(type.fields, name);
  if (matches.length === 1) return type.fields.indexOf(matches[0]);
  if (matches.length > 1)
    throw queryError(
      'AMBIGUOUS_REFERENCE_TO_FIELDS',
      `The struct has several fields named ${excerpt(name)}.`,
    );
  const hint = didYouMean(
    name,
    type.fields.map((field) => field.name),
  );
  throw queryError('FIELD_NOT_FOUND', `${excerpt(typeLabel(type))} has no field ${excerpt(name)}.`, { hint });
}
