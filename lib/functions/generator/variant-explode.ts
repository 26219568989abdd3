import { INT, STRING, VARIANT } from '../../types/types.js';
import type { List, Variant } from '../../values/value.js';
import { arrayIn, objectIn, VARIANT_NULL } from '../../values/variant.js';
import { type GeneratorDefinition, generating } from '../definition.js';
import { exactly } from '../parameters.js';

const columns = [
  { name: 'pos', type: INT },
  { name: 'key', type: STRING },
  { name: 'value', type: VARIANT },
];

function partsOf(variant: Variant): List[] {
  const parts = objectIn(variant) ?? arrayIn(variant)?.map((element) => [null, element] as const) ?? [];
  return [...parts].map(([key, value], position) => [position, key, value ?? VARIANT_NULL]);
}

function signatures(outer: boolean): GeneratorDefinition['signatures'] {
  return [generating([exactly(VARIANT)], 'pos, key, value', () => ({ columns, outer, kernel: partsOf }))];
}

export const variantExploding: readonly GeneratorDefinition[] = [
  {
    kind: 'generator',
    name: 'variant_explode',
    parameters: ['input'],
    summary:
      'A row for each field of an object, or each element of an array, whose key is NULL. Other values give no row.',
    examples: [[`variant_explode(parse_json('{"a": 1, "b": [2]}'))`, '0, "a", 1; 1, "b", [2]']],
    signatures: signatures(false),
  },
  {
    kind: 'generator',
    name: 'variant_explode_outer',
    parameters: ['input'],
    summary: 'Like `variant_explode`, but what would give no row gives one row of NULLs.',
    examples: [["variant_explode_outer(parse_json('[]'))", 'null, null, null']],
    signatures: signatures(true),
  },
];
