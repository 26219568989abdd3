/** Does pieces of async work one at a time, in the order that they were asked for. */
export class Turns {
  private last: Promise<unknown> = Promise.resolve();
  private freeSince = performance.now();
  private freeMs = 0;

  take(work: () => Promise<void>): Promise<void> {
    const turn = this.last.then(() => {
      this.freeMs += performance.now() - this.freeSince;
      return work();
    });
    const end = (): void => {
      this.freeSince = performance.now();
    };
    this.last = turn.then(end, end);
    return turn;
  }

  /** Within a turn: how long there has been no work, since the last call. */
  takeFreeMs(): number {
    const { freeMs } = this;
    this.freeMs = 0;
    return freeMs;
  }
}
