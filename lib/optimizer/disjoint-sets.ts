/** Items that are merged into sets. Each starts in a set of its own. */
export class DisjointSets<Item> {
  private readonly sets = new Map<Item, Item[]>();

  /** The item's set. Items of one set give the same array. */
  of(item: Item): readonly Item[] {
    const set = this.sets.get(item) ?? [item];
    this.sets.set(item, set);
    return set;
  }

  /** Says whether the two were apart. */
  merge(one: Item, other: Item): boolean {
    const [larger, smaller] = [this.of(one), this.of(other)].sort((a, b) => b.length - a.length) as Item[][];
    if (larger === smaller) return false;
    for (const item of smaller) {
      larger.push(item);
      this.sets.set(item, larger);
    }
    return true;
  }

  all(): (readonly Item[])[] {
    return [...new Set(this.sets.values())];
  }
}
