import { counted, formatSize } from '../errors/display.js';
import type { Job } from '../exec/job.js';

/** The line that `--stats` prints. */
export function statsOf({ run, bytesRead }: Job, milliseconds: number): string {
  const seconds = milliseconds / 1000;
  const spilled = run?.memory.spillSpace?.written;
  const counts = [
    `${counted(run?.stats.records ?? 0, 'record')} in`,
    `${counted(run?.stats.rows ?? 0, 'row')} out`,
    `${run?.faults.rejected.count ?? 0} skipped`,
    `${run?.faults.late.count ?? 0} late`,
    ...(spilled ? [`${formatSize(spilled)} spilled`] : []),
  ];
  const speed = formatSize(Math.round(bytesRead / seconds));
  return `${counts.join(', ')}; ${formatSize(bytesRead)} in ${seconds.toFixed(2)} s (${speed}/s)`;
}
