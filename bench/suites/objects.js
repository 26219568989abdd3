import { race, shellWords } from '../measure.js';
import { count, milliseconds, times, verdict } from '../table.js';
import { NODE, program } from '../tools.js';

const CASES = [
  { contender: 'stream', workload: 'filter', label: 'filter, as a Transform', bar: 1.2 },
  { contender: 'stream', workload: 'nested', label: 'nested, as a Transform', bar: 1.2 },
  { contender: 'stream', workload: 'compute', label: 'compute, as a Transform', bar: 1.2 },
  { contender: 'test', workload: 'needle', label: 'needle, by `query.test()`' },
];

export async function objects({ scale, runs }) {
  const records = Math.ceil(500_000 * scale);
  const rows = [];
  for (const { contender, workload, label, bar } of CASES) {
    const contenders = [contender, `${contender} by hand`].map((name) => ({
      command: shellWords([NODE, program('objects.js'), name, workload, `${records}`]),
    }));
    const [ours, byHand] = await race(contenders, runs);
    const judged = bar ? verdict(`within ${bar}×`, ours / byHand <= bar) : '–';
    rows.push([label, milliseconds(ours, 1), milliseconds(byHand, 1), times(ours / byHand), judged]);
  }
  return {
    caption: `${count(records)} objects in memory, against a through2 stage or a predicate written by hand.`,
    head: ['Work', 'sqlx', 'By hand', 'Time against it', 'Bar'],
    rows,
  };
}
