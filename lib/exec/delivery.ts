import { ObjectRows } from '../batch/batch.js';
import type { Page } from '../batch/page.js';
import type { Outlet, Result } from './result.js';
import type { Task } from './task.js';

const FLUSH_BYTES = 64 * 1024;

/** Takes one result to an outlet, from its header to its last byte, with backpressure. */
export class Delivery {
  /** Set it where rows have gone out before, in an earlier run. */
  hasRows = false;

  constructor(
    readonly result: Result,
    private readonly outlet: Outlet,
  ) {}

  *begin(): Task {
    const { writer } = this.result;
    if (writer?.open) yield writer.open();
    writer?.begin();
    yield* this.flush();
  }

  *send(output: Page | ObjectRows, start: number, end: number): Task {
    const { outlet } = this;
    // No row comes before the first, so it loses its separator.
    const skipped = this.hasRows ? 0 : (this.result.writer?.separatorLength ?? 0);
    this.hasRows = true;
    if (output instanceof ObjectRows) {
      for (let index = start; index < end; index++)
        if (!outlet.push(output.items[index])) yield outlet.wanted();
    } else if (end > start && !outlet.push(output.bytes.subarray(start + skipped, end))) {
      yield outlet.wanted();
    }
  }

  /** The input has paused or failed, so a writer that holds rows back must write them. */
  *idle(): Task {
    this.result.output.clear();
    this.result.writer?.idle?.();
    yield* this.flush();
  }

  *end(shareTime: () => Task): Task {
    const { writer, output } = this.result;
    for (const _ of writer?.finish?.() ?? []) {
      if (output.length < FLUSH_BYTES) continue;
      yield* this.flush();
      yield* shareTime();
    }
    writer?.end(this.hasRows);
    yield* this.flush();
  }

  /** Sends what the writer has written outside any batch. */
  private *flush(): Task {
    const { output } = this.result;
    if (output instanceof ObjectRows || output.length === 0) return;
    if (!this.outlet.push(output.bytes.subarray(0, output.length))) yield this.outlet.wanted();
    output.clear();
  }
}
