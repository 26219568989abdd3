import type { Definition } from '../definition.js';
import { unnesting } from './explode.js';
import { jsonTuple } from './json-tuple.js';
import { stack } from './stack.js';

export const generatorFunctions: readonly Definition[] = [...unnesting, stack, jsonTuple];
