import { medianOf, shellWords } from '../measure.js';
import { count, megabytes, seconds, times, verdict } from '../table.js';
import { NODE, program } from '../tools.js';

export function rules({ scale, runs }) {
  const costOf = (kind, size, records) =>
    medianOf(shellWords([NODE, program('rules.js'), kind, `${size}`, `${Math.ceil(records * scale)}`]), runs);
  const rowOf = (label, cost, judged = '–') => [
    label,
    seconds(cost.compiling),
    `${cost.microseconds.toFixed(2)} µs`,
    megabytes(cost.megabytes),
    judged,
  ];
  const [few, many] = [10, 10_000].map((size) => costOf('rules', size, 200_000));
  const ratio = many.microseconds / few.microseconds;
  return {
    caption:
      'Rules that each test an equality and a range, on objects. Memory is the growth of the whole process.',
    head: ['Rules', 'Compiling', 'A record', 'Memory', 'Bar'],
    rows: [
      rowOf('10 in a set', few),
      rowOf(
        `${count(10_000)} in a set`,
        many,
        verdict(`${times(ratio)}, within 5× and under 100 MB`, ratio <= 5 && many.megabytes < 100),
      ),
      rowOf(`${count(1000)} as queries of their own`, costOf('queries', 1000, 1000)),
    ],
  };
}
