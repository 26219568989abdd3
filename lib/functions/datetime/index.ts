import type { Definition } from '../definition.js';
import { clockFunctions } from './clock.js';
import { dateMathFunctions } from './date-math.js';
import { epochFunctions } from './epoch.js';
import { fieldFunctions } from './fields.js';
import { makeFunctions } from './make.js';
import { textFunctions } from './text.js';
import { truncationFunctions } from './truncation.js';
import { unitFunctions } from './units.js';
import { zoneFunctions } from './zones.js';

export const datetimeFunctions: readonly Definition[] = [
  ...clockFunctions,
  ...fieldFunctions,
  ...dateMathFunctions,
  ...unitFunctions,
  ...truncationFunctions,
  ...textFunctions,
  ...epochFunctions,
  ...zoneFunctions,
  ...makeFunctions,
];
