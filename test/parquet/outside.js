// Holds sqlx to DuckDB on Parquet files that others wrote: node test/parquet/outside.js FOLDER
// sqlx reads each file and writes it again, and DuckDB compares the copy with the original.
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execute } from '../support/engine.js';
import { differences } from './duckdb.js';

const [folder] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), 'sqlx-parquet-'));
const copy = join(scratch, 'copy.parquet');

async function verdictOn(path) {
  const { outcome, bytes } = await execute('SELECT *', { files: [path], output: 'parquet', onError: 'fail' });
  if (outcome.failure) return ['refused', outcome.failure.message];
  writeFileSync(copy, bytes);
  try {
    const columns = differences(path, copy);
    return columns.length === 0 ? ['same'] : ['different', columns.join(', ')];
  } catch (error) {
    return ['not compared', String(error.stderr ?? error)];
  }
}

const totals = {};
for (const name of readdirSync(folder).filter((name) => name.endsWith('.parquet'))) {
  const [verdict, detail] = await verdictOn(join(folder, name));
  totals[verdict] = (totals[verdict] ?? 0) + 1;
  if (detail !== undefined) console.log(`${verdict}: ${name}: ${detail.split('\n')[0]}`);
}
rmSync(scratch, { recursive: true });
console.log(totals);
process.exitCode = totals.different ? 1 : 0;
