import { deepStrictEqual } from 'node:assert';
import { once } from 'node:events';
import { join } from 'node:path';
import t from 'tap';
import { sqlx } from '../dist/lib/index.js';
import { folderWith, start } from './support/command.js';
import { startFeed } from './support/feeds.js';
import { STATEFUL_QUERIES, TABLES } from './support/stateful.js';

const RECORDS = Array.from({ length: 30 }, (_, id) => ({
  id,
  k: 'abc'[(id * id) % 3],
  v: (id * 7) % 5,
  ts: new Date(id * 9000),
}));

function batch(sql, records) {
  const feed = startFeed(sql, { tables: TABLES });
  feed.push(...records);
  return feed.end();
}

t.test('a result so far is that of the input so far, and leaves the run as it was', async (t) => {
  const others = [
    'SELECT name, n FROM (SELECT k, count(*) AS n FROM t GROUP BY k) JOIN names ON k = key',
    'SELECT key AS k, 0 AS n FROM names UNION ALL SELECT k, count(*) FROM t GROUP BY k UNION ALL SELECT name, 1 FROM names',
    'SELECT count(*) AS n FROM names WHERE key IN (SELECT k FROM t WHERE id > 12 AND id % 3 = 0)',
  ];
  for (const sql of [...STATEFUL_QUERIES, ...others]) {
    const feed = startFeed(sql, { tables: TABLES, every: '1h' });
    if (!feed.run.editions) continue;
    const same = () => {
      feed.push(...RECORDS.slice(0, 10));
      feed.giveSoFar();
      deepStrictEqual(feed.rows.splice(0), batch(sql, RECORDS.slice(0, 10)));
      feed.push(...RECORDS.slice(10));
      deepStrictEqual(feed.end(), batch(sql, RECORDS));
    };
    t.doesNotThrow(same, sql);
  }
});

t.test('a result is given only when it has changed, and in update mode only its new rows', async (t) => {
  const editions = (outputMode, sql) => {
    const feed = startFeed(sql, { every: '1h', outputMode });
    const given = [['a', 'b'], ['skipped'], ['b', 'c']].map((keys) => {
      feed.push(...keys.map((k) => ({ k })));
      feed.giveSoFar();
      return feed.rows.splice(0);
    });
    return [...given, feed.end()].map((rows) => rows.map((row) => Object.values(row).join('')).join());
  };
  const sql = "SELECT k, count(*) AS n WHERE k <> 'skipped' GROUP BY k";
  t.same(editions('complete', sql), ['a1,b1', '', 'a1,b2,c1', '']);
  t.same(editions('update', sql), ['a1,b1', '', 'b2,c1', '']);
  t.same(editions('update', 'SELECT k ORDER BY k'), ['a,b', 'skipped', 'b,c', ''], 'equal rows are counted');
});

t.test('a stream gives its result so far, and an idle one closes its window', async (t) => {
  const first = async (sql, options, chunk) => {
    const stream = sqlx(sql, options);
    stream.write(chunk);
    const [row] = await once(stream, 'data');
    stream.destroy();
    return Buffer.isBuffer(row) ? row.toString() : row;
  };
  const record = { k: 'a', ts: '2030-01-01T00:00:00.99Z' };
  const windows = "SELECT count(*) AS n GROUP BY window(ts, '1 second')";
  for (const [input, chunk] of [
    [undefined, record],
    ['ndjson', `${JSON.stringify(record)}\n`],
  ]) {
    t.same(await first('SELECT k, count(*) AS n GROUP BY k', { input, every: '5ms' }, chunk), {
      k: 'a',
      n: 1,
    });
    t.same(
      await first(windows, { input, watermark: '0s', idle: '5ms', output: 'ndjson' }, chunk),
      '{"n":1}\n',
    );
  }
});

t.test('options that could not work are refused', async (t) => {
  const refusal = (sql, options) => t.throws(() => startFeed(sql, options), { code: 'INVALID_OPTION' });
  refusal('SELECT count(*)', { every: '0s' });
  refusal('SELECT count(*) FROM t WHERE v > (SELECT avg(v) FROM t)', { every: '1s' });
  refusal('SELECT count(*)', { outputMode: 'update' });
  refusal('SELECT count(*)', { idle: '1s' });
  refusal("SELECT count(*) GROUP BY session_window(ts, '1 minute')", { maxFuture: '1s' });
  t.throws(() => startFeed('SELECT count(*)', { every: 'often' }), { message: /no duration/ });
});

t.test('CSV has one header, and a table in a file is read for each result', async (t) => {
  const cwd = folderWith(t, { 'names.csv': 'key\na\nb\n' });
  const sql =
    'SELECT key, n FROM names LEFT JOIN (SELECT k, count(*) AS n FROM t GROUP BY k) ON key = k ORDER BY key';
  const { child, shows, result } = start([
    '--every',
    '10ms',
    '-o',
    'csv',
    '--table',
    `names=${join(cwd, 'names.csv')}`,
    sql,
  ]);
  child.stdin.write('{"k":"a"}\n');
  await shows('stdout', /a,1\nb,\n/);
  child.stdin.end('{"k":"b"}\n');
  t.same(await result, { stdout: 'key,n\na,1\nb,\na,1\nb,1\n', stderr: '', status: 0 });
});
