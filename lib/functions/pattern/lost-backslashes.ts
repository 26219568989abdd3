import { excerpt } from '../../errors/display.js';
import { raiseWarning } from '../../errors/warnings.js';
import type { Syntax } from '../../tree/syntax.js';
import { findNodes } from '../../tree/traverse.js';

/** The functions whose second argument is a regular expression. The third of `str_to_map` is one too. */
const TAKES_REGEX = /^(?:rlike|regexp(?:_\w+)?|split|str_to_map)$/;
const TAKES_LIKE = /^(?:not )?i?like\b/;

/** The quoted strings of a literal, which may be several side by side. */
const STRINGS = /[rR](?:'[^']*'|"[^"]*")|('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")/gs;
const MEANT_ESCAPE = String.raw`\\(?:[\\nrt]|u[\da-fA-F]{4}|U[\da-fA-F]{8})`;
const BEFORE_LETTER = new RegExp(String.raw`${MEANT_ESCAPE}|(\\[A-Za-z])`, 'g');
/** Inside brackets, these characters are plain with or without a backslash. */
const BEFORE_OPERATOR = /\\\\|\[[^\]]*\]|(\\[$()*+.?[^{|])/g;

/** Warns of a call whose pattern is a literal such as `'\d+'`, from which SQL takes the backslash. */
export function warnOfLostBackslashes(syntax: Syntax, sql: string): void {
  const name = syntax.kind === 'call' ? syntax.name : syntax.kind === 'list' ? syntax.test : '';
  const isRegex = TAKES_REGEX.test(name);
  if (!isRegex && !TAKES_LIKE.test(name)) return;
  const patterns = syntax.children.slice(1, syntax.kind === 'list' || name === 'str_to_map' ? undefined : 2);
  for (const { span } of findNodes(patterns, (node) => node.kind === 'literal')) {
    for (const [, cooked] of sql.slice(span.start, span.end).matchAll(STRINGS)) {
      const lost =
        cooked && (firstLost(cooked, BEFORE_LETTER) ?? (isRegex && firstLost(cooked, BEFORE_OPERATOR)));
      if (lost) raiseWarning('BACKSLASH_LOST', () => describe(cooked, lost, isRegex), cooked);
    }
  }
}

function firstLost(literal: string, escapes: RegExp): string | undefined {
  return [...literal.matchAll(escapes)].find(([, lost]) => lost)?.[1];
}

function describe(literal: string, lost: string, isRegex: boolean): string {
  // A raw literal keeps each backslash, and LIKE wants two for one.
  const raw = isRegex ? literal.replaceAll('\\\\', '\\') : literal.replace(/\\(?=[A-Za-z])/g, '\\\\');
  return `In the pattern ${excerpt(literal)}, SQL takes the backslash out of ${lost}. To keep it, write r${excerpt(raw)}.`;
}
