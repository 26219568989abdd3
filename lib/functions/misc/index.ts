import type { Definition } from '../definition.js';

export const miscFunctions: readonly Definition[] = [];
