import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { createServer, request } from 'node:http';
import { connect, createServer as createTcpServer } from 'node:net';
import { join } from 'node:path';
import { compose, Duplex, PassThrough, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { finished, pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { createGunzip, gzipSync } from 'node:zlib';
import ndjson from 'ndjson';
import t from 'tap';
import { compile, sqlx } from '../dist/lib/index.js';
import { collect, counter, keeper, lineOf, MODES, numbered, until } from './support/streams.js';

const lines = numbered(100_000).map(lineOf).join('');
const gzipped = gzipSync(lines);
const folder = t.testdir({ 'n.ndjson': lines, 'n.gz': gzipped });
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

/** Each reads all of a source, and gives how many bytes it got. */
const OTHER_READERS = {
  'a pipe': async (source) => (await text(source.pipe(new PassThrough()))).length,
  'a pipeline': async (source) => (await pipeline(source, new PassThrough(), text)).length,
  'a loop': async (source) => (await text(source)).length,
  async 'a listener'(source) {
    let bytes = 0;
    await finished(source.on('data', (chunk) => (bytes += chunk.length)));
    return bytes;
  },
};

for (const [reader, readAll] of Object.entries(OTHER_READERS)) {
  t.test(`a source that ${reader} also reads is left whole, however far upstream`, async (t) => {
    const query = () => sqlx('SELECT n LIMIT 2', { input: 'ndjson' });
    for (const between of [
      () => [createGunzip(), query()],
      () => [new PassThrough(), createGunzip(), query()],
      () => [compose(createGunzip(), query())],
      () => [compose(createGunzip(), new PassThrough()), query()],
    ]) {
      const [source, events] = [file('n.gz'), []];
      source.on('end', () => events.push(source.readableEnded));
      const got = await Promise.all([readAll(source), pipeline(source, ...between(), collect)]);
      t.strictSame([...got, events], [gzipped.length, numbered(2), [true]], String(between));
    }
  });
}

t.test('a shared endless source closes when its last reader goes', async (t) => {
  const numbers = counter();
  const source = Readable.from(numbers.items);
  const first = (count) => pipeline(source, sqlx(`SELECT n LIMIT ${count}`), collect);
  t.strictSame(await Promise.all([first(2), first(500)]), [numbered(2), numbered(500)]);
  await until(() => numbers.closed);

  const watched = Readable.from(counter().items);
  const watch = ({ n }) => n === 500 && watched.off('data', watch);
  t.strictSame(await pipeline(watched.on('data', watch), sqlx('SELECT n LIMIT 2'), collect), numbered(2));
});

t.test('the query finishes once, while a source that is only piped to it goes on', async (t) => {
  const [source, query, events] = [new PassThrough({ objectMode: true }), sqlx('SELECT n LIMIT 1'), []];
  const seen = source.pipe(keeper());
  source.pipe(query.on('finish', () => events.push('finish'))).resume();
  source.write({ n: 0 });
  await finished(query);
  await finished(source.end({ n: 1 }));
  t.strictSame([seen.chunks, events], [numbered(2), ['finish']]);
});

t.test('inside compose, LIMIT drops the rest of the input', async (t) => {
  const [query, relay] = [() => sqlx('SELECT n LIMIT 2'), () => new PassThrough({ objectMode: true })];
  for (const composed of [
    () => compose(query(), relay()),
    () => compose(relay(), query()),
    () => compose(relay(), compose(relay(), query(), relay())),
  ]) {
    for (const source of [() => numbered(500), () => Readable.from(numbered(500))])
      t.strictSame(await pipeline(source(), composed(), collect), numbered(2), String(composed));
  }
});

t.test('inside a compose that ends in a sink, the rest of the input is dropped', async (t) => {
  for (const before of [[], [new PassThrough({ objectMode: true })]]) {
    const sink = keeper();
    await pipeline(Readable.from(numbered(500)), compose(...before, sqlx('SELECT n LIMIT 2'), sink));
    t.strictSame(sink.chunks, numbered(2));
  }
});

t.test('behind Duplex.toWeb, LIMIT cancels an endless source', async (t) => {
  const numbers = counter();
  const rows = ReadableStream.from(numbers.items).pipeThrough(Duplex.toWeb(sqlx('SELECT n LIMIT 2')));
  t.strictSame(await collect(rows), numbered(2));
  await until(() => numbers.closed);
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
