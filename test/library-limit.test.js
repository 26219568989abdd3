import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { createServer, request } from 'node:http';
import { connect, createServer as createTcpServer } from 'node:net';
import { join } from 'node:path';
import { compose, PassThrough, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { finished, pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { createGunzip, gzipSync } from 'node:zlib';
import ndjson from 'ndjson';
import t from 'tap';
import { compile, sqlx } from '../dist/lib/index.js';
import { collect, counter, keeper, lineOf, MODES, numbered, until } from './support/streams.js';

const lines = numbered(100_000).map(lineOf).join('');
const folder = t.testdir({ 'n.ndjson': lines, 'n.gz': gzipSync(lines) });
const file = (name) => createReadStream(join(folder, name), { highWaterMark: 1024 });

async function* relay(items) {
  yield* items;
}

/** What may come before the query in a pipeline, given an endless generator. */
const CHAINS = {
  'a generator': (items) => [items],
  'a Readable': (items) => [Readable.from(items)],
  'a Web Stream': (items) => [ReadableStream.from(items)],
  'a Readable and a Transform': (items) => [Readable.from(items), new PassThrough({ objectMode: true })],
  'a generator and a Transform': (items) => [items, new PassThrough({ objectMode: true })],
  'a Readable and a generator': (items) => [Readable.from(items), relay],
};

for (const limit of [0, 3]) {
  const sql = `SELECT n LIMIT ${limit}`;

  for (const { name, options, encode, rows } of MODES) {
    for (const [source, chain] of Object.entries(CHAINS)) {
      t.test(`LIMIT ${limit}, ${name}, after ${source}`, async (t) => {
        const [numbers, sink] = [counter(encode), keeper(() => sleep(1))];
        await pipeline(...chain(numbers.items), sqlx(sql, options), sink);
        t.strictSame(rows(sink.chunks), numbered(limit));
        await until(() => numbers.closed || numbers.made === 0);
      });
    }

    t.test(`LIMIT ${limit}, ${name}, with pipe, compose and a source that has gone quiet`, async (t) => {
      const quiet = () => {
        const source = new PassThrough({ objectMode: true });
        for (const record of numbered(3)) source.write(encode(record));
        return source;
      };
      const [source, query] = [quiet(), sqlx(sql, options)];
      await sleep(2);
      const sink = source.pipe(query).pipe(keeper());
      await Promise.all([finished(query), finished(sink)]);
      t.strictSame(rows(sink.chunks), numbered(limit));
      t.ok(source.destroyed);
      t.strictSame(rows(await pipeline(quiet(), sqlx(sql, options), collect)), numbered(limit));
      t.strictSame(rows(await collect(compose(quiet(), sqlx(sql, options)))), numbered(limit));
    });
  }

  t.test(`LIMIT ${limit} closes a file, through whatever is between`, async (t) => {
    for (const [chain, input] of [
      [() => [file('n.ndjson')], 'ndjson'],
      [() => [file('n.gz'), createGunzip()], 'ndjson'],
      [() => [file('n.ndjson'), ndjson.parse()]],
      [() => [file('n.gz'), createGunzip(), ndjson.parse(), sqlx('SELECT n')]],
    ]) {
      const streams = chain();
      t.strictSame(await pipeline(...streams, sqlx(sql, { input }), collect), numbered(limit));
      await until(() => streams[0].closed);
      t.ok(streams[0].bytesRead < 100_000);
    }
  });

  t.test(`LIMIT ${limit} ends run()`, async (t) => {
    for (const numbers of [counter(), counter(lineOf)]) {
      t.strictSame(await collect(compile(sql).run(numbers.items)), numbered(limit));
      await until(() => numbers.closed);
    }
  });
}

t.test('a query that is over before it is joined to a generator still lets it go', async (t) => {
  const [query, numbers] = [sqlx('SELECT n LIMIT 0'), counter()];
  await sleep(2);
  t.strictSame(await pipeline(numbers.items, query, collect), []);
  t.ok(numbers.closed);
});

t.test('a generator may end just after the limit is met', async (t) => {
  async function* lingering() {
    yield* numbered(2);
    await sleep(10);
  }
  t.strictSame(await pipeline(lingering(), sqlx('SELECT n LIMIT 2'), collect), numbered(2));
});

t.test('a source that has another reader stays open', async (t) => {
  const source = Readable.from(numbered(100));
  const [few, all] = [source.pipe(sqlx('SELECT n LIMIT 2')), source.pipe(sqlx('SELECT n'))];
  t.strictSame(await Promise.all([collect(few), collect(all)]), [numbered(2), numbered(100)]);
});

t.test('a connection stays open for the answer', async (t) => {
  const firstTwo = () => sqlx('SELECT n LIMIT 2', { input: 'ndjson', output: 'ndjson' });
  const expected = numbered(2).map(lineOf).join('');
  const listen = async (server) => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    t.teardown(() => server.close());
    return { host: '127.0.0.1', port: server.address().port };
  };
  const served = [];

  const http = await listen(createServer((from, to) => served.push(pipeline(from, firstTwo(), to))));
  const post = request({ ...http, method: 'POST', agent: false });
  post.write(numbered(5).map(lineOf).join(''));
  const [response] = await once(post, 'response');
  t.equal(await text(response), expected);
  post.end();

  const tcp = await listen(createTcpServer((socket) => served.push(pipeline(socket, firstTwo(), socket))));
  const socket = connect(tcp);
  socket.write(numbered(5).map(lineOf).join(''));
  t.equal(await text(socket), expected);
  await Promise.all(served);
});
