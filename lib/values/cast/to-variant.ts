import { isIntegral } from '../../types/traits.js';
import type { SqlType } from '../../types/types.js';
import type { List, Present, Settings, SqlMap, Variant } from '../value.js';
import { doubleVariant } from '../variant.js';
import { passingNull, unchanged } from './kernel.js';
import { printerFor } from './to-text.js';

type Wrapper = (value: Present) => Variant;

const IN_UTC: Settings = { timeZone: 'UTC', now: 0, decimalComma: false };
const bare = unchanged as Wrapper;

/** Wraps a value of a type as a VARIANT. The settings matter only to a map's TIMESTAMP keys. */
export function toVariant(type: SqlType, settings: Settings = IN_UTC): Wrapper {
  if (isIntegral(type)) return bare;
  switch (type.kind) {
    case 'variant':
    case 'string':
    case 'boolean':
      return bare;
    case 'double':
      return doubleVariant as Wrapper;
    case 'array': {
      const element = toVariant(type.element, settings);
      return element === bare ? bare : (list) => (list as List).map(passingNull(element));
    }
    case 'map': {
      const wrapper = toVariant(type.value, settings);
      if (type.key.kind === 'string' && wrapper === bare) return bare;
      const [name, wrap] = [printerFor(type.key, settings), passingNull(wrapper)];
      return (map) => new Map(Array.from(map as SqlMap, ([key, value]) => [name(key), wrap(value)]));
    }
    case 'struct': {
      const wraps = type.fields.map((field) => passingNull(toVariant(field.type, settings)));
      return (struct) =>
        new Map(type.fields.map(({ name }, index) => [name, wraps[index]((struct as List)[index])]));
    }
    default:
      return (value) => ({ type, value });
  }
}
