import type { Definition } from '../definition.js';

export const documentFunctions: readonly Definition[] = [];
