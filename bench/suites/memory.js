import { FRUIT_ROWS, recordsFile, workloadFile } from '../data.js';
import { measure, shellWords, watchedSqlx } from '../measure.js';
import { SENSORS } from '../records.js';
import { count, megabytes, times, verdict } from '../table.js';
import { WORKLOADS } from '../workloads.js';

const FILTER_BAR_MB = 150;
/** Ten times the input may take this much more memory and count as flat: V8 sizes its heap by how long it has run. */
export const FLAT = 1.25;

export function memory({ scale }) {
  const filter = (...args) => watchedSqlx(WORKLOADS.filter.sql, ...args);
  const fruit = {
    rows: FRUIT_ROWS * scale,
    files: [recordsFile('fruit', (FRUIT_ROWS * scale) / 10), workloadFile('fruit.ndjson', scale)],
    limit: FILTER_BAR_MB,
  };
  const readings = {
    rows: 1e7 * scale,
    files: [1e6, 1e7].map((rows) => recordsFile('reading', rows * scale)),
  };
  const query =
    (sql, ...flags) =>
    (file) =>
      watchedSqlx(sql, file, ...flags);

  const cases = [
    ['filter, from a file', fruit, filter],
    ['filter, from a pipe', fruit, (file) => `${shellWords(['cat', file])} | ${filter()}`],
    ['filter, to a reader that stalls', fruit, (file) => `${filter(file)} | { sleep 3; cat; }`],
    ['GROUP BY of few keys', readings, query('SELECT sensor, count(*), avg(value) GROUP BY sensor')],
    ['ORDER BY with LIMIT', readings, query('SELECT id, value ORDER BY value DESC LIMIT 100')],
    [
      'lookup join',
      readings,
      query(
        'SELECT id, site FROM t JOIN sensors USING (sensor)',
        `--table=sensors=${recordsFile('sensor', SENSORS)}`,
      ),
    ],
    [
      'watermarked window',
      readings,
      query(
        "SELECT window.start, sensor, avg(value) GROUP BY window(ts, '1 minute'), sensor",
        '--watermark=10 seconds',
      ),
    ],
  ];
  return {
    caption: 'Peak resident memory, with all threads.',
    head: ['Work', 'Rows', 'A tenth of them', 'All of them', 'Growth', 'Bar'],
    rows: cases.map(([label, { rows, files, limit }, commandFor]) => {
      const [small, large] = files.map((file) => measure(commandFor(file)).megabytes);
      const met = large / small <= FLAT && large < (limit ?? Infinity);
      const bar = `${limit ? `under ${limit} MB and ` : ''}within ${FLAT}×`;
      return [
        label,
        count(rows),
        megabytes(small),
        megabytes(large),
        times(large / small),
        verdict(bar, met),
      ];
    }),
  };
}
