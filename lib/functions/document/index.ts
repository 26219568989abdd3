import type { Definition } from '../definition.js';
import { fromCsv } from './from-csv.js';
import { fromJson } from './from-json.js';
import { inspectors } from './inspect.js';
import { schemaFunctions } from './schema-of.js';
import { toCsv } from './to-csv.js';
import { toJson } from './to-json.js';
import { variantFunctions } from './variant.js';

export const documentFunctions: readonly Definition[] = [
  fromJson,
  toJson,
  ...inspectors,
  fromCsv,
  toCsv,
  ...variantFunctions,
  ...schemaFunctions,
];
