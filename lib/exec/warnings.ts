import { runError } from '../errors/error.js';
import { option } from '../errors/option-names.js';
import { confirmSuspicions, type RaisedWarnings, type Warning } from '../errors/warnings.js';
import type { Faults } from './faults.js';
import { Observer } from './observer.js';
import type { RunOptions } from './options.js';
import type { Program } from './program.js';

/** How long a live input may run before a field that it has not shown is warned of. */
const EARLY_WARNING_MS = 2000;
const TICK_MS = 250;

/** Tells of a run's warnings, each once and as soon as it is known. */
export class Warnings {
  /** Those that kernels and readers have raised. */
  readonly raised: RaisedWarnings;
  readonly observer: Observer;
  private told = 0;
  /** By code, what was last said of late and future rows. */
  private readonly untimelyTold = new Map<string, string>();

  constructor(
    program: Program,
    private readonly faults: Faults,
    private readonly options: Pick<RunOptions, 'strict' | 'onWarning'>,
  ) {
    this.raised = new Map(program.warnings);
    this.observer = new Observer(program.analysis, program.sql);
  }

  get hasNews(): boolean {
    return this.raised.size > this.told;
  }

  begin(notes: readonly Warning[]): void {
    this.tell([...this.untold(), ...notes, ...this.observer.staticWarnings()]);
  }

  tellRaised(): void {
    if (this.hasNews) this.tell(this.untold());
  }

  /** While an input stays open, tells what would otherwise wait for its end. It gives the way to stop. */
  watch(hasRecords: () => boolean, noteSightings: () => void): () => void {
    if (this.options.strict) return () => undefined;
    let untilFields = EARLY_WARNING_MS / TICK_MS;
    const timer = setInterval(() => {
      this.tell(this.untimelyNews(({ code }) => !this.untimelyTold.has(code)));
      if (untilFields === 0 || (untilFields === 1 && !hasRecords()) || --untilFields > 0) return;
      noteSightings();
      confirmSuspicions(this.raised, ' so far');
      this.tell([...this.untold(), ...this.observer.newWarnings('so far')]);
    }, TICK_MS);
    // A browser's timer is a number, and keeps nothing alive.
    timer.unref?.();
    return () => clearInterval(timer);
  }

  end(): void {
    confirmSuspicions(this.raised);
    this.tellRaised();
    const skipped = this.faults.skippedWarning();
    if (skipped) this.options.onWarning(skipped);
    const untimely = this.untimelyNews(({ code, message }) => this.untimelyTold.get(code) !== message);
    this.tell([...untimely, ...this.observer.newWarnings('at the end')]);
  }

  tell(warnings: readonly Warning[]): void {
    if (warnings.length > 0 && this.options.strict) {
      throw runError(warnings[0].code, warnings.map(({ message }) => message).join('\n'), {
        hint: `With ${option('strict', true)}, a warning is fatal.`,
      });
    }
    for (const warning of warnings) this.options.onWarning(warning);
  }

  private untold(): Warning[] {
    const untold = [...this.raised.values()].slice(this.told);
    this.told = this.raised.size;
    return untold;
  }

  private untimelyNews(isNews: (warning: Warning) => boolean): Warning[] {
    const news = this.faults.untimelyWarnings().filter(isNews);
    for (const { code, message } of news) this.untimelyTold.set(code, message);
    return news;
  }
}
