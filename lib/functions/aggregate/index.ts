import type { Definition } from '../definition.js';

export const aggregateFunctions: readonly Definition[] = [];
