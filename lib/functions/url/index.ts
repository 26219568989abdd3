import type { Definition } from '../definition.js';

export const urlFunctions: readonly Definition[] = [];
