import { counted, formatSize } from '../errors/display.js';
import type { Job } from '../exec/job.js';
import { countsOf } from '../exec/stats.js';

/** The line that `--stats` prints. */
export function statsOf({ run, bytesRead }: Job, milliseconds: number): string {
  const seconds = milliseconds / 1000;
  const { records, rows, skipped, late, spilled } = countsOf(run, bytesRead);
  const counts = [
    `${counted(records, 'record')} in`,
    `${counted(rows, 'row')} out`,
    `${skipped} skipped`,
    `${late} late`,
    ...(spilled ? [`${formatSize(spilled)} spilled`] : []),
  ];
  const speed = formatSize(Math.round(bytesRead / seconds));
  return `${counts.join(', ')}; ${formatSize(bytesRead)} in ${seconds.toFixed(2)} s (${speed}/s)`;
}
