import { aggregateFunctions } from './aggregate/index.js';
import { arrayFunctions } from './array/index.js';
import { bitmapFunctions } from './bitwise/bitmap.js';
import { bitwiseFunctions } from './bitwise/index.js';
import { conditionalFunctions } from './conditional/index.js';
import { conversionFunctions } from './conversion/index.js';
import { datetimeFunctions } from './datetime/index.js';
import type { Definition } from './definition.js';
import { documentFunctions } from './document/index.js';
import { generatorFunctions } from './generator/index.js';
import { aesFunctions } from './hash/aes.js';
import { hashFunctions } from './hash/index.js';
import { lambdaFunctions } from './lambda/index.js';
import { mapFunctions } from './map/index.js';
import { mathFunctions } from './math/index.js';
import { miscFunctions } from './misc/index.js';
import { patternFunctions } from './pattern/index.js';
import { predicateFunctions } from './predicate/index.js';
import { stringFunctions } from './string/index.js';
import { urlFunctions } from './url/index.js';
import { windowFunctions } from './window/index.js';

/** Every built-in function, under the heading that the docs give its family. */
export const FAMILIES: Readonly<Record<string, readonly Definition[]>> = {
  Predicates: predicateFunctions,
  Conditionals: conditionalFunctions,
  Conversions: conversionFunctions,
  Math: mathFunctions,
  Bits: [...bitwiseFunctions, ...bitmapFunctions],
  Strings: stringFunctions,
  Patterns: patternFunctions,
  URLs: urlFunctions,
  Hashes: hashFunctions,
  Encryption: aesFunctions,
  'Dates and times': datetimeFunctions,
  Arrays: arrayFunctions,
  'Maps and structs': mapFunctions,
  Lambdas: lambdaFunctions,
  'JSON, CSV and VARIANT': documentFunctions,
  Generators: generatorFunctions,
  Aggregates: aggregateFunctions,
  Windows: windowFunctions,
  Others: miscFunctions,
};

export function namesOf(definition: Definition): string[] {
  return [definition.name, ...(definition.aliases ?? [])];
}

export const BUILT_INS: ReadonlyMap<string, Definition> = new Map(
  Object.values(FAMILIES)
    .flat()
    .flatMap((definition) => namesOf(definition).map((name) => [name, definition])),
);
