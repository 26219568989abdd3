// Both directions against a real Spark and DuckDB. With --write it renews the files that `npm test` reads.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import t from 'tap';
import { execute, linesOf, ONE_RECORD, resultTypes } from '../support/engine.js';
import { differences, duckdb, table } from './duckdb.js';
import { DUCKDB_COLUMNS, MIXED, SPARK_COLUMNS, SPARK_QUERY } from './types.js';

const folder = mkdtempSync(join(tmpdir(), 'sqlx-parquet-'));
const at = (name) => join(folder, name);
t.teardown(() => rmSync(folder, { recursive: true }));
t.setTimeout(600_000);

const mixedInput = { chunks: MIXED.map((value) => `{"v":${value}}\n`) };
/** Enough rows for several pages and row groups, with columns that do and do not suit a dictionary. */
const ROWS = 300_000;
const LARGE = `SELECT n, n % 7 = 0 AS b, if(n % 5 = 0, NULL, 'k' || n % 300) AS few, md5(string(n)) AS many,
  if(n < 40000, 'a', string(n)) AS later, n / 8 AS x, array_repeat(n, int(n % 3)) AS list
  FROM (SELECT explode(sequence(1, ${ROWS})) AS n)`;

async function write(name, sql, input = ONE_RECORD) {
  const { bytes, outcome } = await execute(sql, { ...input, output: 'parquet' });
  assert.equal(outcome.failure, undefined);
  writeFileSync(at(name), bytes);
}

async function result(sql, input) {
  const { outcome, program } = await execute(sql, input);
  return { ...outcome, types: program?.shape.columns && resultTypes(program) };
}

const read = (path) => result('SELECT *', { files: [path] });
const partOf = (name) =>
  join(
    at(name),
    readdirSync(at(name)).find((file) => file.endsWith('.parquet')),
  );

function keep(path, name) {
  if (process.argv.includes('--write')) copyFileSync(path, new URL(name, import.meta.url));
}

/** The lines that the statements print. */
function spark(t, statements) {
  writeFileSync(at('all.sql'), statements.join(';\n'));
  const settings = [
    'ui.enabled=false',
    'sql.session.timeZone=UTC',
    'sql.shuffle.partitions=1',
    'sql.catalogImplementation=in-memory',
  ];
  const args = [
    '--master',
    'local[1]',
    ...settings.flatMap((setting) => ['--conf', `spark.${setting}`]),
    '-f',
    'all.sql',
  ];
  const env = { ...process.env, SPARK_LOCAL_IP: '127.0.0.1', JAVA_TOOL_OPTIONS: '-Dfile.encoding=UTF-8' };
  const { status, stdout, stderr } = spawnSync('spark-sql', args, { cwd: folder, env, encoding: 'utf8' });
  t.equal(status, 0, 'Spark runs', { errors: stderr?.match(/^.*(?:SQLSTATE|Exception).*$/gm)?.slice(-5) });
  return linesOf(stdout ?? '');
}

await write('types.parquet', SPARK_QUERY);
await write('mixed.parquet', 'SELECT v', mixedInput);
await write('large.parquet', LARGE);
await write('empty.parquet', 'SELECT 1 AS n WHERE false');
await write('odd.parquet', 'SELECT NULL AS nothing, array(v, 1) AS nested', mixedInput);

t.test('Spark', async (t) => {
  const described = Object.keys(SPARK_COLUMNS).map((name) => `typeof(\`${name}\`)`);
  const shown = (from) => `SELECT 'row', ${described}, to_json(struct(*)) FROM ${from}`;
  const saved = (name, sql, options = '') =>
    `INSERT OVERWRITE DIRECTORY '${at(name)}' USING parquet ${options} ${sql}`;
  const ours = (name) => `parquet.\`${at(name)}\``;
  const codecs = ['gzip', 'zstd', 'lz4', 'lz4_raw', 'uncompressed'];
  const lines = spark(t, [
    shown(`(${SPARK_QUERY})`),
    shown(ours('types.parquet')),
    `SELECT 'mixed', to_json(v) FROM ${ours('mixed.parquet')}`,
    `SELECT 'large', count(*) FROM (FROM ${ours('large.parquet')} SELECT * INTERSECT ${LARGE})`,
    `SELECT 'found', n FROM ${ours('large.parquet')} WHERE later = '299999' AND x > 37499`,
    `SELECT 'odd', nothing, to_json(nested) FROM ${ours('odd.parquet')} LIMIT 1`,
    `SELECT 'empty', count(n) FROM ${ours('empty.parquet')}`,
    saved('int96', SPARK_QUERY),
    saved('variant', `SELECT parse_json(col1) AS v FROM VALUES ${MIXED.map((text) => `('${text}')`)}`),
    ...codecs.map((codec) => saved(codec, SPARK_QUERY, `OPTIONS (compression '${codec}')`)),
    'SET spark.sql.parquet.outputTimestampType = TIMESTAMP_MICROS',
    saved('micros', SPARK_QUERY),
    saved('delta', LARGE, "OPTIONS (parquet.writer.version 'v2')"),
    'SET spark.sql.parquet.writeLegacyFormat = true',
    'SET spark.sql.parquet.datetimeRebaseModeInWrite = LEGACY',
    saved('legacy', SPARK_QUERY),
  ]);
  const printed = (label) =>
    lines.filter((line) => line.startsWith(`${label}\t`)).map((line) => line.slice(label.length + 1));
  t.equal(printed('row').length, 4);
  t.same(printed('row').slice(2), printed('row').slice(0, 2), 'reads the values and types that it computes');
  t.same(printed('mixed'), MIXED);
  t.same(printed('empty'), ['0']);
  t.same([printed('large'), printed('found'), printed('odd')], [[String(ROWS)], ['299999'], ['NULL\t[1,1]']]);

  const computed = await result(SPARK_QUERY, ONE_RECORD);
  for (const name of ['int96', 'micros', 'legacy', ...codecs])
    t.same(await read(partOf(name)), computed, `sqlx reads ${name}`);
  t.equal((await read(partOf('variant'))).output, mixedInput.chunks.join(''));
  t.ok(
    (await read(partOf('delta'))).output === (await read(at('large.parquet'))).output,
    'and pages of version 2',
  );
  for (const name of ['int96', 'legacy', 'variant']) keep(partOf(name), `spark-${name}.parquet`);

  const typesIn = (path) => duckdb(`FROM (DESCRIBE FROM ${table(path)})`).map((column) => column.column_type);
  t.same(
    typesIn(at('types.parquet')),
    typesIn(partOf('micros')),
    "DuckDB finds the same types in Spark's file and ours",
  );
  t.same(differences(partOf('micros'), at('types.parquet')), [], 'and the same values');
  t.same(differences(partOf('delta'), at('large.parquet')), []);
});

t.test('DuckDB', async (t) => {
  const texts = duckdb(`SELECT v::JSON::VARCHAR AS v FROM ${table(at('mixed.parquet'))}`);
  t.same(
    texts.map(({ v }) => v),
    MIXED,
  );

  t.same(duckdb(`SELECT count(n) AS n FROM ${table(at('empty.parquet'))}`), [{ n: 0 }]);

  const columns = Object.entries(DUCKDB_COLUMNS);
  const query = `SELECT ${columns.map(([name, [value]]) => `${value} AS "${name}"`)}`;
  const want = {
    output: `{${columns.map(([name, [, , json]]) => `"${name}":${json}`)}}\n`,
    types: columns.map(([, [, type]]) => type).join(),
  };
  for (const codec of ['snappy', 'gzip', 'zstd', 'brotli', 'lz4_raw']) {
    duckdb(`COPY (${query}) TO '${at(`${codec}.parquet`)}' (COMPRESSION ${codec})`);
    t.has(await read(at(`${codec}.parquet`)), want, `sqlx reads ${codec}`);
  }
  keep(at('zstd.parquet'), 'duckdb.parquet');
  duckdb(`COPY (FROM ${table(at('large.parquet'))}) TO '${at('v2.parquet')}' (PARQUET_VERSION V2)`);
  t.ok(
    (await read(at('v2.parquet'))).output === (await read(at('large.parquet'))).output,
    'and its newer encodings',
  );
});
