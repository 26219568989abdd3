import type { Limit } from '../tree/plan.js';
import type { Emit } from './operator.js';

/** Whether anything downstream still wants rows. Once a limit is met, all that feeds it can stop. */
export class Demand {
  met = false;
  private readonly upstream: Demand[] = [];

  /** A demand that is met when this one is, or sooner. */
  narrower(): Demand {
    const demand = new Demand();
    demand.met = this.met;
    this.upstream.push(demand);
    return demand;
  }

  meet(): void {
    this.met = true;
    for (const demand of this.upstream) demand.meet();
  }
}

export function limiting({ count, offset }: Limit, demand: Demand, emit: Emit): Emit {
  let seen = 0;
  if (count === 0) demand.meet();
  return (row) => {
    if (demand.met) return;
    if (seen >= offset) emit(row);
    if (++seen === offset + count) demand.meet();
  };
}
