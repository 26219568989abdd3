import type { Definition } from '../definition.js';

export const generatorFunctions: readonly Definition[] = [];
