export type Range = readonly [first: number, last: number];

/** Code points, as sorted ranges that neither overlap nor touch. */
export type CharSet = readonly Range[];

export const MAX_CODE_POINT = 0x10ffff;
export const EVERYTHING: CharSet = [[0, MAX_CODE_POINT]];

export function single(codePoint: number): CharSet {
  return [[codePoint, codePoint]];
}

/** The set that a list of characters and ranges names, such as `a-z_`. */
export function listed(list: string): CharSet {
  const items = [...list.matchAll(/(.)(?:-(.))?/gs)];
  return union(items.map(([, first, last = first]) => [[first.charCodeAt(0), last.charCodeAt(0)]]));
}

export function union(sets: readonly CharSet[]): CharSet {
  const merged: [number, number][] = [];
  for (const [first, last] of sets.flat().sort((left, right) => left[0] - right[0])) {
    const previous = merged.at(-1);
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
    else merged.push([first, last]);
  }
  return merged;
}

export function complement(set: CharSet): CharSet {
  const gaps: Range[] = [];
  let next = 0;
  for (const [first, last] of set) {
    if (first > next) gaps.push([next, first - 1]);
    next = last + 1;
  }
  return next <= MAX_CODE_POINT ? [...gaps, [next, MAX_CODE_POINT]] : gaps;
}

export function intersection(left: CharSet, right: CharSet): CharSet {
  return complement(union([complement(left), complement(right)]));
}

export function includes(set: CharSet, codePoint: number): boolean {
  return set.some(([first, last]) => first <= codePoint && codePoint <= last);
}

/** The set with the other case of each ASCII letter in it. */
export function withAsciiCases(set: CharSet): CharSet {
  const shifted = (letters: Range, by: number): CharSet =>
    intersection(set, [letters]).map(([first, last]) => [first + by, last + by]);
  return union([set, shifted([0x41, 0x5a], 0x20), shifted([0x61, 0x7a], -0x20)]);
}
