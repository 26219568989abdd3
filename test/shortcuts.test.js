// The shortcuts of sorting and grouping, each against the long way.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { rowOrder, sortedRows } from '../dist/lib/functions/aggregate/row-order.js';
import { compile } from '../dist/lib/index.js';
import { VARIANT } from '../dist/lib/types/types.js';
import { parseJson } from '../dist/lib/values/json/parse.js';
import { joinKeys, keyJoiner } from '../dist/lib/values/key.js';
import { holdsAsync } from './support/checks.js';
import { collect } from './support/streams.js';

t.test('sorting by leads', async (t) => {
  const spellings =
    '0 -0 1 1.0 1.50 -2.5 1e400 NaN -Infinity 9007199254740993 9007199254740994 "1" true null [1]';
  const value = fc.constantFrom(...spellings.split(' ')).map(parseJson);
  const direction = fc.record({ descending: fc.boolean(), nullsFirst: fc.boolean() });
  const cases = fc.tuple(fc.array(fc.tuple(value, value), { size: 'medium' }), direction, direction);
  await holdsAsync(t, 'equals sorting by comparisons', 300, cases, async ([rows, ...directions]) => {
    const keys = directions.map((direction, index) => ({ ...direction, index, type: VARIANT }));
    const order = rowOrder(keys, { timeZone: 'UTC' });
    assert.deepEqual(sortedRows(rows, order), rows.toSorted(order.compare));
  });
});

t.test('remembered keys', async (t) => {
  // The long text fills the joiner, so that it starts afresh or gives up.
  const key = fc.constantFrom(
    '',
    '1',
    '1,',
    'x'.repeat(300_000),
    1,
    0,
    -0,
    Number.NaN,
    2n ** 60n,
    true,
    null,
  );
  const sequences = fc.array(fc.array(key, { maxLength: 3 }), { size: 'medium' });
  await holdsAsync(t, 'equal joined ones', 50, fc.tuple(sequences, fc.nat(9)), async ([all, repeats]) => {
    const join = keyJoiner();
    for (const keys of all)
      for (let turn = 0; turn <= repeats; turn++) assert.ok(join(keys) === joinKeys(keys));
  });
});

t.test('remembered time windows', async (t) => {
  const seconds = fc.integer({ min: 1, max: 7 });
  const cases = fc.tuple(seconds, seconds, fc.array(fc.integer({ min: -12, max: 12 }), { size: 'medium' }));
  await holdsAsync(t, 'hold the times that they should', 100, cases, async ([slide, more, times]) => {
    const length = slide + more - 1;
    const sql = `SELECT id, unix_seconds(window.start) AS start
      GROUP BY id, window(timestamp_seconds(time), '${length} seconds', '${slide} seconds')`;
    const starts = Array.from({ length: 61 }, (_, index) => (index - 30) * slide);
    const expected = times.flatMap((time, id) =>
      starts.filter((start) => start <= time && time < start + length).map((start) => ({ id, start })),
    );
    assert.deepEqual(await collect(compile(sql).run(times.map((time, id) => ({ id, time })))), expected);
  });
});
