import { isAnyInterval, isDatetime } from '../../types/traits.js';
import { type SqlType, STRING, VARIANT } from '../../types/types.js';
import { jsonTextFor } from '../json/write.js';
import { fromUtf8 } from '../text.js';
import { castTime } from '../time/cast.js';
import type { List, Present, Settings, SqlMap, Value, Variant } from '../value.js';
import { ownType, ownValue } from '../variant.js';
import { numberText } from './numeric.js';

type Printer = (value: Present) => string;

/** How `CAST(x AS STRING)` prints a value of any type. */
export function printerFor(type: SqlType, settings: Settings): Printer {
  if (isDatetime(type) || isAnyInterval(type)) return castTime(type, STRING, settings) as Printer;
  switch (type.kind) {
    case 'binary':
      return (bytes) => fromUtf8(bytes as Uint8Array);
    case 'array': {
      const element = partPrinter(type.element, settings);
      return (list) => `[${(list as List).map(element).join(', ')}]`;
    }
    case 'map': {
      const [key, value] = [partPrinter(type.key, settings), partPrinter(type.value, settings)];
      const entry = (pair: [Present, Value]): string => `${key(pair[0])} -> ${value(pair[1])}`;
      return (map) => `{${Array.from(map as SqlMap, entry).join(', ')}}`;
    }
    case 'struct': {
      const fields = type.fields.map((field) => partPrinter(field.type, settings));
      return (struct) => `{${fields.map((field, index) => field((struct as List)[index])).join(', ')}}`;
    }
    case 'variant':
      return variantPrinter(settings) as Printer;
    default:
      return numberText(type);
  }
}

function partPrinter(type: SqlType, settings: Settings): (value: Value) => string {
  const print = printerFor(type, settings);
  return (value) => (value === null ? 'null' : print(value));
}

/** Arrays and objects print as JSON, and the rest as values of their own types. */
function variantPrinter(settings: Settings): (variant: Variant) => string {
  const asJson = jsonTextFor(VARIANT, settings);
  return (variant) => {
    if (typeof variant === 'string') return variant;
    const type = ownType(variant);
    if (type.kind === 'array' || type.kind === 'map') return asJson(variant);
    return partPrinter(type, settings)(ownValue(variant));
  };
}
