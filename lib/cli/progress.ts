import { statSync } from 'node:fs';
import { isatty } from 'node:tty';
import type { SingleBar } from 'cli-progress';
import { formatSize } from '../errors/display.js';
import type { Job } from '../exec/job.js';
import type { ByteSource } from '../exec/reading/source.js';
import { lazyPackage } from '../platform/packages.js';
import { beforeEachMessage, tell } from './messages.js';
import type { Output } from './output.js';
import { STDERR } from './usage.js';

const cliProgress = lazyPackage<typeof import('cli-progress')>('cli-progress');

const TICK_MS = 100;
/** A run that ends sooner than this shows nothing. */
const PATIENCE_MS = 1000;
const WAITING_NOTE =
  'This query gives its result when the input ends. Ctrl-C shows the result so far, and --every 1s keeps showing it.';

/** Tells a person at a terminal why nothing is happening: a bar for files, and a note for an open pipe. */
export class Progress {
  private readonly timer = setInterval(() => this.tick(), TICK_MS).unref();
  private readonly started = performance.now();
  /** When a row or a message last went to the terminal. */
  private lastWrite = this.started;
  private bar: SingleBar | undefined = undefined;

  constructor(
    private readonly job: Job,
    private readonly sources: readonly ByteSource[],
  ) {
    beforeEachMessage(() => this.hide());
  }

  /** The same output, but one that keeps the bar from rows that may reach the same terminal. */
  guarding(output: Output): Output {
    if (output.isFile) return output;
    const push = (chunk: Uint8Array | string): boolean => {
      this.hide();
      return output.push(chunk);
    };
    return { ...output, push };
  }

  stop(): void {
    clearInterval(this.timer);
    this.hide();
  }

  private hide(): void {
    this.lastWrite = performance.now();
    this.bar?.stop();
    this.bar = undefined;
  }

  private tick(): void {
    const { job, sources } = this;
    if (job.run?.editions) clearInterval(this.timer);
    if (!job.run || job.run.editions || performance.now() - this.lastWrite < PATIENCE_MS) return;
    // Files that are followed are no sources.
    if (sources.length === 0 || sources.some(({ live }) => live)) {
      this.stop();
      if (job.run.program.waits) tell(WAITING_NOTE);
      return;
    }
    this.bar ??= this.newBar(job.run.program.passes);
    const [done, total] = [job.bytesRead, this.bar.getTotal()];
    const secondsLeft = (((performance.now() - this.started) / 1000) * (total - done)) / Math.max(done, 1);
    const left = done < total ? `${Math.ceil(secondsLeft)} s left` : 'finishing';
    this.bar.update(done, { state: `${formatSize(done)} of ${formatSize(total)}, ${left}` });
    this.bar.render();
  }

  private newBar(passes: number): SingleBar {
    const { SingleBar, Presets } = cliProgress();
    const sizeOf = ({ name }: ByteSource): number =>
      statSync(name as string, { throwIfNoEntry: false })?.size ?? 0;
    const bar = new SingleBar(
      // With `linewrap` it cuts a long line itself, and so leaves the terminal in no special mode.
      { format: '{bar} {percentage}% {state}', barsize: 30, clearOnComplete: true, linewrap: true },
      Presets.shades_classic,
    );
    bar.start(passes * this.sources.reduce((sum, source) => sum + sizeOf(source), 0), 0, { state: '' });
    return bar;
  }
}

export function progressOf(job: Job, sources: readonly ByteSource[]): Progress | undefined {
  return isatty(STDERR) && process.env.TERM !== 'dumb' ? new Progress(job, sources) : undefined;
}
