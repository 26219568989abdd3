import type { Definition } from '../definition.js';

export const predicateFunctions: readonly Definition[] = [];
