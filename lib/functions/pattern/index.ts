import type { Definition } from '../definition.js';

export const patternFunctions: readonly Definition[] = [];
