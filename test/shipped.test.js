// The bundles that ship give the same rows however the work is cut up: by threads, by memory and by chunks.
import assert from 'node:assert/strict';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import t from 'tap';
import { compile } from '../dist/library/index.js';
import { holdsAsync, SEED } from './support/checks.js';
import { folderWith, sqlx } from './support/command.js';
import { ndjsonOf, range } from './support/tables.js';

const record = fc.record({
  k: fc.nat(50_000),
  amount: fc.double({ min: -1e6, max: 1e6, noNaN: true }),
  note: fc.string(),
});
const sample = fc.sample(record, { seed: SEED, numRuns: 500, unbiased: true });

t.test('the command, on any threads and in any memory', async (t) => {
  // Threads start only for an input of 16 MiB.
  const records = range(40_000, (id) => ({
    id,
    ...sample[id % 499],
    k: (id * sample[id % 500].k) % 20_011,
    pad: 'x'.repeat(400),
  }));
  const cwd = folderWith(t, { 'in.ndjson': ndjsonOf(records) });
  const sql =
    'SELECT t.k, sum(u.amount / 3) AS sum, max(t.note) AS note FROM t JOIN u ON t.k = u.id GROUP BY t.k';
  const run = (...flags) => sqlx([sql, 'in.ndjson', '--table', 'u=in.ndjson', '--stats', ...flags], { cwd });
  const [plain, cut] = [await run('--threads', '1'), await run('--threads', '3', '--max-memory', '1MB')];
  t.match(cut.stderr, /spilled/);
  t.ok(plain.stdout.length > 100_000 && cut.stdout === plain.stdout);
});

t.test('the library, on any cut of its input', async (t) => {
  const bytes = Buffer.from(ndjsonOf(sample.slice(0, 100)));
  const queries = [
    'SELECT k % 7 AS k, sum(amount) AS sum GROUP BY 1',
    'SELECT DISTINCT note',
    'SELECT * ORDER BY note',
  ].map((sql) => compile(sql, { input: 'ndjson', output: 'ndjson' }));
  const outputOf = (query, cuts) => {
    const stream = query.transform();
    for (const [index, end] of [...cuts, bytes.length].entries())
      stream.write(bytes.subarray(cuts[index - 1], end));
    return text(stream.end());
  };
  const cuts = fc
    .array(fc.nat(bytes.length), { maxLength: 30 })
    .map((ends) => ends.toSorted((a, b) => a - b));
  await holdsAsync(t, 'equals one chunk', 40, fc.constantFrom(...queries), cuts, async (query, ends) => {
    assert.equal(await outputOf(query, ends), await outputOf(query, []));
  });
});
