import { BOOLEAN, DOUBLE } from '../../types/types.js';
import { type Definition, fixed, scalar } from '../definition.js';
import { ANY, nullable } from '../parameters.js';
import { comparisons } from './comparison.js';
import { inList } from './membership.js';

function truthTest(truth: boolean): Definition {
  const word = String(truth).toUpperCase();
  return scalar({
    name: `is ${truth}`,
    parameters: ['condition'],
    summary: `Whether a condition is ${truth}. It is never NULL.`,
    examples: [[`NULL IS ${word}`, 'false']],
    signatures: [fixed([nullable(BOOLEAN)], BOOLEAN, (condition) => condition === truth)],
  });
}

export const predicateFunctions: readonly Definition[] = [
  ...comparisons,
  inList,
  scalar({
    name: 'not',
    parameters: ['condition'],
    summary: 'The opposite of a condition. NOT NULL is NULL.',
    examples: [['NOT 1 > 2', 'true']],
    signatures: [fixed([BOOLEAN], BOOLEAN, (condition) => !condition)],
  }),
  truthTest(true),
  truthTest(false),
  scalar({
    name: 'isnull',
    parameters: ['value'],
    summary: 'Whether a value is NULL. It is also `IS NULL`.',
    examples: [['isnull(1)', 'false']],
    signatures: [fixed([nullable(ANY)], BOOLEAN, (value) => value === null)],
  }),
  scalar({
    name: 'isnotnull',
    parameters: ['value'],
    summary: 'Whether a value is anything but NULL. It is also `IS NOT NULL`.',
    examples: [['isnotnull(1)', 'true']],
    signatures: [fixed([nullable(ANY)], BOOLEAN, (value) => value !== null)],
  }),
  scalar({
    name: 'isnan',
    parameters: ['number'],
    summary: 'Whether a number is NaN. It is false for NULL.',
    examples: [["isnan(double('NaN'))", 'true']],
    signatures: [fixed([nullable(DOUBLE)], BOOLEAN, Number.isNaN)],
  }),
];
