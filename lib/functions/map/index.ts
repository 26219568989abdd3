import type { Definition } from '../definition.js';

export const mapFunctions: readonly Definition[] = [];
