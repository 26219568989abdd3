import { quoted } from '../../errors/display.js';
import { rowError } from '../../errors/error.js';
import { INT, VARIANT } from '../../types/types.js';
import { jsonTextFor } from '../../values/json/write.js';
import type { Variant } from '../../values/value.js';
import { arrayIn, objectIn, ownValue } from '../../values/variant.js';
import { type CallSite, fixed, prepared, scalar } from '../definition.js';
import { ANY_ARRAY, ANY_MAP, exactly } from '../parameters.js';

const arraySize = fixed([ANY_ARRAY], INT, (array) => array.length);

function variantSize(variant: Variant, call: CallSite): number | null {
  const size = arrayIn(variant)?.length ?? objectIn(variant)?.size;
  if (size !== undefined || ownValue(variant) === null) return size ?? null;
  const text = jsonTextFor(VARIANT, call.settings)(variant);
  throw rowError('DATATYPE_MISMATCH', `${call.name} needs an array or an object, but got ${quoted(text)}.`, {
    hint: 'length(x) counts the characters of text.',
  });
}

export const sizeFunctions = [
  scalar({
    name: 'size',
    aliases: ['cardinality'],
    parameters: ['collection'],
    summary: "The number of an array's elements or a map's entries.",
    examples: [["size(array('a', NULL))", '2']],
    signatures: [
      arraySize,
      fixed([ANY_MAP], INT, (map) => map.size),
      prepared([exactly(VARIANT)], INT, (call) => (variant) => variantSize(variant, call)),
    ],
  }),
  scalar({
    name: 'array_size',
    parameters: ['array'],
    summary: "The number of an array's elements.",
    examples: [['array_size(array(5, 6, 7))', '3']],
    signatures: [arraySize],
  }),
];
