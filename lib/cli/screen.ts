import { writeSync } from 'node:fs';
import { counted } from '../errors/display.js';
import type { Screen } from '../exec/result.js';
import { beforeEachMessage } from './messages.js';
import { STDOUT } from './usage.js';

const [ENTER, LEAVE] = ['\x1b[?1049h', '\x1b[?1049l'];
const [HOME, ERASE_LINE, ERASE_BELOW] = ['\x1b[H', '\x1b[2K', '\x1b[J'];
/** A table's names and the rule under them, and the line that the cursor rests on. */
const OTHER_LINES = 3;
const USUAL_SIZE = { columns: 80, rows: 24 };

/** Shows a table on the terminal's alternate screen, as `top` does, so that what was there before comes back. */
export class TerminalScreen implements Screen {
  isStale = false;
  private isOn = false;
  private chunks: Buffer[] = [];

  constructor() {
    const spoil = (): void => {
      this.isStale = true;
    };
    process.stdout.on('resize', spoil);
    // A message goes to the usual screen, where it outlasts the table.
    beforeEachMessage(() => this.leave());
    process.on('exit', () => this.leave());
    process.once('SIGINT', () => this.leave());
    for (const signal of ['SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGTSTP'] as const) this.leaveAt(signal);
  }

  get width(): number {
    return process.stdout.columns || USUAL_SIZE.columns;
  }

  get rowsThatFit(): number {
    return Math.max(0, this.height - OTHER_LINES);
  }

  push(chunk: unknown): boolean {
    return this.chunks.push(Buffer.from(chunk as Uint8Array)) > 0;
  }

  async wanted(): Promise<void> {}

  show(hiddenRows: number): void {
    const lines = Buffer.concat(this.chunks.splice(0)).toString().split('\n').slice(0, -1);
    const note = hiddenRows > 0 ? `… ${counted(hiddenRows, 'more row')}`.slice(0, this.width - 1) : '';
    const table = lines.slice(0, this.height - 1).map((line) => `${ERASE_LINE}${line}\n`);
    process.stdout.write(`${this.isOn ? '' : ENTER}${HOME}${table.join('')}${ERASE_BELOW}${note}`);
    this.isOn = true;
    this.isStale = false;
  }

  leave(): void {
    if (!this.isOn) return;
    this.isOn = false;
    this.isStale = true;
    try {
      writeSync(STDOUT, LEAVE);
    } catch {
      // The terminal has gone.
    }
  }

  private get height(): number {
    return process.stdout.rows || USUAL_SIZE.rows;
  }

  private leaveAt(signal: NodeJS.Signals): void {
    process.once(signal, () => {
      this.leave();
      // With no listener left, the signal has its usual effect. After Ctrl-Z, the process goes on from here.
      if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
      if (signal === 'SIGTSTP') this.leaveAt(signal);
    });
  }
}
