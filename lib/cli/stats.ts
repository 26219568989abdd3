import { counted } from '../errors/display.js';
import type { ByteJob } from '../stream/byte-job.js';

const UNITS = ['B', 'KB', 'MB', 'GB', 'TB'];

export function formatSize(bytes: number): string {
  const power = UNITS.findLastIndex((_, index) => bytes >= 1024 ** index);
  return power < 1 ? `${bytes} B` : `${(bytes / 1024 ** power).toFixed(1)} ${UNITS[power]}`;
}

/** The line that `--stats` prints. */
export function statsOf({ run, bytesRead }: ByteJob, milliseconds: number): string {
  const seconds = milliseconds / 1000;
  const counts = [
    `${counted(run?.tally.records ?? 0, 'record')} in`,
    `${counted(run?.sink.rows ?? 0, 'row')} out`,
    `${run?.faults.rejected.count ?? 0} skipped`,
    `${run?.faults.late.count ?? 0} late`,
  ];
  const speed = formatSize(Math.round(bytesRead / seconds));
  return `${counts.join(', ')}; ${formatSize(bytesRead)} in ${seconds.toFixed(2)} s (${speed}/s)`;
}
