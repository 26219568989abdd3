import type { Definition } from '../definition.js';

export const windowFunctions: readonly Definition[] = [];
