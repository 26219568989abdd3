// A query that spills gives what it gives in memory: the same rows and errors, in the same order.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import t from 'tap';
import { compile } from '../dist/library/index.js';
import { allHold, SEED } from './support/checks.js';
import { chunked, execute } from './support/engine.js';
import { collect } from './support/streams.js';
import { ndjsonOf, range } from './support/tables.js';

const key = fc.oneof(
  { weight: 8, arbitrary: fc.nat(900) },
  { weight: 4, arbitrary: fc.nat(900).map(String) },
  { weight: 1, arbitrary: fc.constantFrom(null, '007', 7.5, true, '', 'é😀', '\ud800', [1], { a: 1 }) },
);
const record = fc.record({
  k: key,
  g: fc.nat(3),
  n: fc.integer({ min: -50, max: 50 }),
  text: fc.string({ maxLength: 30 }),
});
const sample = (numRuns, seed) =>
  fc.sample(record, { seed, numRuns, unbiased: true }).map((fields, id) => ({ id, ...fields }));

const table = join(t.testdir(), 'u.ndjson');
writeFileSync(table, ndjsonOf(sample(1500, SEED + 1)));
const input = {
  input: 'ndjson',
  chunks: chunked(ndjsonOf(sample(2000, SEED)), 3000),
  tableFiles: { u: table },
};

const QUERIES = [
  'SELECT * ORDER BY k DESC, n',
  'SELECT id, text ORDER BY text LIMIT 700',
  'SELECT DISTINCT k, g',
  'SELECT k, count(*) AS c, avg(n / 7) AS mean, min(text) AS least, collect_list(id) AS ids, median(n) AS middle GROUP BY k',
  'SELECT k, 100 div sum(n) AS share, corr(n, id) AS link GROUP BY k',
  'SELECT g, count(DISTINCT k) AS keys, count(DISTINCT text) AS texts, sum(n / 3) AS sum GROUP BY g',
  'SELECT id, rank() OVER (PARTITION BY k ORDER BY n) AS place, lag(text) OVER (PARTITION BY k ORDER BY n) AS before',
  'SELECT id, text, sum(n) OVER (ORDER BY id ROWS BETWEEN 1500 PRECEDING AND 1400 PRECEDING) AS near',
  'SELECT id, max(n) OVER (PARTITION BY k) AS most',
  'SELECT id, sum(n) OVER (PARTITION BY k ROWS 2 PRECEDING) AS recent',
  'SELECT id, text FROM (SELECT id, text, row_number() OVER (PARTITION BY k ORDER BY n) AS place FROM t) WHERE place <= 2',
  'SELECT t.id, u.id AS other, u.text FROM t JOIN u ON t.k = u.k',
  'SELECT t.id, u.id AS other FROM t FULL JOIN u ON t.k = u.k AND t.n < u.n',
  'SELECT t.id, a.text, b.n FROM t LEFT JOIN u a ON t.k = a.k LEFT JOIN u b ON a.id = b.k',
  'SELECT id, k IN (SELECT u.k FROM u WHERE u.k IS NOT NULL) AS known FROM t',
  'WITH c AS (SELECT id, text, rand(1) AS r FROM t) SELECT * FROM c UNION ALL SELECT * FROM c',
];

t.test('spilled equals in memory', (t) =>
  allHold(t, 'queries', QUERIES, async (sql) => {
    const inMemory = await execute(sql, input);
    const spilled = await execute(sql, {
      ...input,
      maxMemory: 20_000,
      maxSpill: Infinity,
      tuning: { leastSpill: 0, sliceSize: 2000 },
    });
    try {
      assert.equal(inMemory.outcome.failure, undefined);
      assert.deepEqual(spilled.outcome, inMemory.outcome);
      assert.ok(spilled.spilled > 0 && inMemory.spilled === 0, 'It did not spill.');
    } catch (error) {
      return `${sql}: ${error.message.slice(0, 1000)}`;
    }
  }),
);

t.test('a partition that is too large is shared out again', async (t) => {
  const keys = 'SELECT explode(sequence(1, 30000)) AS n FROM t';
  const sql = `SELECT count(*) AS n, sum(a.n) AS sum FROM (SELECT DISTINCT n FROM (${keys})) a JOIN (${keys}) b ON a.n = b.n`;
  const { outcome } = await execute(sql, {
    chunks: ['{}'],
    maxMemory: 12_000,
    maxSpill: Infinity,
    tuning: { leastSpill: 0 },
  });
  t.equal(outcome.output, '{"n":30000,"sum":450015000}\n');
});

t.test("a program's objects stay themselves in memory, and spill as their values", async (t) => {
  const records = range(6000, (n) => ({ n, at: new Date(n), tags: [`t${n}`] }));
  const sorted = (options) => collect(compile('SELECT * ORDER BY n DESC', options).run(records));
  t.equal((await sorted({}))[0], records.at(-1));
  t.doesNotThrow(
    assert.deepEqual.bind(
      null,
      await sorted({ maxMemory: 500_000, maxSpill: Infinity }),
      records.toReversed(),
    ),
  );
  await t.rejects(
    sorted({ maxMemory: 500_000 }),
    { code: 'MEMORY_LIMIT_EXCEEDED' },
    'maxMemory alone forbids it',
  );
  await t.rejects(sorted({ maxMemory: 500_000, maxSpill: 10_000 }), {
    code: 'MEMORY_LIMIT_EXCEEDED',
    message: /may spill/,
  });
});

t.test('what one key holds cannot spill', async (t) => {
  const sql = 'SELECT size(collect_list(n)) FROM (SELECT explode(sequence(1, 50000)) AS n FROM t)';
  const { outcome } = await execute(sql, { chunks: ['{}'], maxMemory: 500_000, maxSpill: Infinity });
  t.match(outcome.failure, { code: 'MEMORY_LIMIT_EXCEEDED', message: /one key/ });
});
