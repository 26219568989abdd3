import { HeldRow } from '../batch/held-row.js';
import type { Operator, Row } from './operator.js';

/** Gives the rows that a query lists, as in VALUES. Each is computed when it is reached. */
export class Listed implements Operator {
  readonly row: HeldRow;
  private position: number;

  constructor(
    width: number,
    private readonly count: number,
    private readonly rowAt: (position: number) => Row,
  ) {
    this.row = new HeldRow(0, width);
    this.position = count;
  }

  take(): void {}

  end(): void {
    this.position = 0;
  }

  next(): boolean {
    if (this.position === this.count) return false;
    for (const [index, value] of this.rowAt(this.position++).entries()) this.row.computed[index] = value;
    return true;
  }

  settle(): void {}

  save(): void {}

  clear(): void {}
}
