// sqlx and its peers: how each is found, and the command that runs a workload and writes to standard output.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { totalmem } from 'node:os';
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

export const SQLX = { label: 'sqlx', command: ({ sql }, file) => [NODE, LAUNCHER, sql, file] };

/** A `slow` peer runs once. `command` gives undefined for a workload that the peer cannot do. */
export const PEERS = {
  duckdb: {
    label: 'DuckDB',
    version: () => commandVersion('duckdb'),
    command({ sql, oneCore }, file) {
      const query = sql.replace('FROM t', `FROM '${file.replaceAll("'", "''")}' t`);
      const copy = `COPY (${query}) TO '/dev/stdout' (FORMAT ${isCsv(file) ? 'csv' : 'json'}, USE_TMP_FILE false)`;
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
