import type { Definition } from '../definition.js';
import { aggregate } from './aggregate.js';
import { arrayLambdas } from './arrays.js';
import { mapLambdas } from './maps.js';

export const lambdaFunctions: readonly Definition[] = [...arrayLambdas, aggregate, ...mapLambdas];
