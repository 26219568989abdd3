import { isNumeric } from '../../types/traits.js';
import type { SqlType } from '../../types/types.js';
import type { Present, Variant } from '../../values/value.js';
import { ownType } from '../../values/variant.js';

/** Either decimal mark will do: this tells how to show a value, never what it is worth. */
const NUMERAL = /^[+-]?[.,]?\d[\d.,]*(?:[eE][+-]?\d+)?$/;

/** Whether a value, whose text is `text`, is a finite number or a cell that spells one. */
export function isNumeral(type: SqlType, value: Present, text: string): boolean {
  const own = type.kind === 'variant' ? ownType(value as Variant) : type;
  return (own.kind === 'cell' || isNumeric(own)) && NUMERAL.test(text);
}
