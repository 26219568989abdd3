import type { Definition } from '../definition.js';

export const arrayFunctions: readonly Definition[] = [];
