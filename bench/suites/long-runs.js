import { rmSync } from 'node:fs';
import { recordsFile, scratchFile } from '../data.js';
import { measure, median, shellWords, watchedSqlx } from '../measure.js';
import { count, megabytes, seconds, times, verdict } from '../table.js';
import { LAUNCHER, NODE, program } from '../tools.js';
import { FLAT } from './memory.js';

const TIMED = 'FROM t WATERMARK ts DELAY OF INTERVAL 10 SECONDS';
const CHECKPOINT_BAR = 1.1;

export function watermarks({ scale }) {
  const rows = 1e8 * scale;
  const cases = {
    'the top of each window': `SELECT window.start, sensor, avg(value) AS mean ${TIMED} GROUP BY window(ts, '1 minute'), sensor
      QUALIFY rank() OVER (PARTITION BY window ORDER BY mean DESC) <= 3`,
    'sessions, a new one for every two rows': `SELECT count(*) FROM (SELECT id ${TIMED} GROUP BY id, session_window(ts, '5 seconds'))`,
    'DISTINCT, a new key for every two rows': `SELECT count(*) FROM (SELECT DISTINCT id ${TIMED})`,
  };
  return {
    caption: 'Peak resident memory under a watermark, with records on a pipe.',
    head: ['Work', 'Rows', 'Time', 'A tenth of them', 'All of them', 'Growth', 'Bar'],
    rows: Object.entries(cases).map(([label, sql]) => {
      const [small, large] = [rows / 10, rows].map((size) =>
        measure(`${shellWords([NODE, program('ticks.js'), String(size)])} | ${watchedSqlx(sql)}`),
      );
      const growth = large.megabytes / small.megabytes;
      const memory = [small, large].map((run) => megabytes(run.megabytes));
      return [
        label,
        count(rows),
        seconds(large.seconds),
        ...memory,
        times(growth),
        verdict(`within ${FLAT}×`, growth <= FLAT),
      ];
    }),
  };
}

export function checkpoints({ scale, runs }) {
  const file = recordsFile('reading', 1e7 * scale);
  const [folder, out] = [scratchFile('checkpoints'), scratchFile('checkpointed.ndjson')];
  const cases = {
    filter: 'WHERE value > 9000',
    'watermarked window': `SELECT window.start, sensor, avg(value) ${TIMED} GROUP BY window(ts, '1 minute'), sensor`,
    'DISTINCT of a million keys': 'SELECT DISTINCT value',
  };
  const timeOf = (sql, ...flags) => {
    const taken = measure(shellWords([NODE, LAUNCHER, sql, file, '--out', out, ...flags])).seconds;
    for (const path of [folder, out]) rmSync(path, { recursive: true, force: true });
    return taken;
  };
  return {
    caption: `${count(1e7 * scale)} rows, written with \`--out\`.`,
    head: ['Work', 'Without', 'With `--checkpoint`', 'Ratio', 'Bar'],
    rows: Object.entries(cases).map(([label, sql]) => {
      const pairs = Array.from({ length: runs }, () => [timeOf(sql), timeOf(sql, '--checkpoint', folder)]);
      const [plain, kept] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
      return [
        label,
        seconds(plain),
        seconds(kept),
        times(kept / plain),
        verdict(`under ${CHECKPOINT_BAR}×`, kept / plain < CHECKPOINT_BAR),
      ];
    }),
  };
}
