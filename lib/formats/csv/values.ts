import { withDetails } from '../../errors/error.js';
import { CELL, type SqlType } from '../../types/types.js';
import { declaredReader } from '../../values/declared.js';
import { withDecimalPoint } from '../../values/spelled.js';
import type { Boxed, Settings, Value, Variant } from '../../values/value.js';
import { spelledNumber } from '../../values/variant.js';

const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;

function boxedCell(text: string): Boxed {
  return { type: CELL, value: text };
}

/** Makes a VARIANT of a cell's text. */
export function variantReader(inferTypes: boolean, settings: Settings): (text: string) => Variant {
  if (!inferTypes) return boxedCell;
  return (text) => {
    if (text === 'true' || text === 'false') return text === 'true';
    const spelling = settings.decimalComma && text === text.trim() ? withDecimalPoint(text) : text;
    // A code such as 52E9001 is spelt as a number, but as none that a DOUBLE can hold.
    const isNumber = JSON_NUMBER.test(spelling) && Number.isFinite(Number(spelling));
    return isNumber ? spelledNumber(spelling) : boxedCell(text);
  };
}

/** Makes a value of a declared type of a cell's text, which for a nested type is JSON. */
export function typedReader(field: string, type: SqlType, settings: Settings): (text: string) => Value {
  const read = declaredReader(type, settings);
  return (text) => {
    try {
      return read(boxedCell(text));
    } catch (error) {
      throw withDetails(error, { field });
    }
  };
}
