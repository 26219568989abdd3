import { quoted } from '../../errors/display.js';
import { rowError } from '../../errors/error.js';
import { isFloating, isIntegral, isText, typeLabel } from '../../types/traits.js';
import type { MapType, SqlType, StructType } from '../../types/types.js';
import type { List, Present, SqlMap, Value } from '../value.js';
import { type Caster, type CastKernel, passingNull, taking, unchanged } from './kernel.js';
import { printerFor } from './to-text.js';

/** The cast of an ARRAY, MAP or STRUCT to another of its kind, part by part. */
export function castNested(from: SqlType, to: SqlType, caster: Caster): CastKernel | undefined {
  if (from.kind === 'array' && to.kind === 'array') return castArray(caster.kernel(from.element, to.element));
  if (from.kind === 'map' && to.kind === 'map') return castMap(from, to, caster);
  return from.kind === 'struct' && to.kind === 'struct' ? castStruct(from, to, caster) : undefined;
}

function castArray(element: CastKernel | undefined): CastKernel | undefined {
  if (!element || element === unchanged) return element;
  const cast = passingNull(element);
  return taking((list: List) => list.map(cast));
}

/** Fields pair up by position, whatever their names. */
function castStruct(from: StructType, to: StructType, caster: Caster): CastKernel | undefined {
  if (from.fields.length !== to.fields.length) return undefined;
  const kernels = from.fields.map((field, index) => caster.kernel(field.type, to.fields[index].type));
  if (!kernels.every((kernel) => kernel !== undefined)) return undefined;
  if (kernels.every((kernel) => kernel === unchanged)) return unchanged;
  const casts = kernels.map(passingNull);
  return taking((struct: List) => casts.map((cast, index) => cast(struct[index])));
}

function castMap(from: MapType, to: MapType, caster: Caster): CastKernel | undefined {
  const [castKey, valueKernel] = [caster.kernel(from.key, to.key), caster.kernel(from.value, to.value)];
  if (!castKey || !valueKernel || (caster.lenient && mayGiveNull(from.key, to.key))) return undefined;
  if (castKey === unchanged && valueKernel === unchanged) return unchanged;
  const castValue = passingNull(valueKernel);
  const describe = (key: Present): string =>
    `The key ${quoted(printerFor(from.key, caster.settings)(key))}, cast to ${typeLabel(to.key)},`;
  return taking((map: SqlMap) => {
    const result = new Map<Present, Value>();
    for (const [key, value] of map) {
      const newKey = castKey(key);
      if (newKey === null) throw rowError('NULL_MAP_KEY', `${describe(key)} is NULL.`);
      if (result.has(newKey)) throw rowError('DUPLICATED_MAP_KEY', `${describe(key)} equals an earlier key.`);
      result.set(newKey, castValue(value));
    }
    return result;
  });
}

/** The key casts that Spark's TRY_CAST refuses outright, because no key may be NULL. */
function mayGiveNull(from: SqlType, to: SqlType): boolean {
  if (isText(from)) return !isText(to) && to.kind !== 'binary';
  return (isFloating(from) || from.kind === 'decimal') && isIntegral(to);
}
