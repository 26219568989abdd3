import type { Definition } from '../definition.js';

export const conditionalFunctions: readonly Definition[] = [];
