import { excerpt } from '../../../errors/display.js';
import { checkTime, refuseUnderTimeLimit } from '../../../errors/time-limit.js';
import { nextOffset } from '../../../values/text.js';
import { backtrackingEngine } from './backtracking.js';
import { unsupportedPattern } from './cursor.js';
import { doubtfulGroups, refersToUnset } from './doubts.js';
import type { Match, Matcher } from './engine.js';
import { linearEngine } from './linear.js';
import { type ParsedRegex, parseRegex } from './parse.js';
import { literalOf, nodesIn, type RegexNode, waysToMatch } from './tree.js';

/** A text goes to RegExp, which is several times faster than the linear engine, if it cannot take more steps than this. */
const STEP_BUDGET = 2 ** 22;

/** RegExp fails to compile a pattern of some tens of thousands of parts. */
const MOST_NODES = 10_000;

/** How many compiled patterns are kept, for a column of patterns that recur. */
const CACHE_SIZE = 256;
const cache = new Map<string, Regex>();

/** Throws a row error for a pattern that is invalid, or that no engine here reads as Java does. */
export function compileRegex(pattern: string): Regex {
  const known = cache.get(pattern);
  if (known) return known;
  const regex = new Regex(pattern, parseRegex(pattern));
  if (cache.size === CACHE_SIZE) cache.clear();
  cache.set(pattern, regex);
  return regex;
}

/** A Java regular expression. */
export class Regex {
  readonly groupCount: number;
  readonly groupNames: ReadonlyMap<string, number>;
  /** The one text that it matches, if it is that plain. */
  readonly literal: string | undefined;
  private readonly root: RegexNode;
  private readonly doubts: ReadonlyMap<number, string>;
  private readonly backtracking: Matcher;
  /** The longest text that goes to `backtracking`. */
  private readonly backtrackingLimit: number;
  private linear: Matcher | undefined = undefined;
  private isMatchInsidePair: boolean | undefined = undefined;

  constructor(
    readonly pattern: string,
    { root, groupCount, groupNames }: ParsedRegex,
  ) {
    if (refersToUnset(root))
      throw unsupportedPattern(pattern, 'a backreference to a group that may take no part');
    const nodes = nodesIn(root);
    const mustBacktrack = nodes.some(
      ({ kind }) => kind === 'look' || kind === 'atomic' || kind === 'reference',
    );
    this.root = root;
    this.groupCount = groupCount;
    this.groupNames = groupNames;
    this.literal = literalOf(root);
    this.doubts = doubtfulGroups(root, mustBacktrack);
    for (const node of nodes) if (node.kind === 'reference') this.checkGroup(node.group);
    this.backtracking = backtrackingEngine(pattern, root);
    this.backtrackingLimit = mustBacktrack ? Number.POSITIVE_INFINITY : longestSafeText(root);
  }

  test(text: string): boolean {
    return this.engineFor(text).test(text);
  }

  first(text: string): Match | undefined {
    this.checkGroup(0);
    return this.engineFor(text).find(text, 0);
  }

  /** After an empty match Java moves on by one UTF-16 unit, even into a surrogate pair. */
  next(text: string, { start, end }: Match): Match | undefined {
    if (start < end) return this.engineFor(text).find(text, end);
    if (end === text.length) return undefined;
    const from = nextOffset(text, end);
    if (from === end + 2 && this.matchesInsidePair())
      return { start: end + 1, end: end + 1, group: () => '' };
    return this.engineFor(text).find(text, from);
  }

  /** Call it before reading a group: it refuses one that might not hold what Java would put there. */
  checkGroup(index: number): void {
    const feature = this.doubts.get(index);
    if (feature) throw unsupportedPattern(this.pattern, feature);
  }

  private matchesInsidePair(): boolean {
    const halves = '\udc00\udc00';
    this.isMatchInsidePair ??= this.engineFor(halves).find(halves, 1)?.end === 1;
    return this.isMatchInsidePair;
  }

  private refuseBacktracking(): void {
    refuseUnderTimeLimit(() => `The regular expression '${excerpt(this.pattern)}' needs backtracking, which`);
  }

  private engineFor(text: string): Matcher {
    if (this.backtrackingLimit === Infinity) this.refuseBacktracking();
    if (text.length <= this.backtrackingLimit) return this.backtracking;
    checkTime(text.length * this.pattern.length);
    this.linear ??= linearEngine(this.pattern, this.root) ?? this.backtracking;
    if (this.linear === this.backtracking) this.refuseBacktracking();
    return this.linear;
  }
}

function longestSafeText(root: RegexNode): number {
  // RegExp forgets a loop's groups at each turn, so the linear engine alone is right about those.
  if (doubtfulGroups(root, true).size > 0) return -1;
  if (nodesIn(root).length > MOST_NODES) return -1;
  let length = STEP_BUDGET;
  while (length >= 0 && (length + 1) * waysToMatch(root, length) > STEP_BUDGET)
    length = Math.ceil(length * 0.75) - 1;
  return length;
}
