import type { Definition } from '../definition.js';
import { joiningFunctions } from './concat.js';
import { constructors } from './construct.js';
import { editFunctions } from './edit.js';
import { orderFunctions } from './order.js';
import { searchFunctions } from './search.js';
import { sequence } from './sequence.js';
import { setFunctions } from './sets.js';
import { sizeFunctions } from './size.js';

export const arrayFunctions: readonly Definition[] = [
  ...constructors,
  sequence,
  ...sizeFunctions,
  ...searchFunctions,
  ...editFunctions,
  ...joiningFunctions,
  ...setFunctions,
  ...orderFunctions,
];
