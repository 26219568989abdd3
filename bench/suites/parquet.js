// The same rows as NDJSON and as Parquet. DuckDB writes the Parquet, so that sqlx reads a file that is not its own.
import { execFileSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { workloadFile } from '../data.js';
import { race, shellWords } from '../measure.js';
import { megabytes, seconds, times, verdict } from '../table.js';
import { LAUNCHER, NODE, PEERS, SQLX } from '../tools.js';
import { WORKLOADS } from '../workloads.js';

/** The filters must be no slower than over NDJSON. */
const BARS = { filter: 1, needle: 1, nested: 1, compute: null, group: null };

function parquetOf(ndjson, hasDuckdb) {
  const path = ndjson.replace(/ndjson$/, hasDuckdb ? 'duckdb.parquet' : 'parquet');
  if (existsSync(path)) return path;
  console.error(`Writing ${path}`);
  const [from, to] = [ndjson, path].map((name) => `'${name.replaceAll("'", "''")}'`);
  if (hasDuckdb) execFileSync('duckdb', ['-c', `COPY (FROM ${from}) TO ${to}`]);
  else execFileSync(NODE, [LAUNCHER, 'SELECT *', ndjson, '--out', path]);
  return path;
}

export async function parquet({ scale, runs, peers }) {
  const hasDuckdb = peers.includes(PEERS.duckdb);
  const rows = [];
  for (const [name, bar] of Object.entries(BARS)) {
    const workload = WORKLOADS[name];
    const ndjson = workloadFile(workload.file, scale);
    const file = parquetOf(ndjson, hasDuckdb);
    const commands = [
      SQLX.command(workload, file),
      SQLX.command(workload, ndjson),
      ...(hasDuckdb ? [PEERS.duckdb.command(workload, file)] : []),
    ];
    const contenders = commands.map((words) => ({ command: shellWords(words) }));
    const [own, asNdjson, duckdb] = await race(contenders, runs);
    rows.push([
      name,
      megabytes(statSync(file).size / 1e6),
      ...[own, asNdjson, duckdb].map(seconds),
      times(asNdjson / own),
      bar ? verdict(`${bar}×`, asNdjson / own >= bar) : '–',
      hasDuckdb ? times(duckdb / own) : '–',
    ]);
  }
  return {
    caption: 'From a Parquet file, on every core, beside the same rows as NDJSON.',
    head: [
      'Workload',
      'Input',
      'sqlx',
      'sqlx on NDJSON',
      'DuckDB',
      'Speed against NDJSON',
      'Bar',
      'Speed against DuckDB',
    ],
    rows,
  };
}
