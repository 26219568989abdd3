import type { Definition } from '../definition.js';

export const hashFunctions: readonly Definition[] = [];
