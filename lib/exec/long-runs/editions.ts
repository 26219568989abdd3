import { isRowError } from '../../errors/error.js';
import type { Pipeline } from '../../physical/plan.js';
import type { Value } from '../../values/value.js';
import { Delivery } from '../delivery.js';
import type { Outlet, Result, Screen } from '../result.js';
import type { Run } from '../run.js';
import type { Task } from '../task.js';
import { Edition } from './edition.js';

/** Reads a table that is in files, for a run that asks for it. */
export type TableReader = (run: Run, scan: Pipeline) => Promise<void>;

/** These have a frame around their rows, so each edition is a document of its own. */
const FRAMED_FORMATS: readonly unknown[] = ['table', 'json', 'markdown'];
const ROWS_A_BATCH = 512;

/** Gives the result of a query that waits for the end, each time that it is asked to and the result has changed. */
export class Editions {
  /** Takes the run's own rows. */
  readonly final: Edition;
  private readonly screen: Screen | undefined;
  private shown: Edition | undefined = undefined;
  private delivery: Delivery | undefined = undefined;

  /** `newResult` makes the result that the user has asked for, at the width of a screen if there is one. */
  constructor(
    private readonly run: Run,
    private readonly outlet: Outlet,
    private readonly newResult: (width?: number) => Result,
  ) {
    this.final = new Edition(run.memory);
    this.screen =
      run.format === 'table' && run.options.outputMode === 'complete' ? outlet.screen?.() : undefined;
  }

  /** Call it between batches. A copy of the run is ended, as if the input had. */
  *giveSoFar(readTable?: TableReader): Task {
    const edition = new Edition(this.run.memory);
    this.final.spool.copyTo(edition.spool);
    const copy = this.run.fork(edition);
    try {
      for (let scan = yield* copy.advance(); scan; scan = yield* copy.advance())
        yield (readTable as TableReader)(copy, scan);
    } finally {
      copy.close();
    }
    yield* this.publish(edition, false);
  }

  /** Draws the last edition again, if the screen has lost it. */
  *refresh(): Task {
    if (this.shown && this.screen?.isStale) yield* this.draw(this.shown);
  }

  *end(): Task {
    // What is on a screen goes with it, so the last result is written in full below.
    this.screen?.leave();
    if (this.screen) this.shown = undefined;
    yield* this.publish(this.final, true);
    yield* this.delivery?.end(() => this.run.shareTime()) ?? [];
  }

  private *publish(edition: Edition, isFinal: boolean): Task {
    const { shown, run } = this;
    this.shown = edition;
    if (!shown || !edition.equals(shown)) {
      if (this.screen && !isFinal) yield* this.draw(edition);
      else yield* this.write(edition.rows(run.options.outputMode === 'update' ? shown : undefined));
    }
    shown?.spool.clear();
  }

  private *draw(edition: Edition): Task {
    const screen = this.screen as Screen;
    const count = Math.min(edition.spool.count, screen.rowsThatFit);
    yield* this.write(firstOf(edition.rows(), count), screen, screen.width);
    screen.show(edition.spool.count - count);
  }

  private *write(rows: Iterable<Value[]>, outlet = this.outlet, width?: number): Task {
    const { run } = this;
    const delivery = this.delivery ?? new Delivery(this.newResult(width), outlet);
    if (!this.delivery) yield* delivery.begin();
    const { result } = delivery;
    let count = 0;
    const sent = function* (): Task {
      if (count > 0) yield* delivery.send(result.output, 0, result.output.length);
      result.output.clear();
      run.stats.rows += count;
      count = 0;
      yield* run.shareTime();
    };
    for (const row of rows) {
      try {
        result.write(row);
        count++;
      } catch (error) {
        if (!isRowError(error)) throw error;
        yield* sent();
        yield Promise.resolve(run.faults.settle(error));
      }
      if (count === ROWS_A_BATCH) yield* sent();
    }
    yield* sent();
    if (FRAMED_FORMATS.includes(run.format)) return yield* delivery.end(() => run.shareTime());
    this.delivery = delivery;
    yield* delivery.idle();
  }
}

function* firstOf<Item>(items: Iterable<Item>, count: number): Iterable<Item> {
  let left = count;
  for (const item of items) {
    if (left-- === 0) return;
    yield item;
  }
}
