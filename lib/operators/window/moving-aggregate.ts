import type { Value } from '../../values/value.js';
import type { Fold } from '../aggregate/fold.js';
import type { Row } from '../operator.js';

/** A frame up to this long is added up afresh, so that a DOUBLE rounds exactly as it does in Spark. */
export const SHORT_FRAME = 64;

export interface MovingState {
  start: number;
  middle: number;
  end: number;
  /** The last one covers `start` to `middle`. */
  readonly suffixes: unknown[];
  back: unknown;
  result: Value | undefined;
}

/**
 * An aggregate over a frame whose edges only move forward, in constant time a row on average.
 * No aggregate can take a row back, so the frame is cut at `middle`. Each row before it has the state
 * of all the rows from there to `middle`, and leaves with it; those after it share the state `back`.
 */
export class MovingAggregate {
  constructor(
    private readonly fold: Fold,
    private readonly rowAt: (position: number) => Row,
  ) {}

  init(): MovingState {
    return { start: 0, middle: 0, end: 0, suffixes: [], back: this.fold.init(), result: undefined };
  }

  over(state: MovingState, start: number, end: number): Value {
    if (start === state.start && end === state.end && state.result !== undefined) return state.result;
    state.result = undefined;
    if (start > state.middle) this.rebuild(state, start, end);
    else if (start > state.start) state.suffixes.length = state.middle - start;
    state.start = start;
    for (; state.end < end; state.end++) state.back = this.add(state.back, state.end);
    state.result = this.fold.finish(this.whole(state));
    return state.result;
  }

  weigh({ back, suffixes }: MovingState): number {
    return (
      this.fold.weigh(back) + (suffixes.length === 0 ? 0 : suffixes.length * this.fold.weigh(suffixes[0]))
    );
  }

  private add(folded: unknown, position: number): unknown {
    const row = this.rowAt(position);
    return this.fold.admits(row) ? this.fold.add(folded, row) : folded;
  }

  private rebuild(state: MovingState, start: number, end: number): void {
    const { fold } = this;
    const { suffixes } = state;
    // States that keep their arguments would take quadratic space as suffixes.
    state.middle = fold.grows || end - start <= SHORT_FRAME ? start : end;
    state.end = state.middle;
    state.back = fold.init();
    suffixes.length = 0;
    for (let position = state.middle - 1; position >= start; position--) {
      const folded = this.add(fold.init(), position);
      suffixes.push(suffixes.length === 0 ? folded : fold.merge(folded, suffixes.at(-1)));
    }
  }

  private whole({ suffixes, back }: MovingState): unknown {
    const { fold } = this;
    return suffixes.length === 0 ? back : fold.merge(fold.merge(fold.init(), suffixes.at(-1)), back);
  }
}
