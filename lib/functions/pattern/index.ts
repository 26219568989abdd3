import type { Definition } from '../definition.js';
import { likeFunctions } from './like.js';

export const patternFunctions: readonly Definition[] = [...likeFunctions];
