import { didYouMean, quoted } from '../../errors/display.js';
import { queryError } from '../../errors/error.js';
import { matchName } from '../../types/traits.js';
import { arrayType, type SqlType, VARIANT } from '../../types/types.js';
import type { List, Present, Value, Variant } from '../../values/value.js';
import { variantField } from '../../values/variant.js';
import { type CallSite, mismatch, type ScalarBinding } from '../definition.js';

/** `base['name']` for a struct, or for an array of structs or VARIANTs. */
function fieldReader(
  base: SqlType,
  name: string,
): { type: SqlType; read: (value: Present) => Value } | undefined {
  if (base.kind === 'variant')
    return { type: VARIANT, read: (value) => variantField(value as Variant, name) };
  if (base.kind === 'array') {
    const inner = fieldReader(base.element, name);
    if (!inner) return undefined;
    const read = (array: Present): List =>
      (array as List).map((item) => (item === null ? null : inner.read(item)));
    return { type: arrayType(inner.type), read };
  }
  if (base.kind !== 'struct') return undefined;
  const [field, other] = matchName(base.fields, name);
  if (other)
    throw queryError('AMBIGUOUS_REFERENCE_TO_FIELDS', `The struct has several fields ${quoted(name)}.`);
  if (!field) {
    const names = base.fields.map((candidate) => candidate.name);
    throw queryError('FIELD_NOT_FOUND', `The struct has no field ${quoted(name)}.`, {
      hint: didYouMean(name, names),
    });
  }
  const position = base.fields.indexOf(field);
  return { type: field.type, read: (struct) => (struct as List)[position] };
}

export function bindField(call: CallSite): ScalarBinding<(base: Present) => Value> {
  const name = call.constant(1);
  const field = typeof name === 'string' && fieldReader(call.types[0], name);
  if (field) return { returns: field.type, passed: 1, kernel: field.read };
  if (call.types[0].kind === 'array') throw mismatch(call, 'an integer index into an array');
  throw queryError('INVALID_EXTRACT_FIELD_TYPE', "A struct's field is chosen by its name, as constant text.");
}
