// `value AS a.b.c` in a select list.

import { excerpt } from '../errors/display.js';
import { queryError, rowError } from '../errors/error.js';
import { builtInCall, type Expr, literal, NULL } from '../tree/expression.js';
import type { Kernel } from '../tree/kernels.js';
import { quoteName } from '../tree/names.js';
import { matchName, typeLabel } from '../types/traits.js';
import { STRING, structType, VARIANT } from '../types/types.js';
import type { List, Value, Variant } from '../values/value.js';
import { arrayIn, matchKey, objectIn, ownType, ownValue } from '../values/variant.js';
import type { Builder } from './builder.js';
import type { Entry } from './context.js';
import { fieldIndex, fieldOf, pathOf } from './fields.js';
import { Scope } from './scope.js';
import type { Output } from './select-list.js';

/** Sets a field of what the outputs have under the path's first name. If they have nothing, it starts empty. */
export function withNestedItem(
  outputs: readonly Output[],
  path: readonly string[],
  item: Output,
  builder: Builder,
): Output[] {
  const [name, ...fields] = path;
  const found = new Scope(outputs as readonly Entry[]).find([name]);
  const whole = found ? pathOf(builder, found.entry.value, found.path) : NULL;
  const value = withPath(whole, fields, item.value, builder);
  if (!found || found.entry.open) return [...outputs, { ...item, name, value, replaces: true }];
  return outputs.map((output) =>
    output === found.entry ? { ...output, value, syntax: output.syntax ?? item.syntax } : output,
  );
}

function withPath(whole: Expr, [name, ...below]: readonly string[], value: Expr, builder: Builder): Expr {
  const type = whole.type.kind === 'void' ? structType([]) : whole.type;
  if (type.kind !== 'variant' && type.kind !== 'struct')
    throw queryError(
      'INVALID_EXTRACT_BASE_FIELD_TYPE',
      `${typeLabel(type)} has no fields, so no ${excerpt(name)} to set.`,
    );
  const exists = type.kind === 'variant' || matchName(type.fields, name).length > 0;
  const part =
    below.length === 0
      ? value
      : withPath(exists ? fieldOf(builder, whole, name) : NULL, below, value, builder);
  const options = { prepared: [literal(STRING, name)], strict: false };
  if (type.kind === 'variant')
    return builtInCall(
      'with_field',
      type,
      [whole, builder.cast(part, VARIANT)],
      objectSetter(name) as Kernel,
      options,
    );

  const index = exists ? fieldIndex(type, name) : type.fields.length;
  const fields = type.fields.toSpliced(index, 1, { name: type.fields[index]?.name ?? name, type: part.type });
  const nulls: List = type.fields.map(() => null);
  const set = (struct: List | null, given: Value): Value =>
    struct === null && given === null && whole !== NULL ? null : (struct ?? nulls).toSpliced(index, 1, given);
  return builtInCall('with_field', structType(fields), [whole, part], set as Kernel, options);
}

/** Where there is no object, one is made only for a value that is not NULL. */
function objectSetter(name: string): (whole: Variant | null, value: Variant | null) => Variant | null {
  return (whole, value) => {
    const object = whole === null ? undefined : objectIn(whole);
    if (object) return new Map(object).set(matchKey(object, name) ?? name, value);
    if (value === null) return whole;
    if (whole === null || ownValue(whole) === null) return new Map([[name, value]]);
    const reason = `The field ${excerpt(quoteName(name))} can be set in an object, but not in a value of type ${typeLabel(ownType(whole))}.`;
    throw rowError('DATATYPE_MISMATCH', reason, {
      hint: arrayIn(whole) && "To change an array's elements, use transform.",
    });
  };
}
