import type { Definition } from '../definition.js';

export const datetimeFunctions: readonly Definition[] = [];
