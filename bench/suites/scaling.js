import { recordsFile } from '../data.js';
import { medianOf, shellWords } from '../measure.js';
import { count, seconds, times, verdict } from '../table.js';
import { LAUNCHER, NODE } from '../tools.js';

/** Four times the rows take 4 times as long in linear time, about 4.5 in n log n, and 16 in quadratic. */
const BAR = 6;

/** A sliding frame is a tenth of the input wide, so that work for each row in it would show as quadratic. */
const QUERIES = {
  'join of the input with itself': () => 'SELECT a.id, b.value FROM t a JOIN t b ON a.id = b.id + 1',
  'correlated EXISTS': () =>
    'SELECT id FROM t a WHERE EXISTS (SELECT 1 FROM t b WHERE b.id = a.id + 1 AND b.value > 5000)',
  'correlated scalar subquery': () =>
    'SELECT id FROM t a WHERE value > (SELECT avg(value) FROM t b WHERE b.sensor = a.sensor)',
  'running sum': () => 'SELECT id, sum(value) OVER (PARTITION BY sensor ORDER BY id) AS total',
  'sliding ROWS frame': (width) =>
    `SELECT id, max(value) OVER (ORDER BY id ROWS BETWEEN ${width} PRECEDING AND ${width} FOLLOWING) AS most`,
  'sliding RANGE frame': (width) =>
    `SELECT id, avg(value) OVER (ORDER BY id RANGE BETWEEN ${width} PRECEDING AND CURRENT ROW) AS mean`,
};

export function scaling({ scale, runs }) {
  const sizes = [1, 4].map((factor) => factor * Math.ceil(200_000 * scale));
  return {
    caption: 'Time at n and at 4n rows. A sliding frame widens with the input.',
    head: ['Query', ...sizes.map((rows) => `${count(rows)} rows`), 'Growth', 'Bar'],
    rows: Object.entries(QUERIES).map(([label, sqlFor]) => {
      const [small, large] = sizes.map((rows) => {
        const command = shellWords([
          NODE,
          LAUNCHER,
          sqlFor(Math.ceil(rows / 10)),
          recordsFile('reading', rows),
        ]);
        return medianOf(command, runs).seconds;
      });
      return [
        label,
        seconds(small),
        seconds(large),
        times(large / small),
        verdict(`within ${BAR}×`, large / small <= BAR),
      ];
    }),
  };
}
