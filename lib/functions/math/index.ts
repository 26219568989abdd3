import type { Definition } from '../definition.js';

export const mathFunctions: readonly Definition[] = [];
