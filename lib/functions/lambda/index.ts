import type { Definition } from '../definition.js';

export const lambdaFunctions: readonly Definition[] = [];
