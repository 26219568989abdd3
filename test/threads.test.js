// Several threads give what one gives: the same bytes, errors, line numbers, rejects and warnings.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import t from 'tap';
import { coresOfQuota } from '../dist/lib/hosts/node/threads.js';
import { allHold, SEED } from './support/checks.js';
import { inputOf, LAYOUTS, plans, QUERY } from './support/damaged.js';
import { chunked, execute } from './support/engine.js';

const RECORDS = 1500;
const SUMS =
  'SELECT key, count(*) AS c, sum(amount) AS total, avg(amount / n) AS mean, stddev(amount) AS spread, last(id) AS id GROUP BY key';

/** Starting a worker takes far longer than a run, so the runs are few and their inputs large. */
const JOBS = [
  { layout: 'NDJSON', sql: `${QUERY} AND nte IS NULL` },
  { layout: 'NDJSON', sql: SUMS, threads: 3 },
  { layout: 'NDJSON', sql: 'SELECT * EXCEPT (secret) WHERE keep', files: 2 },
  { layout: 'NDJSON', sql: QUERY, maxErrors: 150 },
  { layout: 'NDJSON', sql: QUERY, onError: 'fail', soundUntil: 1200 },
  { layout: 'NDJSON', sql: `${QUERY} LIMIT 300` },
  { layout: 'NDJSON with CRLF and blank lines', sql: QUERY, maxRecordSize: 300 },
  { layout: 'pretty-printed JSON', sql: QUERY },
  { layout: 'pretty-printed JSON', sql: SUMS },
  { layout: 'a JSON array', sql: QUERY, shared: false },
  { layout: 'a JSON array', sql: SUMS, shared: false },
  { layout: 'CSV', sql: QUERY, output: 'csv', threads: 3 },
  { layout: 'CSV', sql: SUMS, files: 2, output: 'json' },
  { layout: 'CSV', sql: QUERY, piped: true },
  { layout: 'NDJSON', sql: 'SELECT id, 100 div n AS share ORDER BY amount, key LIMIT 200', piped: true },
  {
    layout: 'NDJSON',
    sql: 'SELECT 100 div n AS share, key FROM (SELECT DISTINCT n, key FROM t)',
    output: 'markdown',
  },
  {
    layout: 'NDJSON',
    sql: 'SELECT id, 100 div n AS share FROM (SELECT * FROM t ORDER BY key DESC, amount)',
    output: 'json',
    sliced: true,
  },
  { layout: 'CSV', sql: 'SELECT id, key ORDER BY key OFFSET 7', threads: 3, sliced: true },
  { layout: 'NDJSON', sql: 'SELECT a.id, b.note FROM t a JOIN t b ON a.id = b.n WHERE a.keep' },
  { layout: 'NDJSON', sql: SUMS, dies: true, shared: false },
  { layout: 'CSV', sql: SUMS, onError: 'fail', soundUntil: 1200 },
  { layout: 'CSV with CRLF', sql: `${QUERY} AND key <> 'k1'`, maxRecordSize: 300 },
];

let [splitsFromWorkers, slicesFromWorkers] = [0, 0];
process.on('worker', (worker) =>
  worker.on('message', ({ attempt }) => {
    if (attempt?.sightings) splitsFromWorkers++;
    else if (attempt) slicesFromWorkers++;
  }),
);

const folder = t.testdir();

function writeInput(name, layout, soundUntil, seed) {
  const planned = fc.sample(plans, { seed, numRuns: RECORDS, unbiased: true });
  const mended = planned.map((plan, index) => (index < soundUntil ? { ...plan, fate: 'out' } : plan));
  const path = join(folder, name);
  writeFileSync(path, inputOf(layout, mended).bytes);
  return path;
}

/** Starts threads that are killed after their first few splits. */
const dying = (start) => (setup, listeners) => {
  const thread = start(setup, listeners);
  let posted = 0;
  return { ...thread, post: (message) => (++posted === 20 ? thread.stop() : thread.post(message)) };
};

async function compare(
  {
    layout,
    sql,
    threads = 2,
    files = 1,
    soundUntil = 1,
    shared = true,
    piped = false,
    dies = false,
    sliced = false,
    ...rest
  },
  seed,
) {
  const paths = Array.from({ length: files }, (_, index) =>
    writeInput(`input-${index}`, LAYOUTS[layout], soundUntil, seed + index),
  );
  const [splitSize] = fc.sample(fc.integer({ min: 100, max: 3000 }), { seed, numRuns: 1, unbiased: true });
  const options = {
    input: LAYOUTS[layout].input,
    ...(piped ? { chunks: chunked(readFileSync(paths[0]), splitSize) } : { files: paths }),
    tuning: { splitSize, sliceSize: splitSize, bytesForThreads: 1, awaitThreads: true },
    ...rest,
  };

  const one = await execute(sql, options);
  [splitsFromWorkers, slicesFromWorkers] = [0, 0];
  const several = await execute(sql, { ...options, threads, ...(dies && { wrapThreads: dying }) });
  assert.deepEqual(several.outcome, one.outcome);
  assert.ok(
    one.outcome.rejects.length > 0 || one.outcome.failure?.line > soundUntil,
    'The input has no bad record.',
  );
  if (!one.outcome.failure && !sql.includes('LIMIT')) assert.equal(several.records, one.records);
  if (shared) assert.ok(splitsFromWorkers > 10, `Workers ran ${splitsFromWorkers} splits.`);
  if (sliced) assert.ok(slicesFromWorkers > 0, 'Workers ran no slice of the sort.');
}

t.test('several threads give what one gives', (t) =>
  allHold(t, 'jobs', [...JOBS.entries()], ([index, job]) =>
    compare(job, SEED * 1000 + index * 10).catch(
      (error) => `${JSON.stringify(job)}: ${error.message.slice(0, 2000)}`,
    ),
  ),
);

t.test("a container's quota limits the cores", async (t) => {
  const cores = (files) => coresOfQuota((path) => files[path.replace('/sys/fs/cgroup', '')] ?? '');
  t.equal(cores({}), Infinity);
  t.equal(cores({ '/cpu.max': 'max 100000\n' }), Infinity);
  t.equal(cores({ '/cpu.max': '150000 100000\n' }), 2);
  t.equal(
    cores({
      '/proc/self/cgroup': '0::/a/b\n',
      '/a/cpu.max': '50000 100000\n',
      '/a/b/cpu.max': 'max 100000\n',
    }),
    1,
  );
  t.equal(cores({ '/cpu/cpu.cfs_quota_us': '300000\n', '/cpu/cpu.cfs_period_us': '100000\n' }), 3);
  t.equal(cores({ '/cpu/cpu.cfs_quota_us': '-1\n', '/cpu/cpu.cfs_period_us': '100000\n' }), Infinity);
});
