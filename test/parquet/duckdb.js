import { execFileSync } from 'node:child_process';

export const identifier = (name) => `"${name.replaceAll('"', '""')}"`;
export const table = (path) => `read_parquet('${path.replaceAll("'", "''")}')`;

/** The rows of the last statement. */
export function duckdb(sql) {
  const options = { env: { ...process.env, TZ: 'UTC' }, stdio: 'pipe', timeout: 60_000 };
  return JSON.parse(
    String(execFileSync('duckdb', ['-json', '-c', `SET threads = 1; ${sql}`], options)) || '[]',
  );
}

/** The columns in which a copy differs from its original, row by row, once it has the original's types. */
export function differences(original, copy) {
  const [a, b] = [original, copy].map(table);
  const counts = duckdb(`FROM (DESCRIBE FROM ${a})`).map(({ column_name: name, column_type: type }) => {
    // A TIMESTAMP keeps microseconds, and sqlx warns where that drops anything.
    const [column, kept] = [identifier(name), type.replaceAll('TIMESTAMP_NS', 'TIMESTAMP')];
    return `count(*) FILTER (a.${column}::${kept} IS DISTINCT FROM b.${column}::${kept}) AS ${column}`;
  });
  const rows = `abs((SELECT count(*) FROM ${a}) - (SELECT count(*) FROM ${b})) AS "count(*)"`;
  const [differing] = duckdb(`SELECT ${[...counts, rows]} FROM ${a} a POSITIONAL JOIN ${b} b`);
  return Object.keys(differing).filter((name) => differing[name] > 0);
}
