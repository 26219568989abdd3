import { deepStrictEqual } from 'node:assert';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import t from 'tap';
import { compile } from '../dist/lib/index.js';
import { startFeed } from './support/feeds.js';

const at = (seconds, more) => ({ ts: new Date(1000 * seconds), ...more });
const timed = (delay) => `FROM t WATERMARK ts DELAY OF INTERVAL ${delay} SECONDS`;
const sorted = (rows) => rows.map((row) => JSON.stringify(row)).sort();
const bounds = (name) => `unix_seconds(${name}.start) AS s, unix_seconds(${name}.end) AS e`;

function rowsOf(sql, records, options) {
  const feed = startFeed(sql, options);
  feed.push(...records);
  return feed.end();
}

// test/spark/record-streaming.py has recorded these.
const recorded = readFileSync(new URL('spark/streaming.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n');
for (const { what, sql, steps } of recorded.map((line) => JSON.parse(line))) {
  t.test(`as in Structured Streaming: ${what}`, async (t) => {
    // A difference that is meant: Spark's dropDuplicates takes a row exactly at the watermark for late.
    if (sql.includes('DISTINCT ON')) steps.at(-1).rows.push({ k: 'd', s: 20 });
    const feed = startFeed(sql, { schema: 'k STRING, ts TIMESTAMP' });
    const given = steps.map(({ record }) => {
      feed.push(record);
      // Spark drops a late row without a word.
      return sorted(feed.rows.splice(0).filter((row) => row !== 'LATE_ROW'));
    });
    t.strictSame(
      given,
      steps.map(({ rows }) => sorted(rows)),
    );
  });
}

const EVENTS = fc.array(fc.record({ k: fc.constantFrom('a', 'b', 'c'), time: fc.nat(300) }), {
  maxLength: 40,
  size: 'max',
});

t.test('sessions are the runs of times with no wider gap, in any order of arrival', async (t) => {
  const plain = (events) =>
    ['a', 'b', 'c'].flatMap((key) => {
      const sessions = [];
      for (const { time } of events.filter(({ k }) => k === key).sort((a, b) => a.time - b.time)) {
        if (!(time <= sessions.at(-1)?.e)) sessions.push({ s: time, e: 0, k: key, n: 0, total: 0 });
        const last = sessions.at(-1);
        Object.assign(last, { e: time + 20, n: last.n + 1, total: last.total + time });
      }
      return sessions;
    });
  const same = fc.property(EVENTS, fc.constantFrom('', timed(1000)), (events, from) => {
    const sql = `SELECT ${bounds('session_window')}, k, count(*) AS n, sum(unix_seconds(ts)) AS total ${from}
      GROUP BY session_window(ts, INTERVAL 20 SECONDS), k`;
    deepStrictEqual(
      sorted(
        rowsOf(
          sql,
          events.map(({ k, time }) => at(time, { k })),
        ),
      ),
      sorted(plain(events)),
    );
  });
  t.doesNotThrow(() => fc.assert(same, { seed: 14, numRuns: 60 }));
});

t.test('what is done for each closed window gives the rows of a batch, as the window closes', async (t) => {
  const counts = (from) =>
    `(SELECT window AS w, window.start AS t, k, count(*) AS n ${from} GROUP BY window(ts, '1 minute'), k)`;
  const queries = [
    (from) =>
      `SELECT t, k FROM ${counts(from)} QUALIFY row_number() OVER (PARTITION BY t ORDER BY n DESC, k) <= 2`,
    (from) =>
      `SELECT t, k, n / sum(n) OVER (PARTITION BY w.end) AS part, rank() OVER (PARTITION BY w, n ORDER BY k) AS r FROM ${counts(from)}`,
    (from) => `SELECT t, max(n) AS most, count(DISTINCT n) AS kinds FROM ${counts(from)} GROUP BY t`,
    (from) => `SELECT DISTINCT ON (t) t, k FROM (SELECT * FROM ${counts(from)} WHERE k = 'a')`,
    (from) => `SELECT window.end, sum(n) AS n FROM ${counts(from)} GROUP BY window(w, '2 minutes')`,
  ];
  for (const query of queries) {
    const same = fc.property(EVENTS, (events) => {
      const records = events.sort((a, b) => a.time - b.time).map(({ k, time }) => at(time, { k }));
      const feed = startFeed(query(timed(0)));
      feed.push(...records, at(10_000, { k: 'z' }));
      deepStrictEqual(sorted(feed.rows), sorted(rowsOf(query(''), records)));
    });
    t.doesNotThrow(() => fc.assert(same, { seed: 14, numRuns: 10 }), query(''));
  }
});

t.test('sessions that start together are not taken for one closed window', async (t) => {
  const sql = `SELECT k, count(*) OVER (PARTITION BY session_window.start) AS n ${timed(0)} GROUP BY k, session_window(ts, '30 seconds')`;
  const records = [at(0, { k: 'a' }), at(0, { k: 'b' }), at(20, { k: 'b' }), at(40, { k: 'b' })];
  t.same(rowsOf(sql, records), [
    { k: 'a', n: 2 },
    { k: 'b', n: 2 },
  ]);
});

t.test('DISTINCT remembers a key until the watermark has passed its time', async (t) => {
  const records = [
    [0, 1],
    [10, 2],
    [10, 1],
    [11, 3],
    [11, 1],
    [0, 2],
    [0, 4],
  ].map(([time, id]) => at(time, { id }));
  const ids = [{ id: 1 }, { id: 2 }, { id: 3 }, { id: 1 }, 'LATE_ROW'];
  t.same(rowsOf(`SELECT DISTINCT id ${timed(10)}`, records), ids);
  t.same(rowsOf(`WITH e AS (SELECT id ${timed(10)}) SELECT DISTINCT ON (id) id FROM e`, records), ids);
  t.same(
    rowsOf(`SELECT DISTINCT id ${timed(0)}`, [{ id: 1 }, at(99, { id: 2 }), { id: 1 }]),
    ids.slice(0, 2),
  );
});

t.test('state stays flat under a watermark', async (t) => {
  const queries = [
    `SELECT DISTINCT id ${timed(10)}`,
    `SELECT id, count(*) AS n ${timed(10)} GROUP BY id, session_window(ts, '5 seconds')`,
    `SELECT id ${timed(10)} GROUP BY id, window(ts, '1 minute') QUALIFY rank() OVER (PARTITION BY window ORDER BY id) > 0`,
  ];
  const records = Array.from({ length: 30_000 }, (_, id) => at(id, { id }));
  for (const sql of queries)
    t.equal(rowsOf(sql, records, { maxMemory: 512 * 1024 }).length, records.length, sql);
});

t.test('a row from the future is set aside once, and moves nothing', async (t) => {
  const records = [at(10), at(4000), at(20), at(3620)];
  const counted = (group) =>
    rowsOf(`SELECT count(*) AS n ${timed(0)} GROUP BY ${group}`, records, { maxFuture: '1h' });
  const [one, two] = [{ n: 1 }, { n: 2 }];
  t.same(counted("window(ts, '2 minutes', '1 minute')"), ['FUTURE_ROW', two, two, one, one]);
  t.same(counted("session_window(ts, '1 minute')"), ['FUTURE_ROW', two, one]);
  t.same(rowsOf(`SELECT DISTINCT 1 AS n ${timed(99)}`, records, { maxFuture: '1h' }), [one, 'FUTURE_ROW']);
});

t.test("a driver can hold the run's clock back, and move it on", async (t) => {
  const { run, rows, push, tick } = startFeed(
    `SELECT count(*) AS n ${timed(5)} GROUP BY window(ts, '1 minute')`,
  );
  run.clock.holdAt(0);
  push(at(10), at(100), at(20));
  t.same([rows, run.clock.takeRecent(), run.clock.takeRecent()], [[], 100e6, -Infinity]);
  run.clock.holdAt(65e6);
  tick();
  t.same(rows.splice(0), [{ n: 2 }]);
  run.clock.waited(24_999, 1000);
  tick();
  t.same(rows, []);
  run.clock.waited(1, 1000);
  tick();
  t.same(rows, [{ n: 1 }]);
});

t.test('the WATERMARK clause', async (t) => {
  const sql =
    "SELECT count(*) AS n FROM t WATERMARK timestamp_millis(ms) AS at DELAY OF INTERVAL 0 SECONDS GROUP BY window(at, '1 second')";
  const feed = startFeed(sql, { watermark: '1h' });
  feed.push({ ms: 1 }, { ms: 1000 });
  t.same(feed.rows, [{ n: 1 }], 'names an expression, and wins over the option');
  t.throws(() => compile(`SELECT * ${timed(1)}`, { schema: 'ts BIGINT' }), { code: 'DATATYPE_MISMATCH' });
  t.throws(() => compile(`SELECT * ${timed(-1)}`), { message: /not negative/ });
  t.throws(() => compile('SELECT * FROM t WATERMARK ts DELAY OF INTERVAL 1 MONTH'), {
    message: /days or smaller/,
  });
  t.same(rowsOf('SELECT count(*) AS n GROUP BY session_window(ts, gap)', [at(0, { gap: 'soon' })]).length, 1);
});
