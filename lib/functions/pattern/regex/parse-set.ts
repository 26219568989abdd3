import {
  type CharSet,
  complement,
  intersection,
  MAX_CODE_POINT,
  single,
  union,
  withAsciiCases,
} from './char-set.js';
import type { PatternCursor } from './cursor.js';
import { propertyClass, shorthandClass } from './named-classes.js';
import { withUnicodeCases } from './unicode.js';

/** Levels of groups, or of character classes. */
export const MAX_NESTING = 200;

const CONTROL_ESCAPES: Readonly<Record<string, number>> = { a: 7, t: 9, n: 10, f: 12, r: 13, e: 27 };

/** Reads what matches one character: a literal, an escape or a class in brackets. */
export function parseSet(cursor: PatternCursor): CharSet {
  return parseClass(cursor, 0) ?? inAnyCase(cursor, single(parseCharacter(cursor)));
}

function parseClass(cursor: PatternCursor, depth: number): CharSet | undefined {
  const bracket = cursor.take(/\[(\^?)/y);
  if (bracket) {
    const members = parseMembers(cursor, depth + 1);
    return bracket[1] ? complement(members) : members;
  }
  const shorthand = cursor.take(/\\([dswhv])/iy);
  if (shorthand) return shorthandClass(shorthand[1], cursor);
  const property = cursor.take(/\\(p)(?:\{([^}]+)\}|([A-Z]))/iy);
  if (!property) return undefined;
  const [whole, letter, braced, bare] = property;
  const set = propertyClass(braced ?? bare, cursor);
  if (set) return letter === 'P' ? complement(set) : set;
  return /^(?:In|java|bl\w+=)/.test(braced) ? cursor.refuse(whole) : cursor.fail(`${whole} names no class`);
}

/** Reads up to and past the closing bracket. One that comes first is a member. */
function parseMembers(cursor: PatternCursor, depth: number): CharSet {
  if (depth > MAX_NESTING) cursor.refuse(`more than ${MAX_NESTING} levels of brackets`);
  const operands: CharSet[][] = [[]];
  do {
    if (cursor.sees(/$/y)) cursor.fail('a [ is never closed');
    if (cursor.take(/&&/y)) operands.unshift([]);
    else operands[0].push(parseClass(cursor, depth) ?? parseRange(cursor));
  } while (!cursor.take(/\]/y));
  const sets = operands.filter((members) => members.length > 0).map(union);
  return sets.length > 0 ? sets.reduce(intersection) : cursor.fail('&& has nothing on either side');
}

function parseRange(cursor: PatternCursor): CharSet {
  const first = parseCharacter(cursor);
  const last = cursor.take(/-(?![[\]])/y) ? parseCharacter(cursor) : first;
  if (last < first) cursor.fail('a range ends before it starts');
  return inAnyCase(cursor, [[first, last]]);
}

function inAnyCase(cursor: PatternCursor, set: CharSet): CharSet {
  if (!cursor.ignoreCase) return set;
  return cursor.flags.includes('u') ? withUnicodeCases(set) : withAsciiCases(set);
}

function parseCharacter(cursor: PatternCursor): number {
  const plain = cursor.take(/[^\\]/uy) ?? cursor.take(/\\([^a-zA-Z0-9])/uy);
  if (plain) return (plain[1] ?? plain[0]).codePointAt(0) as number;
  const named = cursor.take(/\\([atnfre])/y);
  if (named) return CONTROL_ESCAPES[named[1]];
  const control = cursor.take(/\\c(.)/sy);
  if (control) return control[1].charCodeAt(0) ^ 0x40;
  const octal = cursor.take(/\\0([0-3][0-7]{2}|[0-7]{1,2})/y);
  if (octal) return Number.parseInt(octal[1], 8);
  if (cursor.sees(/\\N\{/y)) cursor.refuse('a character name, \\N{…}');
  return parseHexEscape(cursor);
}

function parseHexEscape(cursor: PatternCursor): number {
  const hex = (digits: string): number => Number.parseInt(digits, 16);
  const pair = cursor.take(/\\u([dD][89abAB]\p{AHex}{2})\\u([dD][c-fC-F]\p{AHex}{2})/uy);
  if (pair) return String.fromCharCode(hex(pair[1]), hex(pair[2])).codePointAt(0) as number;
  const code = cursor.take(/\\x(\p{AHex}{2})|\\x\{(\p{AHex}+)\}|\\u(\p{AHex}{4})/uy);
  if (!code) return cursor.fail(`${cursor.take(/\\.?/sy)?.[0] ?? 'its end'} is not a complete escape`);
  const codePoint = hex(code[1] ?? code[2] ?? code[3]);
  return codePoint <= MAX_CODE_POINT ? codePoint : cursor.fail(`${code[0]} is beyond Unicode`);
}
