import { DATE, type SqlType, STRING, TIMESTAMP, TIMESTAMP_NTZ } from '../../types/types.js';
import { betweenDatetimes } from '../../values/time/cast.js';
import { MILLISECOND } from '../../values/time/micros.js';
import {
  type Definition,
  fixed,
  generic,
  prepared,
  type ScalarBinding,
  type Signature,
  scalar,
} from '../definition.js';

function nowAs(returns: SqlType): Signature<ScalarBinding> {
  return generic([], returns, ({ settings }) => {
    const now = betweenDatetimes(TIMESTAMP, returns, settings)(settings.now);
    return { returns, kernel: () => now };
  });
}

export const clockFunctions: readonly Definition[] = [
  scalar({
    name: 'current_timestamp',
    aliases: ['now'],
    parameters: [],
    summary: 'The time at which the query started. It is fixed for a query, however long its stream runs.',
    examples: [['now() = current_timestamp()', 'true']],
    signatures: [nowAs(TIMESTAMP)],
  }),
  scalar({
    name: 'clock_timestamp',
    parameters: [],
    summary: 'The time at which the row is computed, to the millisecond. Spark does not have it.',
    examples: [['clock_timestamp() >= now()', 'true']],
    volatile: true,
    signatures: [fixed([], TIMESTAMP, () => Date.now() * MILLISECOND)],
  }),
  scalar({
    name: 'current_date',
    aliases: ['curdate'],
    parameters: [],
    summary: "The date on which the query started, in the query's time zone. It is fixed for a query.",
    examples: [['current_date() = to_date(now())', 'true']],
    signatures: [nowAs(DATE)],
  }),
  scalar({
    name: 'localtimestamp',
    parameters: [],
    summary:
      "The wall-clock time at which the query started, in the query's time zone. It is fixed for a query.",
    examples: [['localtimestamp() = CAST(now() AS TIMESTAMP_NTZ)', 'true']],
    signatures: [nowAs(TIMESTAMP_NTZ)],
  }),
  scalar({
    name: 'current_timezone',
    parameters: [],
    summary: "The query's time zone, which is UTC unless another is given.",
    examples: [['current_timezone()', '"UTC"']],
    signatures: [prepared([], STRING, (call) => () => call.settings.timeZone)],
  }),
];
