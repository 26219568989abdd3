import type { InputWindow } from '../input-window.js';
import { type FramingRules, RecordFramer } from './framer.js';

/** Looks ahead of a reader, so that it takes no row that may turn out to be one of the source's last. */
export class Footer {
  private readonly framer: RecordFramer;
  /** The offsets of the rows that have been found ahead, from `first` on. */
  private starts: number[] = [];
  private first = 0;
  /** The offset of the record that the framer is in. */
  private position = 0;

  constructor(
    readonly rows: number,
    rules: FramingRules,
    private readonly window: InputWindow,
  ) {
    this.framer = new RecordFramer(rules);
  }

  /** Whether it has seen a part of a record, and waits for the rest. */
  get isWaiting(): boolean {
    return this.framer.length > 0 && !this.framer.fault;
  }

  restart(): void {
    this.starts = [];
    this.first = 0;
    this.position = 0;
    this.framer.reset();
  }

  /** Whether more rows than the footer's have come, from the window's start on. */
  isFurtherOn(): boolean {
    const { window, framer } = this;
    const offset = window.start + window.shift;
    if (this.position < offset) {
      this.restart();
      this.position = offset;
    }
    while (this.starts[this.first] < offset) this.first++;
    if (this.first > this.rows) [this.starts, this.first] = [this.starts.slice(this.first), 0];

    // The end of an oversized record is not waited for: the reader must reach it, to refuse it.
    while (this.starts.length - this.first <= this.rows && framer.fault !== 'tooLarge')
      if (!this.findRow()) return false;
    return true;
  }

  /** False asks for more bytes. */
  private findRow(): boolean {
    const { window, framer } = this;
    const start = this.position - window.shift;
    if (start >= window.end || !framer.frame(window.bytes, start, window.end, window.ended)) return false;
    if (framer.fault === 'tooLarge') return true;
    if (framer.fault || !framer.blank) this.starts.push(this.position);
    this.position += framer.length + 1;
    framer.reset();
    return true;
  }
}
