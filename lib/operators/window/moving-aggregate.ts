import type { Value } from '../../values/value.js';
import type { Fold } from '../aggregate/fold.js';
import type { Ledger } from '../ledger.js';
import { sizeOf } from '../memory.js';
import type { Row } from '../operator.js';

/** A frame up to this long is added up afresh, so that a DOUBLE rounds exactly as it does in Spark. */
const SHORT_FRAME = 64;

/**
 * An aggregate over a frame whose edges only move forward, in constant time a row on average.
 * No aggregate can take a row back, so the frame is cut at `middle`. Each row before it has the state
 * of all the rows from there to `middle`, and leaves with it; those after it share the state `back`.
 */
export class MovingAggregate {
  private start = 0;
  private middle = 0;
  private end = 0;
  /** The last one covers `start` to `middle`. */
  private readonly suffixes: unknown[] = [];
  private back: unknown;
  private result: Value | undefined;
  private suffixBytes = 0;
  private held = 0;

  constructor(
    private readonly fold: Fold,
    private readonly rowAt: (position: number) => Row,
    private readonly ledger: Ledger,
  ) {
    this.back = fold.init();
  }

  over(start: number, end: number): Value {
    if (start === this.start && end === this.end && this.result !== undefined) return this.result;
    this.result = undefined;
    if (start > this.middle) this.rebuild(start, end);
    else if (start > this.start) this.suffixes.length = this.middle - start;
    this.start = start;
    for (; this.end < end; this.end++) this.back = this.fold.add(this.back, this.rowAt(this.end));
    this.account();
    this.result = this.fold.finish(this.whole());
    return this.result;
  }

  private rebuild(start: number, end: number): void {
    const { fold, suffixes } = this;
    // States that keep their arguments would take quadratic space as suffixes.
    this.middle = fold.weigh || end - start <= SHORT_FRAME ? start : end;
    this.end = this.middle;
    this.back = fold.init();
    suffixes.length = 0;
    for (let position = this.middle - 1; position >= start; position--) {
      const state = fold.add(fold.init(), this.rowAt(position));
      suffixes.push(suffixes.length === 0 ? state : fold.merge(state, suffixes.at(-1)));
    }
    this.suffixBytes = suffixes.length === 0 ? 0 : sizeOf(suffixes[0] as Value);
  }

  private whole(): unknown {
    const { fold, suffixes, back } = this;
    return suffixes.length === 0 ? back : fold.merge(fold.merge(fold.init(), suffixes.at(-1)), back);
  }

  private account(): void {
    const bytes = (this.fold.weigh?.(this.back) ?? 0) + this.suffixes.length * this.suffixBytes;
    if (bytes !== this.held) this.ledger.add(bytes - this.held);
    this.held = bytes;
  }
}
