import type { Definition } from '../definition.js';
import { offsets } from './offsets.js';
import { rankings } from './ranking.js';

export const windowFunctions: readonly Definition[] = [...rankings, ...offsets];
