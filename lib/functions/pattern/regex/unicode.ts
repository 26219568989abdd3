import { type CharSet, includes, MAX_CODE_POINT, type Range, single, union } from './char-set.js';

/** Stretches in which every code point has the same width and no two surrogates pair up. */
const STRETCHES: readonly Range[] = [
  [0, 0xdbff],
  [0xdc00, 0xffff],
  [0x10000, MAX_CODE_POINT],
];

const knownSets = new Map<string, CharSet>();
let stretchTexts: string[] | undefined;
let caseGroups: number[][] | undefined;

function textOf([first, last]: Range): string {
  const units = new Uint16Array((last - first + 1) * (first > 0xffff ? 2 : 1));
  for (let codePoint = first, offset = 0; codePoint <= last; codePoint++) {
    if (codePoint > 0xffff) units[offset++] = 0xd7c0 + (codePoint >> 10);
    units[offset++] = codePoint > 0xffff ? 0xdc00 + (codePoint & 0x3ff) : codePoint;
  }
  return Buffer.from(units.buffer).toString('utf16le');
}

/** The members of a JavaScript character class, read from the engine's own Unicode tables. */
export function unicodeSet(classBody: string): CharSet {
  const known = knownSets.get(classBody);
  if (known) return known;
  const runs = new RegExp(`[${classBody}]+`, 'gu');
  stretchTexts ??= STRETCHES.map(textOf);
  const set = union(
    stretchTexts.map((text, stretch) => {
      const [first] = STRETCHES[stretch];
      const at = (offset: number): number => first + offset / (first > 0xffff ? 2 : 1);
      return [...text.matchAll(runs)].map((run) => [at(run.index), at(run.index + run[0].length) - 1]);
    }),
  );
  knownSets.set(classBody, set);
  return set;
}

/** The set with every letter that differs from one in it by case alone. */
export function withUnicodeCases(set: CharSet): CharSet {
  caseGroups ??= findCaseGroups();
  const touched = caseGroups.filter((group) => group.some((letter) => includes(set, letter)));
  return union([set, ...touched.flat().map(single)]);
}

/** Java takes two letters as the same when the lower cases of their one-letter upper cases are equal. */
function findCaseGroups(): number[][] {
  const groups = new Map<number | undefined, number[]>();
  for (const [first, last] of unicodeSet('\\p{Changes_When_Casemapped}')) {
    for (let codePoint = first; codePoint <= last; codePoint++) {
      const letter = String.fromCodePoint(codePoint);
      const upper = letter.toUpperCase();
      const folded = (upper.length === letter.length ? upper : letter).toLowerCase().codePointAt(0);
      groups.set(folded, [...(groups.get(folded) ?? []), codePoint]);
    }
  }
  return [...groups.values()];
}
