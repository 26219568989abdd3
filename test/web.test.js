// The web build, on its stand-ins for Node's modules, against the build for Node. test/hosts has real browsers.
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import * as web from 'sqlx-stream/web';
import t from 'tap';
import * as node from '../dist/lib/index.js';
import { ANSWER, job } from './hosts/job.js';
import { allHold, readLines } from './support/checks.js';
import { collect, counter, numbered, until } from './support/streams.js';

const through = (items, transform) => ReadableStream.from(items).pipeThrough(transform);

t.test('it does the job of every host', async (t) => {
  t.equal(
    await job(web, (data, transform) => new Response(through([data], transform)).arrayBuffer()),
    ANSWER,
  );
});

t.test('what works on bytes gives what it gives on Node', async (t) => {
  const outcome = async ({ compile }, sql, data) => {
    try {
      const rows = await collect(compile(sql).run(data ?? [{}]));
      return JSON.stringify(rows, (_, value) => (typeof value === 'bigint' ? `${value}` : value));
    } catch (error) {
      return error.code ?? error.stack;
    }
  };
  const onBytes = /x'|binary|hex|base64|code|hash|md5|sha|crc|aes|utf8|octet|bit_length/i;
  const expressions = readdirSync(new URL('spark-answers', import.meta.url))
    .flatMap((name) => readLines(`spark-answers/${name}`).map((line) => line.split('\t')[0]))
    .filter((text) => onBytes.test(text) && !/rand|uuid|shuffle|aes_encrypt/i.test(text));
  const key = "'0123456789abcdef'";
  const sealed = [
    "'ECB'",
    "'CBC', 'PKCS', x'000102030405060708090a0b0c0d0e0f'",
    "'GCM', 'NONE', x'000102030405060708090a0b', 'aad'",
  ];
  const long = 'é😀, "text" '.repeat(9);
  const json = `${JSON.stringify({ a: long, b: 2 })}\n{"a":"\\ud800","b":1}\n`;
  const cases = [
    ...expressions.map((text) => [`SELECT ${text} AS v`]),
    ...sealed.map((mode) => [`SELECT aes_encrypt('text', ${key}, ${mode}) AS v`]),
    ...["'ECB'", "'CBC'", "'GCM'"].map((mode) => [
      `SELECT aes_decrypt(aes_encrypt('text', ${key}, ${mode}), ${key}, ${mode}) AS v`,
    ]),
    ["SELECT a, count(*) AS n WHERE a LIKE '%😀%' OR b = 1 GROUP BY a ORDER BY a", json],
    ['SELECT a WHERE b = (SELECT max(i.b) FROM input i)', json],
    ['SELECT DISTINCT a', `a;b\n"${long.replaceAll('"', '""')}";1\n`],
    ['SELECT a', Buffer.from('{"a":"\xff"}\n', 'latin1')],
  ];
  await allHold(t, 'queries', cases, async ([sql, data]) => {
    const [got, wanted] = await Promise.all([web, node].map((library) => outcome(library, sql, data)));
    return got !== wanted && `${sql}: want ${wanted}, got ${got}`;
  });
});

t.test('sqlx() is a TransformStream, which works only as fast as it is read', async (t) => {
  const transform = web.sqlx('SELECT n ORDER BY n DESC');
  const reader = through(numbered(5000), transform).getReader();
  t.strictSame((await reader.read()).value, { n: 4999 });
  await sleep(5);
  t.ok(transform instanceof TransformStream && transform.stats.rows < 1000);
  await reader.cancel();
});

t.test('a LIMIT, a reader that leaves and a signal each cancel the source', async (t) => {
  const [limited, left, aborted] = [counter(), counter(), counter()];
  t.strictSame(await collect(through(limited.items, web.sqlx('SELECT n LIMIT 2'))), numbered(2));
  for await (const _ of through(left.items, web.sqlx('SELECT n'))) break;
  const signal = AbortSignal.timeout(5);
  await t.rejects(collect(through(aborted.items, web.sqlx('WHERE n < 0', { signal }))), {
    name: 'AbortError',
  });
  await until(() => limited.closed && left.closed && aborted.closed);
});

t.test('an error comes after the rows before it', async (t) => {
  const rows = [];
  const read = async () => {
    for await (const row of through([...numbered(3), { n: 'x' }], web.sqlx('WHERE n >= 0')))
      rows.push(await sleep(1, row));
  };
  await t.rejects(read, { code: 'CAST_INVALID_INPUT', line: 4 });
  t.strictSame(rows, numbered(3));
  t.throws(() => web.compile('SELECT 1', { tables: { t: 't.csv' } }), { code: 'INVALID_OPTION' });
});
