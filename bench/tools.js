// sqlx and its peers: how each is found, and the command that runs a workload and writes to standard output.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { totalmem } from 'node:os';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const isCsv = (file) => file.endsWith('.csv');

export const NODE = process.execPath;
export const LAUNCHER = path('../bin/sqlx.js');
export const program = (name) => path(`programs/${name}`);

function commandVersion(command) {
  return spawnSync(command, ['--version'], { encoding: 'utf8' }).stdout?.match(/\d+(\.\d+)+/)?.[0];
}

function packageVersion(name) {
  return JSON.parse(readFileSync(path(`../node_modules/${name}/package.json`))).version;
}

const tableName = (file) => basename(file).replace(/^.*x-|\..*/g, '');
const outputOf = ({ output }, file) => output ?? (isCsv(file) ? 'csv' : 'json');

/** A workload's `tables` are paths here. A `file` of `-` is standard input. */
export const SQLX = {
  label: 'sqlx',
  command: ({ sql, tables = [], flags = [], ...workload }, file) => [
    ...[NODE, LAUNCHER, sql, file, '-o', outputOf(workload, file) === 'csv' ? 'csv' : 'ndjson'],
    ...tables.flatMap((table) => ['--table', `${tableName(table)}=${table}`]),
    ...flags,
  ],
};

/** A `slow` peer runs once. `command` gives undefined for a workload that the peer cannot do. */
export const PEERS = {
  duckdb: {
    label: 'DuckDB',
    version: () => commandVersion('duckdb'),
    command({ sql, duckdb = sql, oneCore, tables = [], ...workload }, file) {
      const quoted = (path) => `'${path.replaceAll("'", "''")}'`;
      const input = file === '-' ? "read_json('/dev/stdin')" : quoted(file);
      const query = tables.reduce(
        (text, table) =>
          text.replace(`JOIN ${tableName(table)}`, `JOIN ${quoted(table)} ${tableName(table)}`),
        duckdb.replace(/FROM t\b/, `FROM ${input} t`),
      );
      // DuckDB cannot COPY from a pipe.
      if (file === '-') return ['duckdb', '-jsonlines', '-c', query];
      const copy = `COPY (${query}) TO '/dev/stdout' (FORMAT ${outputOf(workload, file)}, USE_TMP_FILE false)`;
      return ['duckdb', '-c', oneCore ? `SET threads = 1; ${copy}` : copy];
    },
  },
  jq: {
    label: 'jq',
    slow: true,
    version: () => commandVersion('jq'),
    command: ({ jq }, file) => jq && ['jq', '--compact-output', ...jq, file],
  },
  miller: {
    label: 'Miller',
    slow: true,
    version: () => commandVersion('mlr'),
    command: ({ miller }, file) => ['mlr', isCsv(file) ? '--csv' : '--jsonl', ...miller, file],
  },
  alasql: {
    label: 'AlaSQL',
    slow: true,
    holdsAllRows: true,
    version: () => packageVersion('alasql'),
    command: ({ name }, file) => [
      NODE,
      `--max-old-space-size=${Math.floor(totalmem() / 2 ** 21)}`,
      program('alasql.js'),
      name,
      file,
    ],
  },
  through2: {
    label: 'ndjson + through2',
    slow: true,
    version: () => `${packageVersion('ndjson')} + ${packageVersion('through2')}`,
    command: ({ name }, file) => [NODE, program('by-hand.js'), name, file],
  },
};
