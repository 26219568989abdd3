import type { Definition } from '../definition.js';
import { buildFunctions } from './build.js';
import { encodingFunctions } from './encoding.js';
import { formatFunctions } from './format/index.js';
import { letterCaseFunctions } from './letter-case.js';
import { likenessFunctions } from './likeness.js';
import { measureFunctions } from './measure.js';
import { rewriteFunctions } from './rewrite.js';
import { searchFunctions } from './search.js';
import { sentences } from './sentences.js';
import { sliceFunctions } from './slice.js';
import { trimFunctions } from './trim.js';
import { utf8Functions } from './utf8.js';

export const stringFunctions: readonly Definition[] = [
  ...measureFunctions,
  ...letterCaseFunctions,
  ...trimFunctions,
  ...sliceFunctions,
  ...searchFunctions,
  ...rewriteFunctions,
  ...buildFunctions,
  ...likenessFunctions,
  ...encodingFunctions,
  ...formatFunctions,
  ...utf8Functions,
  sentences,
];
