// What a service needs of the library: values and tables that change, counts, async functions and a time limit.
import { once } from 'node:events';
import { PassThrough, Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import t from 'tap';
import { compile, sqlx } from '../dist/lib/index.js';
import { collect, lineOf, numbered, until } from './support/streams.js';

/** Each way in, with what it is written for a record. */
const INPUTS = [
  [{}, (record) => record],
  [{ input: 'ndjson' }, lineOf],
];

function outcomeOf(compute) {
  try {
    return compute();
  } catch (error) {
    return error.code ?? error;
  }
}

t.test('a query may begin at ORDER BY', async (t) => {
  t.strictSame(await collect(compile('ORDER BY n DESC LIMIT 2').run(numbered(3))), [{ n: 2 }, { n: 1 }]);
});

t.test('columns', async (t) => {
  t.strictSame(compile('SELECT a + 1 AS b, d', { schema: 'a INT, d DECIMAL(6,2)' }).columns, [
    { name: 'b', type: 'int' },
    { name: 'd', type: 'decimal(6,2)' },
  ]);
  t.strictSame(compile('SELECT a').columns, [{ name: 'a', type: 'variant' }]);
  t.equal(compile('WHERE a > 1').columns, undefined);
});

t.test("a call's parameters give what compiling with them gives", async (t) => {
  const queries = [
    'WHERE n >= :p',
    'WHERE n IN (:p, 7) OR s LIKE :p',
    'SELECT n + :p AS a, concat(s, :p) AS b, coalesce(:p, n) AS c, typeof(:p) AS d',
    'SELECT CAST(n AS DECIMAL(6,2)) / :p AS a',
    'SELECT round(1.2345, :p) AS a',
    'SELECT CASE WHEN :p IS NULL THEN 0 ELSE n END AS a',
    'WHERE n IN (SELECT t.k FROM t WHERE t.k > :p)',
    'SELECT (SELECT max(t.k) FROM t WHERE t.k < n + :p) AS a',
  ];
  const value = fc.oneof(
    fc.integer({ min: -3, max: 12 }),
    fc.constantFrom(null, 2.5, 'a%', '2', true, 2n ** 60n, [1, 3]),
  );
  const tables = { t: [{ k: 1 }, { k: 3 }] };
  const records = [{ n: 3, s: 'ab' }, { n: 1, s: 'b' }, {}];
  for (const sql of queries) {
    const query = compile(sql, { tables, params: { p: 1 } });
    const agrees = fc.asyncProperty(value, async (p) => {
      const params = { p };
      const fresh = () => compile(sql, { tables, params });
      const streamed = (rows) => collect(rows()).catch((error) => error.code);
      const got = records.map((record) => outcomeOf(() => query.apply(record, { params })));
      const wanted = records.map((record) => outcomeOf(() => fresh().apply(record)));
      got.push(await outcomeOf(() => streamed(() => query.run(records, { params }))));
      wanted.push(await outcomeOf(() => streamed(() => fresh().run(records))));
      t.strictSame(got, wanted, `${sql} with ${p}`);
    });
    await fc.assert(agrees, { seed: 1, numRuns: 8 });
  }
});

t.test('parameters are compiled once for a type, and belong to their call', async (t) => {
  let foldings = 0;
  const functions = { one: { parameters: [], returns: 'INT', call: () => ++foldings && 1 } };
  const query = compile('WHERE n * one() >= :min', { params: { min: 1 }, functions });
  const atLeast = (min) => ({ params: { min } });
  t.strictSame(
    [2, 3, 4].map((min) => query.test({ n: 3 }, atLeast(min))),
    [true, true, false],
  );
  const streams = await Promise.all([98, 99].map((min) => collect(query.run(numbered(100), atLeast(min)))));
  t.strictSame([streams.map((rows) => rows.length), foldings], [[2, 1], 2]);
  t.strictSame(numbered(3).filter(query.test), numbered(3).slice(1));
  t.throws(() => query.test({}, { params: { mni: 1 } }), { code: 'INVALID_OPTION', hint: /min/ });
  const first = compile('SELECT * LIMIT :count', { params: { count: 1 } });
  t.strictSame(await collect(first.run(numbered(9), { params: { count: 2 } })), numbered(2));
});

t.test('setTable reaches test() and running streams', async (t) => {
  const queries = [
    'SELECT n, (SELECT max(u.name) FROM u WHERE u.id = input.n) AS name FROM input',
    'SELECT n, u.name FROM input LEFT JOIN u ON u.id = n',
    'WITH v AS (SELECT DISTINCT u.id, u.name FROM u ORDER BY 1 LIMIT 5) SELECT n, a.name FROM input JOIN v a ON a.id = n JOIN v b ON b.id = n LIMIT 9',
  ];
  for (const sql of queries) {
    for (const [options, written] of INPUTS) {
      const query = compile(sql, { tables: { u: [{ id: 1, name: 'old' }] } });
      const [stream, names] = [query.transform(options), []];
      stream.on('data', ({ name }) => names.push(name));
      for (const name of ['new', 'newer', 'unseen']) {
        await Promise.all([once(stream, 'data'), stream.write(written({ n: 1 }))]);
        query.setTable('u', [{ id: 1, name }]);
      }
      await once(stream.end(), 'end');
      t.strictSame(names, ['old', 'new', 'newer'], sql);
    }
  }
  const known = compile('WHERE n IN (SELECT id FROM users)', { tables: { users: [] } });
  t.equal(known.test({ n: 1 }), false);
  known.setTable('users', [{ id: 1 }]);
  t.strictSame([known.test({ n: 1, id: 5 }), known.test({ n: 2, id: 2 })], [true, false]);
  t.throws(() => known.setTable('user', []), { code: 'INVALID_OPTION', hint: /users/ });
});

t.test('stats', async (t) => {
  for (const [options, written] of INPUTS) {
    const [told, records] = [[], [{ n: 1 }, { n: 'x' }, { n: 5 }].map(written)];
    const stream = sqlx('WHERE n > 2', { ...options, onError: 'skip', onStats: (stats) => told.push(stats) });
    t.equal(stream.stats.records, 0);
    await pipeline(Readable.from(records), stream, collect);
    const bytes = options.input ? records.join('').length : 0;
    const stats = { records: 3, rows: 1, skipped: 1, late: 0, bytes, spilled: 0 };
    t.strictSame([stream.stats, told.at(-1)], [stats, stats]);
  }
});

/** Doubles a number, later for some than for others, and keeps count. */
function slowDouble(concurrency = 4) {
  const seen = { calls: [], most: 0, underWay: 0 };
  const call = async (n) => {
    seen.calls.push(n);
    seen.most = Math.max(seen.most, ++seen.underWay);
    await sleep(n % 3);
    seen.underWay--;
    if (n === 13) throw new Error('unlucky');
    return 2 * n;
  };
  return [{ twice: { parameters: ['INT'], returns: 'INT', async: true, concurrency, call } }, seen];
}

t.test('an async function gives what a plain one gives', async (t) => {
  const plain = { twice: { parameters: ['INT'], returns: 'INT', call: (n) => 2 * n } };
  const tables = { t: [{ k: 4 }, { k: 8 }] };
  for (const sql of [
    'SELECT *, twice(twice(n)) AS a, twice(1) AS b',
    'WHERE n > 1 AND twice(n) % 3 = 0 AND n < 9',
    'SELECT transform(sequence(0, CAST(n AS INT) % 3), x -> twice(x)) AS a',
    'SELECT twice(n % 3) AS k, twice(sum(n)) AS s GROUP BY twice(n % 3) ORDER BY twice(k) DESC',
    'SELECT n, t.k FROM input JOIN t ON twice(n) = t.k',
    'SELECT explode(array(n, twice(n))) AS a LIMIT 5',
  ]) {
    const rowsWith = (functions) => collect(compile(sql, { functions, tables }).run(numbered(6)));
    t.strictSame(await rowsWith(slowDouble()[0]), await rowsWith(plain), sql);
  }
});

for (const [options, written] of INPUTS) {
  const from = options.input ?? 'objects';
  t.test(`async calls overlap, and rows and errors keep their order: ${from}`, async (t) => {
    const [[functions, seen], rows] = [slowDouble(), []];
    const query = compile('SELECT n, if(n > 1, twice(n), 0) AS a, if(n > 1, twice(n), 0) + 1 AS b', {
      functions,
    });
    const records = numbered(40).map(written);
    await t.rejects(
      async () => {
        for await (const { n } of query.run(records, options)) rows.push(n);
      },
      { code: 'FAILED_EXECUTE_UDF', line: 14, message: /unlucky/ },
    );
    t.strictSame([rows, seen.most, seen.calls.slice(0, 3)], [[...Array(13).keys()], 4, [2, 3, 4]]);
    t.equal((await collect(query.run(records, { ...options, onError: 'skip' }))).length, 39);

    const bad = [{ n: 2 }, { n: 5 }, { n: 'x' }, { n: 3 }].map(written);
    const events = [];
    await pipeline(
      Readable.from(bad),
      sqlx('SELECT twice(n) AS a WHERE n > 0', { ...options, functions }).on('data', ({ a }) =>
        events.push(a),
      ),
      collect,
    ).catch(({ code }) => events.push(code));
    t.strictSame(events, [4, 10, 'CAST_INVALID_INPUT']);
  });

  t.test(`a row comes out when its call answers, while the input is open: ${from}`, async (t) => {
    const [source, rows] = [new PassThrough({ objectMode: true }), []];
    source
      .pipe(sqlx('SELECT twice(n) AS a', { ...options, functions: slowDouble()[0] }))
      .on('data', ({ a }) => rows.push(a));
    for (const n of [2, 1]) source.write(written({ n }));
    await until(() => rows.length === 2);
    source.end();
    t.strictSame(rows, [4, 2]);
  });
}

t.test('what cannot wait refuses an async function', async (t) => {
  const [functions] = slowDouble();
  t.throws(() => compile('WHERE twice(n) > 1', { functions }).test({ n: 1 }), {
    code: 'UNSUPPORTED_FEATURE',
  });
  t.throws(() => compile('SELECT * FROM VALUES (twice(1))', { functions }), { code: 'UNSUPPORTED_FEATURE' });
});

t.test('maxTime', async (t) => {
  const maxTime = 100;
  const cube = (n) =>
    `exists(sequence(1, ${n}), a -> exists(sequence(1, ${n}), b -> exists(sequence(1, ${n}), c -> a + b + c < 0)))`;
  const exceeded = (kind) => ({ code: 'TIME_LIMIT_EXCEEDED', kind });
  t.throws(() => compile(`WHERE ${cube(5000)}`, { maxTime }), exceeded('query'));

  const roomy = { maxTime: 400 };
  const slow = compile(`SELECT n WHERE NOT ${cube('CAST(n AS INT)')}`, roomy);
  t.throws(() => slow.test({ n: 5000 }), exceeded('row'));
  t.strictSame(await collect(slow.run([{ n: 5000 }, { n: 2 }], { onError: 'skip' })), [{ n: 2 }]);

  const rowsOf = (sql, record) => collect(compile(sql, roomy).run([record]));
  const list = Array(3000).fill(0);
  const fanOut =
    'SELECT 1 AS one LATERAL VIEW explode(l) AS a LATERAL VIEW explode(l) AS b LATERAL VIEW explode(l) AS c WHERE a + b + c > 0';
  await t.rejects(rowsOf(fanOut, { l: list }), exceeded('row'));
  await t.rejects(
    rowsOf('SELECT levenshtein(s, reverse(s)) AS d', { s: 'ab'.repeat(500_000) }),
    exceeded('row'),
  );
  const endless =
    'WITH RECURSIVE r(n) MAX RECURSION LEVEL 100000000 AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT n FROM r WHERE n < 0 LIMIT 1';
  await t.rejects(rowsOf(endless, {}), exceeded('run'));

  const refused = { code: 'UNSUPPORTED_FEATURE', message: /backtracking/ };
  t.throws(() => compile("WHERE s RLIKE '(a+)+(?=b)'", roomy), refused);
  t.throws(() => compile('WHERE s RLIKE p', roomy).test({ s: 'a', p: '(a)\\1' }), refused);
  t.equal(compile("WHERE s RLIKE '^(a+)+$'", roomy).test({ s: `${'a'.repeat(100)}!` }), false);
});
