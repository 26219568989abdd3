import { KeywordFinder } from './keyword-finder.js';
import { likeMatcher, parseLike, type Segment, type TextTest } from './like-pattern.js';
import { shapeOf } from './like-shape.js';

/** Up to this many patterns, trying each in turn beats one pass of the automaton. */
const FEW_PATTERNS = 8;

export function matchesAny(patterns: readonly string[]): TextTest {
  const parsed = parseDistinct(patterns);
  if (parsed.length > FEW_PATTERNS) return matchesAtLeast(1, parsed);
  const tests = parsed.map(likeMatcher);
  return (text) => tests.some((test) => test(text));
}

export function matchesAll(patterns: readonly string[]): TextTest {
  const parsed = parseDistinct(patterns);
  // Most texts fail one of the first few patterns, which spares them the pass.
  const tests = parsed.slice(0, FEW_PATTERNS).map(likeMatcher);
  const others = parsed.slice(FEW_PATTERNS);
  if (others.length > 0) tests.push(matchesAtLeast(others.length, others));
  return (text) => tests.every((test) => test(text));
}

function parseDistinct(patterns: readonly string[]): Segment[][] {
  return [...new Set(patterns)].map((pattern) => parseLike(pattern));
}

/** A pattern is tried only on a text that holds its longest literal piece. */
function matchesAtLeast(needed: number, patterns: readonly Segment[][]): TextTest {
  const wholeTexts = new Set<string>();
  const onlyWildcards: TextTest[] = [];
  const byKeyword = new Map<string, TextTest[]>();
  for (const segments of patterns) {
    const shape = shapeOf(segments);
    const keyword = longestLiteral(segments);
    if (shape?.kind === 'equals') wholeTexts.add(shape.text);
    else if (keyword === '') onlyWildcards.push(likeMatcher(segments));
    else {
      const tests = byKeyword.get(keyword) ?? [];
      tests.push(shape?.kind === 'contains' ? alreadyFound : likeMatcher(segments));
      byKeyword.set(keyword, tests);
    }
  }
  const finder = new KeywordFinder([...byKeyword.keys()]);
  const candidates = [...byKeyword.values()];

  return (text) => {
    let matched = wholeTexts.size > 0 && wholeTexts.has(text) ? 1 : 0;
    const isEnough = (tests: TextTest[]): boolean => tests.some((test) => test(text) && ++matched >= needed);
    if (matched >= needed || isEnough(onlyWildcards)) return true;
    if (candidates.length > 0) finder.search(text, (keyword) => isEnough(candidates[keyword]));
    return matched >= needed;
  };
}

function alreadyFound(): boolean {
  return true;
}

function longestLiteral(segments: readonly Segment[]): string {
  let longest = '';
  for (const piece of segments.flat()) if (piece && piece.length > longest.length) longest = piece;
  return longest;
}
