import type { Int64 } from '../../values/value.js';

export interface Due {
  readonly due: Int64;
  /** Of those that are due together, the lowest comes first. */
  readonly serial: number;
}

/** A binary heap, with the earliest first. */
export class DueQueue<Item extends Due> {
  private readonly items: Item[] = [];

  get first(): Item | undefined {
    return this.items[0];
  }

  add(item: Item): void {
    const { items } = this;
    let place = items.length;
    for (; place > 0 && precedes(item, items[(place - 1) >> 1]); place = (place - 1) >> 1)
      items[place] = items[(place - 1) >> 1];
    items[place] = item;
  }

  removeFirst(): void {
    const { items } = this;
    const last = items.pop();
    if (!last || items.length === 0) return;
    let place = 0;
    for (let child = 1; child < items.length; place = child, child = 2 * child + 1) {
      if (child + 1 < items.length && precedes(items[child + 1], items[child])) child++;
      if (!precedes(items[child], last)) break;
      items[place] = items[child];
    }
    items[place] = last;
  }
}

function precedes(one: Due, other: Due): boolean {
  return one.due < other.due || (one.due === other.due && one.serial < other.serial);
}
