import type { Definition } from '../definition.js';
import { arithmeticFunctions } from './arithmetic.js';
import { countingFunctions } from './counting.js';
import { extremeFunctions } from './extremes.js';
import { radixFunctions } from './radix.js';
import { randomFunctions } from './random.js';
import { realFunctions } from './real.js';
import { roundingFunctions } from './rounding.js';
import { signFunctions } from './sign.js';

export const mathFunctions: readonly Definition[] = [
  ...arithmeticFunctions,
  ...signFunctions,
  ...roundingFunctions,
  ...extremeFunctions,
  ...realFunctions,
  ...countingFunctions,
  ...radixFunctions,
  ...randomFunctions,
];
