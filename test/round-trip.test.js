// Each format that has both directions reads back what it has written.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { INPUT_FORMATS, OUTPUT_FORMATS } from '../dist/lib/formats/index.js';
import { holdsAsync } from './support/checks.js';
import { execute } from './support/engine.js';

const text = fc.string({ unit: fc.constantFrom(...'ab1 ,;="\'\\\t\n\r#é😀\0'), maxLength: 8 });
const instant = fc.date({ min: new Date('0001-01-01'), max: new Date('9999-12-31'), noInvalidDate: true });
const json = (arbitrary) => arbitrary.map((value) => JSON.stringify(value));
const nullable = (arbitrary) => fc.option(arbitrary, { nil: 'null' });

/** A type, and the JSON of some values of it. */
const scalar = fc.constantFrom(
  ['BOOLEAN', json(fc.boolean())],
  ['TINYINT', json(fc.integer({ min: -128, max: 127 }))],
  ['INT', json(fc.integer())],
  ['BIGINT', fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }).map(String)],
  ['FLOAT', json(fc.float().map(String))],
  ['DOUBLE', json(fc.double().map(String))],
  ...[4, 13, 33].map((digits) => [
    `DECIMAL(${digits + 5},5)`,
    fc
      .bigInt({ min: 1n - 10n ** BigInt(digits), max: 10n ** BigInt(digits) - 1n })
      .map((whole) => `${whole}.01234`),
  ]),
  ['STRING', json(text)],
  ['BINARY', json(fc.base64String({ maxLength: 8 }))],
  ['DATE', json(instant.map((date) => date.toISOString().slice(0, 10)))],
  ['TIMESTAMP', json(instant.map((date) => date.toISOString().replace('Z', '123Z')))],
  ['TIMESTAMP_NTZ', json(instant.map((date) => date.toISOString().replace('Z', '')))],
);

const { column } = fc.letrec((tie) => ({
  column: fc.oneof(
    { maxDepth: 3 },
    { arbitrary: scalar, weight: 3 },
    tie('column').map(([type, value]) => [
      `ARRAY<${type}>`,
      fc.array(nullable(value), { maxLength: 3 }).map((items) => `[${items}]`),
    ]),
    tie('column').map(([type, value]) => [
      `MAP<INT, ${type}>`,
      fc
        .array(nullable(value), { maxLength: 2 })
        .map((items) => `{${items.map((item, key) => `"${key}":${item}`)}}`),
    ]),
    fc
      .tuple(tie('column'), tie('column'))
      .map(([[leftType, left], [rightType, right]]) => [
        `STRUCT<l: ${leftType}, r: ${rightType}>`,
        fc.tuple(nullable(left), nullable(right)).map(([l, r]) => `{"l":${l},"r":${r}}`),
      ]),
  ),
}));

/** It has an id, since CSV cannot spell a row of NULLs alone. */
const table = fc.array(column, { minLength: 1, maxLength: 4 }).chain((columns) =>
  fc.array(fc.tuple(...columns.map(([, value]) => nullable(value))), { maxLength: 5 }).map((rows) => ({
    schema: `id INT, ${columns.map(([type], index) => `c${index} ${type}`)}`,
    records: rows.map((row, id) => `{"id":${id},${row.map((value, index) => `"c${index}":${value}`)}}\n`),
  })),
);

async function convert(chunks, options) {
  const { bytes, outcome } = await execute('SELECT *', { chunks, onError: 'fail', ...options });
  assert.equal(outcome.failure, undefined);
  return bytes;
}

for (const format of INPUT_FORMATS.filter((name) => OUTPUT_FORMATS.includes(name))) {
  t.test(format, async (t) => {
    await holdsAsync(t, 'typed columns', 80, table, async ({ schema, records }) => {
      const written = await convert(records, { schema, input: 'ndjson', output: format });
      // Parquet brings its own types.
      const back = await convert([written], { input: format, ...(format !== 'parquet' && { schema }) });
      assert.equal(String(back), String(await convert(records, { schema, input: 'ndjson' })));
    });
  });
}
