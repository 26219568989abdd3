import type { Definition } from '../definition.js';
import { likeFunctions } from './like.js';
import { regexpFunctions } from './regexp.js';

export const patternFunctions: readonly Definition[] = [...likeFunctions, ...regexpFunctions];
