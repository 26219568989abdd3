import type { TextTest } from '../reader.js';

/** A test of the UTF-8 text from `start` to `end`. */
export type BytesTest = (bytes: Uint8Array, start: number, end: number) => boolean;

/** Past this length, Node's own search repays the cost of calling it. */
const LONGEST_SEARCHED_HERE = 512;
/** Up to this many texts are tried one by one. */
const FEW = 4;

function hashOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0;
  for (let at = start; at < end; at++) hash = ((hash << 5) - hash + bytes[at]) | 0;
  return Math.imul(hash, 0x9e3779b1);
}

/** Makes a text test on UTF-8 bytes, with nothing decoded. */
export function bytesMatcher({ kind, texts }: TextTest): BytesTest {
  // Half of a surrogate pair is in no UTF-8 text.
  const needles = texts.filter((text) => !/\p{Cs}/u.test(text)).map((text) => Buffer.from(text));
  if (kind !== 'equals' && texts.includes('')) return () => true;
  if (needles.length > FEW) return kind === 'equals' ? equalsAny(needles) : trieMatcher(kind, needles);
  if (needles.length === 0) return () => false;
  return needles
    .map((needle) => matcherOfOne(kind, needle))
    .reduce((left, right) => (bytes, start, end) => left(bytes, start, end) || right(bytes, start, end));
}

function matcherOfOne(kind: TextTest['kind'], needle: Buffer): BytesTest {
  const { length } = needle;
  switch (kind) {
    case 'equals':
      return (bytes, start, end) => end - start === length && occursAt(needle, bytes, start);
    case 'startsWith':
      return (bytes, start, end) => end - start >= length && occursAt(needle, bytes, start);
    case 'endsWith':
      return (bytes, start, end) => end - start >= length && occursAt(needle, bytes, end - length);
    case 'contains':
      return searchFor(needle);
  }
}

function occursAt(needle: Uint8Array, bytes: Uint8Array, start: number): boolean {
  for (let index = 0; index < needle.length; index++)
    if (bytes[start + index] !== needle[index]) return false;
  return true;
}

/** Horspool's search: the byte under the needle's end says how far the needle can move. */
function searchFor(needle: Buffer): BytesTest {
  const last = needle.length - 1;
  const moves = new Int32Array(256).fill(needle.length);
  for (let index = 0; index < last; index++) moves[needle[index]] = last - index;
  return (bytes, start, end) => {
    if (end - start > LONGEST_SEARCHED_HERE) {
      return Buffer.from(bytes.buffer, bytes.byteOffset + start, end - start).includes(needle);
    }
    for (let at = start + last; at < end; at += moves[bytes[at]]) {
      if (bytes[at] === needle[last] && occursAt(needle, bytes, at - last)) return true;
    }
    return false;
  };
}

function equalsAny(needles: readonly Buffer[]): BytesTest {
  const bits = Math.ceil(Math.log2(needles.length)) + 1;
  const buckets = new Array<Buffer[] | undefined>(2 ** bits).fill(undefined);
  for (const needle of needles) {
    const slot = hashOf(needle, 0, needle.length) >>> (32 - bits);
    buckets[slot] ??= [];
    buckets[slot].push(needle);
  }
  return (bytes, start, end) => {
    const bucket = buckets[hashOf(bytes, start, end) >>> (32 - bits)];
    if (!bucket) return false;
    for (const needle of bucket)
      if (needle.length === end - start && occursAt(needle, bytes, start)) return true;
    return false;
  };
}

/** Walks a trie of the needles, so that their number does not count. */
function trieMatcher(kind: Exclude<TextTest['kind'], 'equals'>, needles: readonly Buffer[]): BytesTest {
  const step = kind === 'endsWith' ? -1 : 1;
  const edges = new Map<number, number>();
  const isFinal = [false];
  const canBegin = new Uint8Array(256);
  for (const needle of needles) {
    const path = step > 0 ? needle : needle.toReversed();
    let state = 0;
    for (const byte of path) {
      const edge = state * 256 + byte;
      state = edges.get(edge) ?? isFinal.push(false) - 1;
      edges.set(edge, state);
    }
    isFinal[state] = true;
    canBegin[path[0]] = 1;
  }

  const walk: BytesTest = (bytes, from, to) => {
    let state: number | undefined = 0;
    for (let at = from; at !== to && state !== undefined; at += step) {
      state = edges.get(state * 256 + bytes[at]);
      if (state !== undefined && isFinal[state]) return true;
    }
    return false;
  };
  if (kind === 'startsWith') return walk;
  if (kind === 'endsWith') return (bytes, start, end) => walk(bytes, end - 1, start - 1);
  return (bytes, start, end) => {
    for (let at = start; at < end; at++) if (canBegin[bytes[at]] && walk(bytes, at, end)) return true;
    return false;
  };
}
