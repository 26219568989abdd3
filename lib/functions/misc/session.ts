/** What a local Spark with no catalog says of itself, so that queries that ask keep working. */
import { BIGINT, INT, type SqlType, STRING } from '../../types/types.js';
import { type Definition, generic, scalar } from '../definition.js';

function constant(
  [name, ...aliases]: readonly string[],
  returns: SqlType,
  value: string | number,
  summary: string,
): Definition {
  return scalar({
    name,
    aliases,
    parameters: [],
    summary,
    examples: [[`${name}()`, JSON.stringify(value)]],
    signatures: [generic([], returns, () => ({ returns, kernel: () => value }))],
  });
}

export const sessionFunctions: readonly Definition[] = [
  constant(['current_catalog'], STRING, 'spark_catalog', "Spark's default catalog. There is no other."),
  constant(
    ['current_schema', 'current_database'],
    STRING,
    'default',
    "Spark's default schema. There is no other.",
  ),
  constant(
    ['spark_partition_id'],
    INT,
    0,
    'Always 0: the input counts as one partition, on any number of threads.',
  ),
  constant(
    ['input_file_block_start', 'input_file_block_length'],
    BIGINT,
    -1,
    "Always -1, which is Spark's answer for input that is not read in blocks.",
  ),
  constant(
    ['version'],
    STRING,
    '4.1.2 sqlx',
    'The version of Spark whose answers sqlx gives, and then sqlx in place of a revision.',
  ),
];
