import { orNull } from '../../errors/error.js';
import { ANY_CHARACTER, DEFAULT_ESCAPE, parseLike, type Segment } from './like-pattern.js';

/** A LIKE pattern that is one plain test of one literal text. */
export interface LikeShape {
  readonly kind: 'equals' | 'startsWith' | 'endsWith' | 'contains';
  readonly text: string;
}

/** Undefined for any other pattern, and for an invalid one. */
export function likeShape(pattern: string, escapeCharacter = DEFAULT_ESCAPE): LikeShape | undefined {
  const segments = orNull(parseLike)(pattern, escapeCharacter);
  return segments ? shapeOf(segments) : undefined;
}

export function shapeOf(segments: readonly Segment[]): LikeShape | undefined {
  if (segments.length > 3 || segments.some((segment) => segment.includes(ANY_CHARACTER))) return undefined;
  const [first, second, third] = segments.map((segment) => segment.join(''));
  if (second === undefined) return { kind: 'equals', text: first };
  if (third !== undefined)
    return first === '' && third === '' ? { kind: 'contains', text: second } : undefined;
  if (second === '') return { kind: 'startsWith', text: first };
  return first === '' ? { kind: 'endsWith', text: second } : undefined;
}

/** The pattern that matches `text` alone. */
export function escapeLike(text: string): string {
  return text.replace(/[\\%_]/g, '\\$&');
}
