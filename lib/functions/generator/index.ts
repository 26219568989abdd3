import type { Definition } from '../definition.js';
import { unnesting } from './explode.js';
import { jsonTuple } from './json-tuple.js';
import { range } from './range.js';
import { stack } from './stack.js';
import { variantExploding } from './variant-explode.js';

export const generatorFunctions: readonly Definition[] = [
  ...unnesting,
  ...variantExploding,
  stack,
  jsonTuple,
  range,
];
