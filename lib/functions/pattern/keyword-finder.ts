const ROOT = 0;
const NONE = -1;

/**
 * Finds which of many keywords a text holds, in one pass (Aho-Corasick). A state is a prefix of some
 * keyword. Edges live in one hash table, so memory follows the keywords' length, whatever their alphabet.
 */
export class KeywordFinder {
  /** Open addressing. A slot holds an edge's target, and ROOT when it is free. */
  private readonly edges: Int32Array;
  private readonly hashShift: number;
  private readonly parent: Int32Array;
  private readonly unit: Uint16Array;
  /** The longest proper suffix of a state that is a state too. */
  private readonly fallback: Int32Array;
  /** The longest keyword that a state ends with. */
  private readonly longestKeyword: Int32Array;
  /** By keyword: the next longest keyword that it ends with. */
  private readonly shorterKeyword: Int32Array;
  /** By keyword: the search that last reported it. */
  private readonly reportedIn: Float64Array;
  private states = 1;
  private searches = 0;

  /** The keywords must be distinct and not empty. */
  constructor(keywords: readonly string[]) {
    const capacity = keywords.reduce((total, keyword) => total + keyword.length, 1);
    this.hashShift = Math.clz32(capacity) - 1;
    this.edges = new Int32Array(2 ** (32 - this.hashShift));
    this.parent = new Int32Array(capacity);
    this.unit = new Uint16Array(capacity);
    this.fallback = new Int32Array(capacity);
    this.longestKeyword = new Int32Array(capacity).fill(NONE);
    this.shorterKeyword = new Int32Array(keywords.length);
    this.reportedIn = new Float64Array(keywords.length);

    // Level by level, because a state's fallback is shallower and must be complete.
    const reached = new Int32Array(keywords.length);
    let unfinished = [...keywords.keys()];
    for (let depth = 1; unfinished.length > 0; depth++) {
      for (const keyword of unfinished) {
        const state = this.extend(reached[keyword], keywords[keyword].charCodeAt(depth - 1));
        reached[keyword] = state;
        if (keywords[keyword].length > depth) continue;
        this.shorterKeyword[keyword] = this.longestKeyword[state];
        this.longestKeyword[state] = keyword;
      }
      unfinished = unfinished.filter((keyword) => keywords[keyword].length > depth);
    }
  }

  /** Reports the index of each keyword in `text` once, until `isEnough` says so. */
  search(text: string, isEnough: (keyword: number) => boolean): void {
    const search = ++this.searches;
    let state = ROOT;
    for (let offset = 0; offset < text.length; offset++) {
      state = this.step(state, text.charCodeAt(offset));
      let keyword = this.longestKeyword[state];
      while (keyword !== NONE && this.reportedIn[keyword] !== search) {
        if (isEnough(keyword)) return;
        this.reportedIn[keyword] = search;
        keyword = this.shorterKeyword[keyword];
      }
    }
  }

  private step(from: number, unit: number): number {
    for (let state = from; ; state = this.fallback[state]) {
      const target = this.edges[this.slotOf(state, unit)];
      if (target !== ROOT || state === ROOT) return target;
    }
  }

  /** The slot that holds an edge, or the free one where it belongs. */
  private slotOf(state: number, unit: number): number {
    let slot = Math.imul(Math.imul(state, 0x10001) + unit, 0x9e3779b1) >>> this.hashShift;
    for (; ; slot = (slot + 1) & (this.edges.length - 1)) {
      const target = this.edges[slot];
      if (target === ROOT || (this.parent[target] === state && this.unit[target] === unit)) return slot;
    }
  }

  private extend(from: number, unit: number): number {
    const slot = this.slotOf(from, unit);
    if (this.edges[slot] !== ROOT) return this.edges[slot];
    const state = this.states++;
    this.fallback[state] = from === ROOT ? ROOT : this.step(this.fallback[from], unit);
    this.longestKeyword[state] = this.longestKeyword[this.fallback[state]];
    this.parent[state] = from;
    this.unit[state] = unit;
    this.edges[slot] = state;
    return state;
  }
}
