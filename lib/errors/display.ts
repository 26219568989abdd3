import { lazyPackage } from '../platform/packages.js';

const stringWidth = lazyPackage<typeof import('string-width')>('string-width');
const levenshtein = lazyPackage<typeof import('fastest-levenshtein')>('fastest-levenshtein');

const EXCERPT_LENGTH = 80;
const NAMED_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** The number of terminal columns that `text` takes. */
export function displayWidth(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : stringWidth().default(text);
}

/** Spells out control and direction characters, so that data cannot drive a terminal. */
export function escapeControls(text: string): string {
  if (!/[^ -~]/.test(text)) return text;
  return text.replace(
    /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (control) => NAMED_ESCAPES[control] ?? `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** The start of a user's text, safe to put in a message. */
export function excerpt(text: string, length = EXCERPT_LENGTH): string {
  return escapeControls(text.length > length ? `${text.slice(0, length)}…` : text);
}

/** An excerpt in quotes. */
export function quoted(text: string): string {
  return `'${excerpt(text)}'`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** The candidate that `name` is most likely a misspelling of, if any is close. */
export function nearest(name: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let bestDistance = Math.min(name.length, Math.max(3, name.length / 2));
  for (const candidate of candidates) {
    const distance = levenshtein().distance(name.toLowerCase(), candidate.toLowerCase());
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance];
  }
  return best;
}

/** A hint that names the nearest candidate. */
export function didYouMean(name: string, candidates: Iterable<string>): string | undefined {
  const match = nearest(name, candidates);
  return match === undefined ? undefined : `Did you mean ${excerpt(match)}?`;
}

const SIZE_UNITS = ['B', 'KB', 'MB', 'GB', 'TB'];

export function formatSize(bytes: number): string {
  const power = SIZE_UNITS.findLastIndex((_, index) => bytes >= 1024 ** index);
  return power < 1 ? `${bytes} B` : `${Number((bytes / 1024 ** power).toFixed(1))} ${SIZE_UNITS[power]}`;
}
