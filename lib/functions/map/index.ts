import type { Definition } from '../definition.js';
import { accessFunctions } from './access.js';
import { constructors } from './construct.js';
import { partFunctions } from './parts.js';

export const mapFunctions: readonly Definition[] = [...constructors, ...accessFunctions, ...partFunctions];
