import type { Definition } from '../definition.js';

export const bitwiseFunctions: readonly Definition[] = [];
