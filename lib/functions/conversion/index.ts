import type { Definition } from '../definition.js';

export const conversionFunctions: readonly Definition[] = [];
