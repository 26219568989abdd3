import { rowError } from '../../errors/error.js';
import { BIGINT, INT } from '../../types/types.js';
import { toInt64 } from '../../values/int64.js';
import type { Int64, List } from '../../values/value.js';
import { type GeneratorDefinition, generating } from '../definition.js';
import { optional } from '../parameters.js';

const columns = [{ name: 'id', type: BIGINT }];

function* counting(start: Int64, end: Int64, step: Int64): Iterable<List> {
  if (typeof start === 'number' && typeof end === 'number' && typeof step === 'number') {
    for (let id = start; step > 0 ? id < end : id > end; id += step) yield [id];
  } else {
    for (let id = BigInt(start); step > 0 ? id < end : id > end; id += BigInt(step)) yield [toInt64(id)];
  }
}

function between(start: Int64, end: Int64, step: Int64 = 1): Iterable<List> {
  if (step === 0) throw rowError('FAILED_FUNCTION_CALL', 'The step of range cannot be 0.');
  return counting(start, end, step);
}

export const range: GeneratorDefinition = {
  kind: 'generator',
  name: 'range',
  parameters: ['start', 'end', 'step', 'partitions'],
  summary:
    'A row for each number from the start up to the end, which is left out. One argument is the end, from 0.',
  examples: [
    ['* FROM range(3)', '0; 1; 2'],
    ['id FROM range(10, 0, -4)', '10; 6; 2'],
  ],
  signatures: [
    generating([BIGINT], 'id', () => ({ columns, kernel: (end) => between(0, end) })),
    generating([BIGINT, BIGINT, optional(BIGINT), optional(INT)], 'id', () => ({
      columns,
      kernel: between,
    })),
  ],
};
