import { workloadFile } from '../data.js';
import { mediansOf, watchedSqlx } from '../measure.js';
import { megabytes, seconds, times, verdict } from '../table.js';
import { SQLX } from '../tools.js';
import { workloadNamed } from './speed.js';

const LIMIT = '64MB';
const [MOST_SLOWER, MOST_MB] = [3, 300];

export function spill({ scale, runs }) {
  return {
    caption: `The same queries in memory, and with \`--max-memory ${LIMIT}\`.`,
    head: ['Workload', 'In memory', 'Peak', 'Spilling', 'Peak', 'Time against it', 'Bar'],
    rows: ['sort', 'many-groups', 'big-join'].map((name) => {
      const workload = workloadNamed(name, scale);
      const commands = [[], ['--max-memory', LIMIT]].map((flags) => {
        const [, , ...args] = SQLX.command({ ...workload, flags }, workloadFile(workload.file, scale));
        return watchedSqlx(...args);
      });
      const [whole, spilled] = mediansOf(commands, runs);
      const slower = spilled.seconds / whole.seconds;
      const met = slower <= MOST_SLOWER && spilled.megabytes < MOST_MB;
      const costs = [whole, spilled].flatMap((cost) => [seconds(cost.seconds), megabytes(cost.megabytes)]);
      return [name, ...costs, times(slower), verdict(`within ${MOST_SLOWER}× and under ${MOST_MB} MB`, met)];
    }),
  };
}
