import type { Definition } from '../definition.js';

export const stringFunctions: readonly Definition[] = [];
