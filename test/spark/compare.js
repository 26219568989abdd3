// Runs exported scripts on a real Spark, all in one spark-sql process, and compares its rows with sqlx's.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { toSparkScript } from '../../dist/lib/spark/index.js';
import { sparkText } from '../../dist/lib/spark/print.js';
import { readValues, sameRows, toleranceOf, writeValue } from '../support/exact-json.js';
import { CASES, FILES } from './cases.js';

const local = (path) => fileURLToPath(new URL(path, import.meta.url));
const COMMAND = local('../../bin/sqlx.js');
const CONFORMANCE = local('../conformance');
const SPARK_SETTINGS = [
  'spark.ui.enabled=false',
  'spark.sql.shuffle.partitions=1',
  'spark.sql.catalogImplementation=in-memory',
];

function recordedCases() {
  const data = (name) => join(CONFORMANCE, 'data', name);
  const texts = readdirSync(join(CONFORMANCE, 'queries')).map((name) =>
    readFileSync(join(CONFORMANCE, 'queries', name), 'utf8'),
  );
  const recorded = texts.flatMap((text) => text.trim().split('\n')).map((line) => JSON.parse(line));
  return recorded
    .filter(({ input }) => input)
    .map(({ sql, input, tables, ordered }) => {
      const paths = Object.fromEntries(tables.map((name) => [name.split('.')[0], data(name)]));
      return { sql, files: [data(input)], options: { tables: paths }, cellParams: {}, ordered };
    });
}

/** The script, with its last statement made to write its rows to a folder. */
async function scriptWritingTo(folder, request) {
  const statements = (await toSparkScript(request)).split(';\n\n');
  const query = statements.pop();
  return [...statements, `INSERT OVERWRITE DIRECTORY ${sparkText(folder)} USING json\n${query}`].join(';\n');
}

function runSpark(script) {
  writeFileSync('all.sql', script);
  const settings = SPARK_SETTINGS.flatMap((setting) => ['--conf', setting]);
  const args = [
    '--master',
    'local[1]',
    ...settings,
    '--hiveconf',
    'hive.cli.errors.ignore=true',
    '-S',
    '-f',
    'all.sql',
  ];
  const env = { ...process.env, SPARK_LOCAL_IP: '127.0.0.1' };
  const { error, stderr } = spawnSync('spark-sql', args, { env, encoding: 'utf8', maxBuffer: 2 ** 30 });
  if (error) throw new Error('This test needs spark-sql on PATH.', { cause: error });
  return stderr.match(/^\[[A-Z_.]+\].*/gm) ?? [];
}

function sparkRows(folder) {
  const parts = readdirSync(folder).filter((name) => name.startsWith('part-'));
  return parts.sort().flatMap((name) => readValues(readFileSync(join(folder, name), 'utf8')));
}

function sqlxRows({ sql, files, options, cellParams }) {
  const pairs = (flag, values = {}) => Object.entries(values).flatMap((pair) => [flag, pair.join('=')]);
  const valued = { '--schema': options.schema, '--tz': options.timeZone, '--null': options.nullText };
  const flags = [
    ...Object.entries(valued).flatMap((pair) => (pair[1] === undefined ? [] : pair)),
    ...(options.header === false ? ['--no-header'] : []),
    ...pairs('--table', options.tables),
    ...pairs('--param', cellParams),
  ];
  const run = spawnSync(process.execPath, [COMMAND, '-o', 'ndjson', ...flags, sql, ...files], {
    encoding: 'utf8',
  });
  if (run.status !== 0) throw new Error(`sqlx failed on ${sql}: ${run.stderr}`);
  return readValues(run.stdout);
}

t.setTimeout(0);
const workspace = mkdtempSync(join(tmpdir(), 'sqlx-spark-'));
process.chdir(workspace);
t.teardown(() => rmSync(workspace, { recursive: true }));
for (const [name, content] of Object.entries(FILES)) writeFileSync(name, content);

const cases = [...recordedCases(), ...CASES].map((request, index) => ({
  ...request,
  folder: join(workspace, `rows-${index}`),
}));
const expected = cases.map(sqlxRows);
const scripts = [];
for (const request of cases) scripts.push(await scriptWritingTo(request.folder, request));
t.same(runSpark(scripts.join('\n')), [], 'Spark runs every statement');

for (const [index, { sql, folder, ordered }] of cases.entries()) {
  const actual = existsSync(join(folder, '_SUCCESS')) ? sparkRows(folder) : undefined;
  const shown = {
    sqlx: expected[index].map(writeValue),
    spark: actual?.map(writeValue),
    script: scripts[index],
  };
  // Spark cannot tell an absent field from a null one, and sorts neither keys nor unordered rows as sqlx does.
  t.ok(actual && sameRows(expected[index], actual, ordered, toleranceOf('double')), sql, shown);
}
