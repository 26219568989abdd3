import { once } from 'node:events';
import { compose, Duplex, getDefaultHighWaterMark, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse as parseCsv } from 'csv-parse';
import ndjson from 'ndjson';
import t from 'tap';
import { compile, SqlxError, sqlx } from '../dist/lib/index.js';
import { node } from './support/command.js';
import { collect, counter, keeper, lineOf, MODES, numbered, settled, until } from './support/streams.js';

const EVENS = 'SELECT n WHERE n % 2 = 0';
const evens = numbered(100).filter(({ n }) => n % 2 === 0);
const FAILS_AT_40 = 'SELECT n WHERE 1 / (n - 40) <> 0';
const stall = () => new Promise(() => undefined);

for (const { name, options, encode, source, rows } of MODES) {
  const run = async (sql, records, more) => {
    const sink = keeper();
    await pipeline(source(records), sqlx(sql, { ...options, ...more }), sink);
    return rows(sink.chunks);
  };

  t.test(`${name}: fits each way of joining streams`, async (t) => {
    const [input, query] = [() => source(numbered(100)), () => sqlx(EVENS, options)];
    t.strictSame(await run(EVENS, numbered(100)), evens, 'pipeline');
    t.strictSame(rows(await collect(input().pipe(query()))), evens, 'pipe');
    t.strictSame(rows(await collect(compose(input(), query()))), evens, 'compose');
    t.strictSame(rows(await input().compose(query()).toArray()), evens, 'Readable#compose');
    const web = await collect(Readable.toWeb(input()).pipeThrough(Duplex.toWeb(query())));
    t.strictSame(rows(options.output ? web.map((bytes) => Buffer.from(bytes)) : web), evens, 'Web Streams');
    t.strictSame(await run(EVENS, []), []);
    t.strictSame(await run('SELECT count(*) AS c', []), [{ c: 0 }]);
  });

  t.test(`${name}: a row comes out before the next goes in`, async (t) => {
    const [query, sink] = [sqlx('SELECT n', options), keeper()];
    query.pipe(sink);
    for (const record of numbered(3)) {
      query.write(encode(record));
      await until(() => rows(sink.chunks).length === record.n + 1);
    }
    t.strictSame(rows(sink.chunks), numbered(3));
  });

  t.test(`${name}: a stalled sink stops the source`, async (t) => {
    const [numbers, sink] = [counter(encode), keeper(stall)];
    const running = pipeline(numbers.items, sqlx("SELECT n, repeat('x', 1000)", options), sink);
    // Node's own buffers hold more bytes from version 22 on.
    const buffered = options.input ? getDefaultHighWaterMark(false) / lineOf({ n: 0 }).length : 0;
    t.ok((await settled(() => numbers.made)) < buffered + 2500);
    sink.destroy(new Error('Gone'));
    await t.rejects(running, /Gone/);
    t.ok(numbers.closed);
  });

  t.test(`${name}: a stalled sink stops a sort or an aggregate that is flushing`, async (t) => {
    for (const from of ['SELECT n ORDER BY n DESC', 'SELECT n GROUP BY n']) {
      const query = sqlx(`SELECT n, repeat('x', 1000) FROM (${from})`, options);
      source(numbered(1500)).pipe(query);
      await until(() => query.readableLength > 0);
      t.ok((await settled(() => query.readableLength)) < (options.output ? 200_000 : 50));
      t.equal(rows(await collect(query)).length, 1500);
    }
  });

  t.test(`${name}: every row before an error reaches a slow sink`, async (t) => {
    const sink = keeper(() => sleep(1));
    const error = await pipeline(source(numbered(99)), sqlx(FAILS_AT_40, options), sink).catch((e) => e);
    t.ok(error instanceof SqlxError);
    t.has(error, { code: 'DIVIDE_BY_ZERO', kind: 'row', line: 41 });
    t.strictSame(rows(sink.chunks), numbered(40));

    const seen = [];
    await t.rejects(async () => {
      for await (const chunk of source(numbered(99)).pipe(sqlx(FAILS_AT_40, options)))
        seen.push(await sleep(1, chunk));
    }, /line 41/);
    t.strictSame(rows(seen), numbered(40));
  });

  t.test(`${name}: onError is awaited, and maxErrors ends the run`, async (t) => {
    const events = [];
    const onError = async ({ line }) => events.push(line, await sleep(3, 'done'));
    const odd = 'SELECT n WHERE 1 / (n % 2) > 0';
    t.strictSame(await run(odd, numbered(4), { onError }), [{ n: 1 }, { n: 3 }]);
    t.strictSame(events, [1, 'done', 3, 'done']);
    await t.rejects(run(odd, numbered(4), { onError: () => Promise.reject(new Error('Full')) }), /Full/);
    t.equal((await run(odd, numbered(4), { maxErrors: 2 })).length, 2);
    await t.rejects(run(odd, numbered(5), { maxErrors: 2 }), { code: 'TOO_MANY_ERRORS' });
  });

  t.test(`${name}: warns of a misspelt field, or with strict fails`, async (t) => {
    const warnings = [];
    await run('SELECT prise', [{ price: 1 }], { onWarning: (warning) => warnings.push(warning) });
    t.match(warnings, [{ code: 'FIELD_NEVER_SEEN', message: /Did you mean price/ }]);
    await t.rejects(run('SELECT prise', [{ price: 1 }], { strict: true }), { code: 'FIELD_NEVER_SEEN' });
  });

  t.test(`${name}: a signal ends the run`, async (t) => {
    for (const signal of [() => AbortSignal.abort(), () => AbortSignal.timeout(20)]) {
      const numbers = counter(encode);
      const query = sqlx('WHERE n < 0', { ...options, signal: signal() });
      await t.rejects(pipeline(numbers.items, query, keeper()), { name: 'AbortError' });
      t.ok(numbers.closed || numbers.made === 0);
    }
  });

  t.test(`${name}: leaving a loop closes the source`, async (t) => {
    const numbers = counter(encode);
    for await (const _ of compose(numbers.items, sqlx('SELECT n', options))) break;
    await until(() => numbers.closed);
    t.pass();
  });

  t.test(`${name}: a query may read its input twice`, async (t) => {
    const aboveAverage = 'SELECT n FROM input WHERE n > (SELECT avg(n) FROM input)';
    t.strictSame(await run(aboveAverage, numbered(100)), numbered(100).slice(50));
    const selfJoin = 'SELECT a.n FROM input a JOIN input b ON a.n + 1 = b.n';
    t.strictSame(await run(selfJoin, numbered(4)), numbered(3));
    const union = '(SELECT n FROM input LIMIT 1) UNION ALL SELECT n FROM input';
    t.strictSame(await run(union, numbered(50)), [{ n: 0 }, ...numbered(50)]);

    const lines = [];
    const onError = ({ line }) => lines.push(line);
    t.strictSame(await run(aboveAverage, [{ n: 1 }, { n: 'x' }, { n: 3 }], { onError }), [{ n: 3 }]);
    t.strictSame(lines, [2], 'a bad record is reported once');
  });

  t.test(`${name}: a watermark closes windows while the input is open`, async (t) => {
    const late = [];
    const sql = "SELECT count(*) AS c GROUP BY window(ts, '1 minute')";
    const query = sqlx(sql, { ...options, watermark: '10 seconds', onError: ({ code }) => late.push(code) });
    const sink = query.pipe(keeper());
    for (const time of ['00:05', '00:50', '01:10']) query.write(encode({ ts: `2030-01-01T09:${time}Z` }));
    await until(() => sink.chunks.length > 0);
    query.end(encode({ ts: '2030-01-01T09:00:59Z' }));
    await once(sink, 'finish');
    t.strictSame([rows(sink.chunks), late], [[{ c: 2 }, { c: 1 }], ['LATE_ROW']]);
  });
}

t.test('a row counts in those of its sliding windows that are open', async (t) => {
  const query = compile("SELECT count(*) AS c GROUP BY window(ts, '2 minutes', '1 minute')", {
    watermark: '0 seconds',
  });
  const records = ['00:30', '01:30', '00:40'].map((time) => ({ ts: `2030-01-01T09:${time}Z` }));
  t.strictSame(await collect(query.run(records)), [{ c: 1 }, { c: 3 }, { c: 1 }]);
});

t.test('ndjson and csv-parse fit on either side', async (t) => {
  const lines = () => Readable.from(numbered(100).map(lineOf));
  const last = (...streams) => pipeline(...streams, collect);
  t.equal(
    (await last(lines(), ndjson.parse(), sqlx(EVENS), ndjson.stringify())).join(''),
    evens.map(lineOf).join(''),
  );
  const bytes = sqlx(EVENS, { input: 'ndjson', output: 'ndjson' });
  t.strictSame(await last(Readable.from(numbered(100)), ndjson.stringify(), bytes, ndjson.parse()), evens);
  const csv = [parseCsv({ columns: true }), sqlx('WHERE n > 2', { output: 'csv' }), parseCsv()];
  t.strictSame(await last(Readable.from(['n,s\n2,a\n10,"b,c"\n']), ...csv), [
    ['n', 's'],
    ['10', 'b,c'],
  ]);
});

t.test('objects that come together are written together', async (t) => {
  const names = Readable.from([{ name: 'fig' }, { name: 'pomegranate' }]);
  const table = await text(names.pipe(sqlx('SELECT name, 1 AS n', { output: 'table' })));
  const columns = table
    .split('\n')
    .filter((line) => line.includes('1'))
    .map((line) => line.indexOf('1'));
  t.strictSame(columns, [columns[0], columns[0]]);
});

t.test('a CSV header binds the query, and an unknown column fails the stream', async (t) => {
  const csv = (sql) =>
    pipeline(Readable.from(['zi', 'p\n021', '34\n']), sqlx(sql, { input: 'csv' }), collect);
  t.strictSame(await csv('SELECT zip'), [{ zip: '02134' }]);
  await t.rejects(csv('SELECT zap'), { code: 'UNRESOLVED_COLUMN' });
});

t.test('run() takes any iterable, and closes it', async (t) => {
  const query = compile(EVENS);
  const all = numbered(100).map(lineOf).join('');
  const streams = [Readable.from(numbered(100)), new Blob([all]).stream()];
  for (const source of [numbered(100), new Set(numbered(100)), all, Buffer.from(all), ...streams])
    t.strictSame(await collect(query.run(source)), evens);
  t.strictSame(await collect(query.run('n\n1\n2\n', { input: 'csv' })), [{ n: '2' }]);
  t.throws(() => query.run({ n: 1 }), { code: 'INVALID_OPTION' });

  for (const numbers of [counter(), counter(lineOf)]) {
    for await (const _ of query.run(numbers.items)) break;
    await until(() => numbers.closed);
  }
  for (const signal of [AbortSignal.abort(), AbortSignal.timeout(20)]) {
    const idle = new Readable({ read: () => undefined });
    await Promise.all([t.rejects(collect(query.run(idle, { signal })), { name: 'AbortError' }), sleep(30)]);
    t.ok(idle.destroyed);
  }
});

t.test("run() gives the rows before an error, be it a record's or the source's", async (t) => {
  async function* breaking(encode) {
    yield* numbered(40).map(encode);
    throw new Error('Broken');
  }
  for (const [source, error] of [
    [numbered(99), /line 41/],
    [breaking((record) => record), /Broken/],
    [breaking(lineOf), /Broken/],
  ]) {
    const seen = [];
    await t.rejects(async () => {
      for await (const row of compile(FAILS_AT_40).run(source)) seen.push(await sleep(0, row));
    }, error);
    t.strictSame(seen, numbered(40));
  }
});

t.test('one query serves interleaved streams', async (t) => {
  const query = compile('SELECT count(DISTINCT n) AS c, max(n) AS most');
  const streams = MODES.map(({ options }) => query.transform(options));
  for (const { n } of numbered(50))
    for (const [index, stream] of streams.entries()) stream.write(MODES[index].encode({ n: n * index }));
  for (const [index, stream] of streams.entries())
    t.strictSame(MODES[index].rows(await collect(stream.end())), [{ c: index ? 50 : 1, most: 49 * index }]);
});

t.test('the library never prints', async (t) => {
  const script = `import { compile } from 'sqlx-stream';
    for await (const row of compile('SELECT prise, "n", 1 / n', { onError: 'skip' }).run([{ n: 0 }, { n: 1 }]));`;
  t.strictSame(await node('--input-type=module', '-e', script), { stdout: '', stderr: '', status: 0 });
});
