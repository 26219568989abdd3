import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import t from 'tap';
import * as library from '../dist/lib/index.js';
import { collect, numbered } from './support/streams.js';

const { compile, SqlxError, sqlx } = library;
const apply = (sql, record, options) => compile(sql, options).apply(record);
const run = (sql, records, options) => collect(compile(sql, options).run(records));
const written = (sql, records) => text(Readable.from(records).pipe(sqlx(sql, { output: 'ndjson' })));

t.test('the public surface is four names', async (t) => {
  t.strictSame(Object.keys(library).sort(), ['SqlxError', 'compile', 'compileRules', 'sqlx']);
});

t.test('a wrong query or option throws at once', async (t) => {
  t.throws(() => sqlx('SELECT (1'), SqlxError);
  t.throws(() => sqlx('SELECT b', { schema: 'a INT' }), { code: 'UNRESOLVED_COLUMN', kind: 'query' });
  t.throws(() => sqlx('SELECT a', { onErorr: 'skip' }), /Did you mean onError/);
  for (const options of [
    { input: 'xml' },
    { maxErrors: -1 },
    { params: [1] },
    { tables: { t: 1 } },
    null,
    'csv',
  ])
    t.throws(() => sqlx('SELECT a', options), { code: 'INVALID_OPTION' });
  t.throws(() => compile('SELECT a').transform({ schema: 'a INT' }), /belongs to compile/);
});

t.test('test() and apply() take objects, JSON text and bytes', async (t) => {
  const query = compile('SELECT id WHERE total > 100');
  const bytes = (record) => Buffer.from(JSON.stringify(record));
  const forms = [(record) => record, JSON.stringify, (record) => JSON.stringify(record, null, 2), bytes];
  for (const form of [...forms, (record) => new Uint8Array(bytes(record))]) {
    t.equal(query.test(form({ total: 101 })), true);
    t.equal(query.test(form({})), false);
    t.throws(() => query.test(form({ total: 'many' })), { kind: 'row', record: form({ total: 'many' }) });
    t.strictSame(query.apply(form({ id: 7, total: 101 })), { id: 7 });
    t.equal(query.apply(form({ id: 7, total: 1 })), undefined);
  }
  for (const bad of ['', '{"total":', '{} {}', '[{}]', '1', null, undefined, 1, []]) {
    t.throws(() => query.test(bad), { kind: 'row' }, `refuses ${JSON.stringify(bad)}`);
    t.equal(query.test('{"total":101}'), true, 'and goes on');
  }
  t.equal(compile('WHERE 1 / n > 0', { onError: 'skip' }).test({ n: 0 }), false);
  t.throws(() => apply('SELECT explode(a)', { a: [1, 2] }), { code: 'TOO_MANY_ROWS' });
  t.match(query.explain(), /== Parsed ==.*== Analyzed ==.*== Optimized ==/s);
});

t.test('test() and apply() refuse a query with state', async (t) => {
  const tables = { known: [{ n: 1 }] };
  for (const sql of [
    'SELECT count(*)',
    'SELECT DISTINCT n',
    'SELECT n ORDER BY n',
    'SELECT n LIMIT 1',
    'SELECT lag(n) OVER (ORDER BY n)',
    'SELECT n FROM input WHERE n > (SELECT avg(n) FROM input)',
    'SELECT k.n FROM known k LEFT JOIN input i ON i.n = k.n',
  ])
    t.throws(() => apply(sql, { n: 1 }, { tables }), { code: 'STATEFUL_QUERY' }, sql);
});

t.test('parameters are values', async (t) => {
  t.throws(() => compile('WHERE n > :min', { params: { min: undefined } }), {
    code: 'UNBOUND_SQL_PARAMETER',
  });
  t.throws(() => compile('WHERE n > :min', { input: 'csv' }), { code: 'UNBOUND_SQL_PARAMETER' });
  t.throws(() => compile('WHERE n > :constructor'), { code: 'UNBOUND_SQL_PARAMETER' });
  const params = {
    s: "' OR 1=1 --",
    i: 1,
    d: 0.5,
    big: 2n ** 60n,
    at: new Date(5),
    b: Buffer.from('a'),
    no: null,
    o: { a: [1] },
  };
  const list = Object.keys(params).map((name) => `:${name} AS ${name}`);
  t.strictSame(apply(`SELECT n, ${list}`, { n: 1 }, { params }), { n: 1, ...params });
  for (const [ids, expected] of [
    [
      [1, 3],
      [1, 3],
    ],
    [new Set([2]), [2]],
    [[], []],
  ]) {
    const rows = await run('WHERE n IN (:ids)', numbered(5), { params: { ids } });
    t.strictSame(
      rows.map(({ n }) => n),
      expected,
    );
  }
});

t.test('lookup tables come from arrays and files', async (t) => {
  const sql = 'SELECT name, country FROM input JOIN origins ON origin = code';
  for (const origins of [[{ code: 'ES', country: 'Spain' }], 'examples/data/origins.csv']) {
    const [record, row] = [
      { name: 'fig', origin: 'ES' },
      { name: 'fig', country: 'Spain' },
    ];
    t.strictSame(apply(sql, record, { tables: { origins } }), row);
    t.strictSame(await run(sql, [record, { origin: 'XX' }], { tables: { origins } }), [row]);
  }
  const tables = { known: numbered(2) };
  t.strictSame(apply('SELECT n WHERE n IN (SELECT n FROM known)', { n: 1 }, { tables }), { n: 1 });
  t.strictSame(apply('SELECT n + (SELECT count(*) FROM known) AS m', { n: 1 }, { tables }), { m: 3 });
  t.throws(() => compile(sql, { tables: { origins: 'absent.csv' } }), SqlxError);
});

t.test('user functions', async (t) => {
  const call = (definition, x) => apply('SELECT F(x) AS y', { x }, { functions: { f: definition } }).y;
  const twice = { parameters: ['INT'], returns: 'INT', call: (n) => 2 * n };
  t.strictSame([call(twice, 2), call(twice, '21'), call(twice, null)], [4, 42, null]);
  t.equal(call({ ...twice, acceptsNull: true }, null), 0);
  t.throws(() => call(twice, 2 ** 30), { code: 'FAILED_EXECUTE_UDF' });
  t.throws(() => call({ ...twice, call: async () => 1 }, 1), /promise/);
  t.throws(() => call({ ...twice, call: JSON.parse, parameters: ['STRING'] }, '{'), { cause: SyntaxError });
  t.throws(() => call((n) => n, 1), { code: 'INVALID_OPTION' });
  t.throws(() => compile('SELECT f(1)'), { code: 'UNRESOLVED_ROUTINE' }, 'belong to one query');
  for (const [type, value] of [
    ['TIMESTAMP', new Date(1234)],
    ['DATE', '2024-02-29'],
    ['DECIMAL(5,2)', '1.50'],
    ['BINARY', Buffer.from('a')],
    ['BIGINT', 2n ** 60n],
    ['STRUCT<a: ARRAY<INT>>', { a: [1, null] }],
    ['VARIANT', { a: new Date(0) }],
  ])
    t.strictSame(call({ parameters: [type], returns: type, call: (same) => same }, value), value, type);

  let calls = 0;
  const next = { parameters: [], returns: 'INT', volatile: true, call: () => calls++ };
  t.strictSame(await run('SELECT next() AS n FROM input', [{}, {}], { functions: { next } }), numbered(2));
});

t.test('computed values have JavaScript forms', async (t) => {
  for (const [sql, expected] of [
    ['9007199254740991L', 9007199254740991],
    ['9007199254740993L', 9007199254740993n],
    ['1.50', '1.50'],
    ["DATE '2024-02-29'", '2024-02-29'],
    ["TIMESTAMP '1969-12-31 23:59:59.9995'", new Date(-1)],
    ["TIMESTAMP_NTZ '2024-02-29 01:02:03'", '2024-02-29T01:02:03.000'],
    ["INTERVAL '2' DAY", "INTERVAL '2' DAY"],
    ["X'61'", Buffer.from('a')],
    ["double('NaN')", Number.NaN],
    ['float(0.1)', 0.1],
    ["map(1, named_struct('a', array(true)))", { 1: { a: [true] } }],
  ])
    t.strictSame(apply(`SELECT ${sql} AS v`, {}), { v: expected }, sql);
});

t.test('the bigint option gives one kind throughout', async (t) => {
  const records = [{ a: 1, b: 2n ** 60n, c: 2n, d: 0.5 }];
  const json = '{"a":1,"b":1152921504606846976,"c":2,"d":0.5}';
  for (const [bigint, form] of [
    ['bigint', BigInt],
    ['string', String],
  ]) {
    const expected = [{ a: form(1), b: form(2n ** 60n), c: form(2), d: 0.5, e: form(2) }];
    for (const source of [records, json])
      for (const tail of ['', 'ORDER BY a'])
        t.strictSame(await run(`SELECT a, b, c, d, a + 1 AS e ${tail}`, source, { bigint }), expected);
  }
});

class Account {
  #balance = 5;
  id = 1;
  get balance() {
    return this.#balance;
  }
  close() {}
}

t.test('input objects are read as a Node developer expects', async (t) => {
  const value = (sql, record) => apply(`SELECT ${sql} AS v`, record).v;
  t.equal(value('year(at)', { at: new Date(0) }), 1970);
  t.equal(value("at > '1969-01-01'", { at: new Date(0) }), true);
  t.equal(value('at IS NULL', { at: new Date(Number.NaN) }), true);
  t.equal(value('id + 1', { id: 2n ** 60n }), 2n ** 60n + 1n);
  t.equal(value('hex(b)', { b: Buffer.from('a') }), '61');
  t.equal(value('a', { a: undefined }), null);
  t.equal(value('m.k + size(s)', { m: new Map([['k', 1]]), s: new Set([1, 2]) }), 3);
  t.equal(value('k', new Map([['k', 1]])), 1);
  t.equal(value('k', Object.assign(Object.create(null), { k: 1 })), 1);
  t.equal(value('upper(u)', { u: new URL('a:b') }), 'A:B');
  t.strictSame(value('array(balance, BALANCE, close, constructor)', new Account()), [5, 5, null, null]);
  t.strictSame(value('all.balance', { all: [new Account()] }), [5]);
  t.strictSame(apply('SELECT *, 0 AS n', new Account()), { id: 1, balance: 5, n: 0 });
  t.strictSame(apply('SELECT ab', { AB: 1, Ab: 2 }), apply('SELECT ab', '{"AB":1,"Ab":2}'));
  t.equal(
    await written('SELECT *', [{ at: new Date(0), id: 2n ** 60n, b: Buffer.from('a'), no: undefined }]),
    '{"at":"1970-01-01T00:00:00.000Z","id":1152921504606846976,"b":"YQ=="}\n',
  );
  await t.rejects(run('SELECT a', [{ a: 1 }, 2]), { code: 'NOT_AN_OBJECT', line: 2 });
});

t.test('a getter that the query does not name is not called', async (t) => {
  class Lazy {
    n = 1;
    get costly() {
      throw new Error('Not loaded');
    }
  }
  t.equal((await run('SELECT * WHERE absent IS NULL ORDER BY n', [new Lazy()])).length, 1);
});

t.test('what is passed on is the same value, and no input is changed', async (t) => {
  const circle = { name: 'o' };
  circle.self = circle;
  const values = [
    new Date(0),
    new Date(Number.NaN),
    5n,
    10n ** 40n,
    -0,
    Buffer.from('a'),
    new Map(),
    new Account(),
    circle,
    Object.freeze([1]),
  ];
  for (const v of values) {
    const record = Object.freeze({ n: 1, v, inner: Object.freeze({ v }) });
    for (const sql of [
      'SELECT v',
      'SELECT inner.v',
      'SELECT *, 2 AS n',
      'SELECT * EXCEPT (n)',
      'SELECT v ORDER BY n',
      'SELECT first(v) AS v GROUP BY n',
      'SELECT v FROM input WHERE n = (SELECT max(n) FROM input)',
    ]) {
      const [row] = await run(sql, [record]);
      // An invalid Date is NULL once the query has held it.
      t.ok(Object.is(row.v, v) || (row.v === null && Number.isNaN(v.getTime())), sql);
    }
    t.equal((await run('WHERE n = 1 ORDER BY n', [record]))[0], record);
  }
  t.strictSame(apply('SELECT self.self.name', circle), { name: 'o' });
  await t.rejects(written('SELECT *', [circle]), { code: 'NESTING_TOO_DEEP' });
  await t.rejects(run('SELECT DISTINCT self', [circle]), { code: 'NESTING_TOO_DEEP' });
});

t.test('__proto__ is a name like any other', async (t) => {
  const json = '{"__proto__":{"admin":true}}';
  for (const record of [json, JSON.parse(json)]) {
    for (const sql of ['SELECT __proto__', 'SELECT *, 1 AS n', 'SELECT *']) {
      const row = apply(sql, record);
      t.strictSame([row.admin, Object.hasOwn(row, '__proto__')], [undefined, true], sql);
    }
  }
  t.strictSame(apply('SELECT __proto__ AS p, toString', {}), { p: null, toString: null });
});
