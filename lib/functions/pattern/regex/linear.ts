import type { Matcher, RE2JS } from 're2js';
import { lazyPackage } from '../../../platform/packages.js';
import { nextOffset } from '../../../values/text.js';
import { rememberLast } from '../../definition.js';
import type { Anchor } from './anchors.js';
import { type CharSet, single, union } from './char-set.js';
import type { Engine, Match } from './engine.js';
import { printRegex, printSet } from './print.js';
import { anchorsIn, type RegexNode } from './tree.js';

const re2js = lazyPackage<typeof import('re2js')>('re2js');

/** Marks are low surrogates, which well-formed text never holds alone. */
const FIRST_MARK = 0xdc00;
const BITS_IN_MARK = 10;
const ANY_MARK = '[\\x{dc00}-\\x{dfff}]';

/**
 * Runs a pattern with no lookaround or backreference on RE2, in time linear in the text.
 * Undefined where RE2 finds it too large, as it does a count above 1,000.
 */
export function linearEngine(root: RegexNode): Engine | undefined {
  const anchors = anchorsIn(root);
  const plain = plainEngine(root);
  if (!plain || anchors.length > BITS_IN_MARK) return undefined;
  let marking: Engine | undefined;
  const engineFor = rememberLast((text: string): Engine => {
    if (!anchors.some((anchor) => anchor.differsOn?.test(text))) return plain;
    marking ??= markingEngine(root, anchors);
    return marking;
  });
  return {
    test: (text) => engineFor(text).test(text),
    find: (text, from) => engineFor(text).find(text, from),
  };
}

function plainEngine(root: RegexNode): Engine | undefined {
  const { source } = printRegex(root, {
    set: (set) => printSet(set, 'x'),
    anchor: (anchor) => anchor.nearest,
  });
  const { RE2JS, RE2JSException } = re2js();
  let program: RE2JS;
  try {
    program = RE2JS.compile(source);
  } catch (error) {
    if (error instanceof RE2JSException) return undefined;
    throw error;
  }
  const matcherFor = rememberLast((text: string) => program.matcher(text));
  return {
    test: (text) => program.test(text),
    find(text, from) {
      const matcher = matcherFor(text);
      return matcher.find(from) ? matchOf(matcher, text, (offset) => offset) : undefined;
    },
  };
}

/**
 * For a text on which RE2's anchors differ from Java's. Each position gets a mark whose bits say which
 * anchors hold there. The pattern steps over one mark after each character, and an anchor looks back at it.
 */
function markingEngine(root: RegexNode, anchors: readonly Anchor[]): Engine {
  const { source } = printRegex(root, {
    set: (set) => printSet(set, 'x') + ANY_MARK,
    anchor: (anchor) => `(?<=${printSet(marksWithBit(anchors.indexOf(anchor), anchors.length), 'x')})`,
  });
  const { RE2JS } = re2js();
  const program = RE2JS.compile(ANY_MARK + source, RE2JS.LOOKBEHINDS);
  const tests = anchors.map((anchor) => new RegExp(anchor.source, 'uy'));
  const prepare = rememberLast((text: string) => {
    const { marked, offsets, markAt } = mark(text, tests);
    return { matcher: program.matcher(marked), offsets, markAt };
  });
  const find = (text: string, from: number): Match | undefined => {
    const { matcher, offsets, markAt } = prepare(text);
    const found = from === 0 ? matcher.reset().find() : matcher.find(markAt[from]);
    return found ? matchOf(matcher, text, (offset) => offsets[offset]) : undefined;
  };
  return { test: (text) => find(text, 0) !== undefined, find };
}

interface MarkedText {
  readonly marked: string;
  /** By an offset just before or after a mark, the offset in the plain text. */
  readonly offsets: Int32Array;
  /** By an offset in the plain text, that of its mark. */
  readonly markAt: Int32Array;
}

function mark(text: string, tests: readonly RegExp[]): MarkedText {
  const offsets = new Int32Array(2 * text.length + 2);
  const markAt = new Int32Array(text.length + 1);
  let marked = '';
  for (let offset = 0; offset <= text.length; offset = nextOffset(text, offset)) {
    let bits = 0;
    for (const [bit, test] of tests.entries()) {
      test.lastIndex = offset;
      if (test.test(text)) bits |= 1 << bit;
    }
    markAt[offset] = marked.length;
    offsets.fill(offset, marked.length, marked.length + 2);
    const character = text.slice(offset, nextOffset(text, offset));
    marked += String.fromCharCode(FIRST_MARK + bits) + character.replace(/\p{Surrogate}/u, '?');
  }
  return { marked, offsets, markAt };
}

function marksWithBit(bit: number, bitCount: number): CharSet {
  const marks = Array.from({ length: 2 ** bitCount }, (_, bits) => bits).filter((bits) => bits & (1 << bit));
  return union(marks.map((bits) => single(FIRST_MARK + bits)));
}

function matchOf(matcher: Matcher, text: string, toOffset: (offset: number) => number): Match {
  return {
    start: toOffset(matcher.start()),
    end: toOffset(matcher.end()),
    group: (index) =>
      matcher.start(index) < 0
        ? ''
        : text.slice(toOffset(matcher.start(index)), toOffset(matcher.end(index))),
  };
}
