// Parquet, with no outside tool. The files in test/parquet/ were written by Spark and DuckDB: see compare.js there.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { parquetMetadata } from 'hyparquet';
import { readRleBitPackedHybrid } from 'hyparquet/src/encoding.js';
import { ByteWriter } from 'hyparquet-writer';
import { writeRleBitPackedHybrid } from 'hyparquet-writer/src/encoding.js';
import t from 'tap';
import { unpackRuns } from '../dist/lib/formats/parquet/runs.js';
import { compile } from '../dist/lib/index.js';
import { DUCKDB_COLUMNS, MIXED, SPARK_QUERY } from './parquet/types.js';
import { allHold, holds, holdsAsync } from './support/checks.js';
import { folderWith } from './support/command.js';
import { chunked, execute, linesOf, ONE_RECORD, resultTypes } from './support/engine.js';

const folder = folderWith(t);
const fixture = (name) => fileURLToPath(new URL(`parquet/${name}.parquet`, import.meta.url));
const asLines = (texts) => texts.map((text) => `${text}\n`).join('');

async function result(sql, input) {
  const { outcome, program, records } = await execute(sql, input);
  return { ...outcome, records, types: program?.shape.columns && resultTypes(program) };
}

const query = (sql, path, options) => result(sql, { files: [path].flat(), ...options });

async function parquetOf(sql, input = ONE_RECORD) {
  const { bytes, outcome } = await execute(sql, { ...input, output: 'parquet' });
  assert.equal(outcome.failure, undefined);
  return bytes;
}

function saved(name, bytes) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
  return path;
}

t.test('every type, as Spark, DuckDB and sqlx write it', async (t) => {
  const { output, types } = await result(SPARK_QUERY, ONE_RECORD);
  const own = saved('types.parquet', await parquetOf(SPARK_QUERY));
  for (const path of [fixture('spark-int96'), fixture('spark-legacy'), own])
    t.has(await query('SELECT *', path), { output, types, warnings: [] }, path);

  const mixed = asLines(MIXED.map((value) => `{"v":${value}}`));
  for (const path of [
    fixture('spark-variant'),
    saved('mixed', await parquetOf('SELECT v', { chunks: [mixed] })),
  ])
    t.has(await query('SELECT *', path), { output: mixed, types: 'variant' }, path);

  const columns = Object.entries(DUCKDB_COLUMNS);
  t.has(await query('SELECT *', fixture('duckdb')), {
    output: `{${columns.map(([name, [, , json]]) => `"${name}":${json}`)}}\n`,
    types: columns.map(([, [, type]]) => type).join(),
  });
});

t.test('an untyped column gets the type that fits all its values', async (t) => {
  const rewritten = async (sql, text) =>
    result('SELECT *', { chunks: [await parquetOf(sql, { chunks: [text] })] });
  t.has(await rewritten('SELECT *', '{"a":1,"o":{"x":[]},"z":null}\n{"a":2.5,"late":true,"o":{"x":[7]}}'), {
    types: 'double,struct<x:array<bigint>>,string,boolean',
    output: '{"a":1,"o":{"x":[]},"z":null,"late":null}\n{"a":2.5,"o":{"x":[7]},"z":null,"late":true}\n',
  });
  t.has(await rewritten('SELECT *', 'zip,n,day\n02134,"",2024-02-29\n10001,9007199254740993,\n'), {
    types: 'string,bigint,date',
    output: '{"zip":"02134","n":null,"day":"2024-02-29"}\n{"zip":"10001","n":9007199254740993,"day":null}\n',
  });
  t.has(
    await rewritten("SELECT map(1, a) AS m, array(a) AS l, named_struct('a', a, 'i', 1Y) AS s", '{"a":2}'),
    {
      types: 'map<int,bigint>,array<bigint>,struct<a:bigint,i:tinyint>',
    },
  );
  t.has(await rewritten('SELECT *', ''), { output: '', failure: undefined });
});

t.test('row groups', async (t) => {
  const ROWS = 140_000;
  const sql = `SELECT n, named_struct('k', 'k' || n % 9, 'n', n) AS s, if(n > 135000, 'late', NULL) AS rare,
    array_repeat(n, int(n % 3)) AS list
    FROM (SELECT explode(sequence(1, ${ROWS})) AS n)`;
  const bytes = await parquetOf(sql);
  const path = saved('groups.parquet', bytes);
  const groups = parquetMetadata(new Uint8Array(bytes).buffer).row_groups;
  const last = Number(groups[1].num_rows);

  for (const [condition, matches, records] of [
    ['n = 139999', 1, last],
    ['s.n > 139998.5', 2, last],
    ["rare IS NOT NULL AND s.k <> 'none'", 5000, last],
    ['n IN (0, 140001)', 0, 0],
    ['n % 70000 = 0', 2, ROWS],
  ])
    t.has(
      await query(`SELECT count(*) AS c WHERE ${condition}`, path),
      { output: `{"c":${matches}}\n`, records },
      condition,
    );

  const long = saved(
    'long.parquet',
    await parquetOf(
      "SELECT if(n % 13 = 0, NULL, n || if(n % 7 = 0, 'é', '\"')) AS t FROM (SELECT explode(sequence(1, 40000)) AS n)",
    ),
  );
  t.ok(
    (await query('SELECT t', long)).output === (await query("SELECT t || '' AS t", long)).output,
    'text is copied as it decodes',
  );

  const needle = 'SELECT * WHERE n % 9973 = 0';
  const tuning = { bytesForThreads: 1, awaitThreads: true };
  const { output } = await query(needle, path);
  const lists = Array.from({ length: 14 }, (_, step) => 9973 * (step + 1)).map((n) => Array(n % 3).fill(n));
  t.same(
    linesOf(output).map((line) => JSON.parse(line).list),
    lists,
  );
  t.has(await query(needle, path, { threads: 2, tuning }), { output }, 'on threads');
  t.has(
    await result(needle, { chunks: chunked(bytes, 50_000), threads: 2, tuning }),
    { output },
    'from a pipe',
  );

  const { data_page_offset: offset } = groups[0].columns[1].meta_data;
  const damaged = saved(
    'damaged.parquet',
    Buffer.from(bytes).fill(0xff, Number(offset), Number(offset) + 40),
  );
  t.has(
    await query('SELECT max(s.n) AS n', damaged),
    { output: `{"n":${ROWS}}\n` },
    'other columns are not read',
  );
  t.match((await query('SELECT max(s.k)', damaged)).failure, {
    code: 'FAILED_READ_FILE',
    message: /damaged\.parquet.*'s\.k'/,
  });
});

t.test('skipping by statistics changes no answer', async (t) => {
  const VALUES = {
    int: ['-1', '0', '2', '2147483647'],
    bigint: ['9007199254740992L', '9007199254740993L', '-3L'],
    'decimal(5,2)': ['0.00', '1.50', '-2.25'],
    'decimal(30,1)': ['2.0', '-1.5'],
    double: ["double('NaN')", "double('-0.0')", '0D', '1.5D', "double('Infinity')"],
    string: ["''", "'a'", "'\uffff'", "'😀'"],
    date: ["DATE'2024-01-01'", "DATE'1969-12-31'"],
    timestamp: ["TIMESTAMP'2024-01-01 00:00:00'", "TIMESTAMP'2024-01-01 12:00:00'"],
  };
  const FAMILIES = [
    ['int', 'bigint', 'decimal(5,2)', 'decimal(30,1)', 'double'],
    ['string'],
    ['date', 'timestamp'],
  ];
  const cases = fc.constantFrom(...Object.keys(VALUES)).chain((type) => {
    const constant = fc.constantFrom(
      ...FAMILIES.find((family) => family.includes(type)).flatMap((kin) => VALUES[kin]),
    );
    const operator = fc.constantFrom('=', '<>', '<', '<=', '>', '>=');
    const term = fc.oneof(
      fc.tuple(fc.constant('x'), operator, constant).map((words) => words.join(' ')),
      fc.tuple(constant, operator, fc.constant('x')).map((words) => words.join(' ')),
      fc.array(constant, { minLength: 1, maxLength: 2 }).map((list) => `x IN (${list}, NULL)`),
      fc.constantFrom('x IS NULL', 'x IS NOT NULL'),
    );
    const condition = fc.oneof(
      term,
      fc.tuple(term, fc.constantFrom('AND', 'OR'), term).map((words) => words.join(' ')),
    );
    const values = fc.array(fc.constantFrom('NULL', ...VALUES[type]), { minLength: 1, maxLength: 2 });
    return fc.record({
      condition,
      rows: values.map((list) => list.map((value) => `(CAST(${value} AS ${type}))`)),
    });
  });
  let skipped = 0;
  await holdsAsync(t, 'for any comparison', 150, cases, async ({ condition, rows }) => {
    const from = `FROM VALUES ${rows} AS t(x)`;
    const read = await result(`SELECT x WHERE ${condition}`, {
      chunks: [await parquetOf(`SELECT x ${from}`)],
    });
    assert.equal(read.failure, undefined);
    assert.equal(read.output, (await result(`SELECT x ${from} WHERE ${condition}`, ONE_RECORD)).output);
    skipped += Number(read.records === 0);
  });
  t.ok(skipped > 30, 'and many files are skipped');
});

t.test('runs of levels and indexes', async (t) => {
  const cases = fc.integer({ min: 1, max: 24 }).chain((width) => {
    const run = fc.tuple(fc.nat(2 ** width - 1), fc.constantFrom(1, 1, 1, 9, 200));
    return fc.tuple(fc.constant(width), fc.array(run, { size: 'medium' }));
  });
  holds(t, "unpack as hyparquet's decoder has them", 200, cases, ([width, runs]) => {
    const numbers = Int32Array.from(runs.flatMap(([number, times]) => Array(times).fill(number)));
    const [writer, plain] = [new ByteWriter(), new Int32Array(numbers.length)];
    const length = writeRleBitPackedHybrid(writer, numbers, width);
    readRleBitPackedHybrid({ view: writer.view, offset: 0 }, width, plain, length);
    assert.deepEqual(unpackRuns(writer.getBytes(), width, new Int32Array(numbers.length)), plain);
  });
  const wide = [0x7fffffffn, 1n, 0x40000000n].reduce(
    (bits, number, index) => bits | (number << BigInt(31 * index)),
  );
  const packed = [3, ...Buffer.from(wide.toString(16).padStart(24, '0'), 'hex').reverse()];
  t.same([...unpackRuns(Uint8Array.from(packed), 31, new Int32Array(3))], [0x7fffffff, 1, 0x40000000]);
});

t.test('folders and tables', async (t) => {
  const first = saved('sales/year=2023/a.parquet', await parquetOf("SELECT 1 AS id, 'pen' AS name"));
  saved('sales/year=2024/a.parquet', await parquetOf('SELECT 2 AS ID, 2.50 AS price'));
  const sales = join(folder, 'sales');
  t.has(await query('SELECT *', sales), {
    output: asLines([
      '{"id":1,"name":"pen","price":null,"year":2023}',
      '{"id":2,"name":null,"price":2.50,"year":2024}',
    ]),
  });
  t.has(await query('SELECT id WHERE year > 2023', sales), { output: '{"id":2}\n', records: 1 });

  const sql = 'SELECT name FROM input JOIN items USING (id)';
  t.has(await result(sql, { chunks: ['{"id":1}'], tableFiles: { items: first } }), {
    output: '{"name":"pen"}\n',
  });
  t.same(compile(sql, { tables: { items: first }, encoding: 'utf-16le' }).apply({ id: 1 }), { name: 'pen' });
  const rows = [];
  for await (const row of compile('SELECT id + 1 AS n', { input: 'parquet' }).run([readFileSync(first)]))
    rows.push(row);
  t.same(rows, [{ n: 2 }]);
});

t.test('what cannot be read or written is refused', async (t) => {
  const failureOf = async (sql, options) => (await execute(sql, options)).outcome.failure;
  const writing = { ...ONE_RECORD, output: 'parquet' };
  t.match(await failureOf('SELECT 1 AS a, 2 AS a', writing), { code: 'COLUMN_ALREADY_EXISTS' });
  t.match(await failureOf('SELECT struct() AS s', writing), { code: 'PARQUET_TYPE_NOT_SUPPORTED' });
  t.match(await failureOf('SELECT *', { input: 'parquet', chunks: ['PARE and so on'] }), {
    message: /encrypted/,
  });

  // Spark's pages have checksums, so no damage to one can go unseen.
  const whole = readFileSync(fixture('spark-int96'));
  const { output } = await query('SELECT *', fixture('spark-int96'));
  const footerAt = whole.length - 8 - whole.readUInt32LE(whole.length - 8);
  const places = Array.from({ length: 60 }, (_, step) => Math.floor((step * footerAt) / 60));
  await allHold(t, 'a file that is cut short or has a damaged byte', places, async (place) => {
    const read = (bytes) => result('SELECT *', { input: 'parquet', chunks: [bytes], onError: 'fail' });
    const [cut, changed] = [
      await read(whole.subarray(0, place)),
      await read(whole.with(place, whole[place] ^ 0x10)),
    ];
    return (
      (cut.failure?.code !== 'FAILED_READ_FILE' || (!changed.failure && changed.output !== output)) &&
      `at ${place}`
    );
  });
});
