import { isRowError, type SqlxError } from '../../errors/error.js';
import type { WindowRow } from '../../tree/kernels.js';
import type { Settings, Value } from '../../values/value.js';
import { foldFor } from '../aggregate/fold.js';
import type { Row } from '../operator.js';
import type { Slot, WindowCall, WindowSpec } from '../specs.js';
import { type Edge, edgesFor, type FramedRow } from './frame.js';
import { MovingAggregate, type MovingState } from './moving-aggregate.js';

/** What one call remembers within a partition. It is plain data. */
export interface CallState {
  start: number;
  end: number;
  readonly inner: unknown;
}

interface Computation {
  readonly edges: readonly [Edge, Edge];
  init(): unknown;
  compute(state: unknown): Value;
  weigh(state: unknown): number;
}

const CALL_STATE_BYTES = 200;

/** Computes a window's calls at one row after another. It is also that row, as the kernels see it. */
export class WindowCalls implements WindowRow, FramedRow {
  position = 0;
  partitionSize = 0;
  peersStart = 0;
  peersEnd = 0;
  peerGroup = 0;
  frameStart = 0;
  frameEnd = 0;
  private args: readonly Slot[] = [];
  private readonly computations: readonly Computation[];

  constructor(
    { calls, orderBy }: WindowSpec,
    settings: Settings,
    readonly rowAt: (position: number) => Row,
  ) {
    this.computations = calls.map((call) => ({
      edges: edgesFor(call.frame, orderBy, settings),
      ...this.computationOf(call),
    }));
  }

  argument(index: number, position: number): Value {
    return this.rowAt(position)[this.args[index].index];
  }

  /** Starts a partition. */
  init(): CallState[] {
    return this.computations.map(({ init }) => ({ start: 0, end: 0, inner: init() }));
  }

  /** A call keeps state, so it sees the row even when another has failed on it. The first failure is given back. */
  compute(states: readonly CallState[], into: Value[]): SqlxError | undefined {
    let failure: SqlxError | undefined;
    for (let index = 0; index < states.length; index++) {
      const { edges, compute } = this.computations[index];
      const state = states[index];
      try {
        state.start = edges[0](this, state.start);
        state.end = edges[1](this, state.end);
        this.frameStart = state.start;
        this.frameEnd = Math.max(state.start, state.end);
        into[index] = compute(state.inner);
      } catch (error) {
        if (!isRowError(error)) throw error;
        failure ??= error;
      }
    }
    return failure;
  }

  /** An estimate of the states' bytes on the heap. */
  weigh(states: readonly CallState[]): number {
    let bytes = 0;
    for (let index = 0; index < states.length; index++)
      bytes += CALL_STATE_BYTES + this.computations[index].weigh(states[index].inner);
    return bytes;
  }

  private computationOf(call: WindowCall): Omit<Computation, 'edges'> {
    if ('kernel' in call) {
      const compute = (state: unknown): Value => {
        this.args = call.args;
        return call.kernel.compute(this, state);
      };
      return { init: call.kernel.init, compute, weigh: () => 0 };
    }
    const aggregate = new MovingAggregate(foldFor(call), this.rowAt);
    return {
      init: () => aggregate.init(),
      compute: (state) => aggregate.over(state as MovingState, this.frameStart, this.frameEnd),
      weigh: (state) => aggregate.weigh(state as MovingState),
    };
  }
}
