import { LEADING_KEYWORDS, SUGGESTED_KEYWORDS, UNSUPPORTED_SYNTAX } from '../../grammar/keywords.js';
import { nearest, quoted } from '../errors/display.js';
import { queryError, type SqlxError } from '../errors/error.js';
import type { Span } from '../errors/span.js';
import { isIntervalUnit } from '../values/time/interval.js';
import type { TokenCursor } from './cursor.js';
import type { Token } from './lexer.js';

const PLAIN_QUOTES = "Use plain quotes: 'text' for text, and `name` or [name] for a name.";
const PATH = 'Write a.b for a field.';
const LIMIT = 'Write LIMIT n at the end of the query.';
const COMMENT = 'A comment begins with --.';
const VARYING_INTERVAL = 'For an amount that varies, multiply: n * INTERVAL 1 DAY.';
const BRACES = "Build an object with named_struct('a', 1) or map('a', 1).";

/** What people who type these tokens tend to mean. */
const HINTS: ReadonlyMap<string, string> = new Map([
  ['&&', 'Write AND.'],
  ['===', 'Write = to compare.'],
  ['!==', 'Write <> or != to compare.'],
  ['=~', 'Write RLIKE to match a regular expression.'],
  ['~', 'Write RLIKE to match a regular expression.'],
  ['!', 'Write NOT.'],
  ['->', PATH],
  ['->>', PATH],
  ['.', 'A field has no dot before it: write name, or a.b for a nested one.'],
  ['?', 'A parameter has a name, as in :min. For a condition, use if(test, a, b).'],
  ['#', `${COMMENT} Put a name with such a character in brackets: [Order #].`],
  ['{', BRACES],
  ['\\', 'The shell may have left this backslash in. Put the query in a file and use -f.'],
  ['‘', PLAIN_QUOTES],
  ['’', PLAIN_QUOTES],
  ['“', PLAIN_QUOTES],
  ['”', PLAIN_QUOTES],
  ['=>', '"At least" is >=.'],
  ['exclude', 'Write * EXCEPT (a, b).'],
  ['replace', 'Write *, upper(a) AS a: a named item takes the place of its column.'],
  ['rename', 'Write * EXCEPT (a), a AS b.'],
  ['similar', 'Write RLIKE to match a regular expression.'],
  ['glob', "Write LIKE, as in name LIKE 'a%'."],
  ['isnull', 'Write IS NULL.'],
  ['notnull', 'Write IS NOT NULL.'],
  ['apply', 'Write JOIN LATERAL (…), or LATERAL VIEW explode(…).'],
  ['asof', 'Write JOIN LATERAL (SELECT … ORDER BY time DESC LIMIT 1).'],
  ['at', 'For AT TIME ZONE, write from_utc_timestamp(time, zone) or convert_timezone.'],
  ['ordinality', 'Write posexplode(…) for elements with their positions.'],
  ['@', 'Write array_contains(array, value) to look in an array.'],
  ['fetch', LIMIT],
  ['contains', "Write contains(text, part), or LIKE '%part%'."],
]);

/** Phrases of other dialects, by how the text up to and with the unexpected token ends. */
const PHRASES: readonly (readonly [ending: RegExp, hint: string])[] = [
  [/\blimit\s+\d+\s*,$/, 'Write LIMIT count OFFSET skipped.'],
  [/\b(?:all|any|some)\s*\(\s*select$/, 'Write IN (SELECT …), or compare with (SELECT max(…) …).'],
  [/\barray\[[^\]]+,$/, 'Write array(1, 2).'],
  [/\[\d+:\d+$/, 'Write slice(array, start, length).'],
  [/\*\*\s*\w+$/, 'Write pow(a, b).'],
  [/\bunion (?:all )?by$/, 'Columns pair by position, but the records of SELECT * on JSON pair by name.'],
  [/\susing$/, 'USING belongs to a JOIN. For a sample, write TABLESAMPLE (10 PERCENT).'],
];

const CLAUSE_ORDER = [
  'SELECT',
  'FROM',
  'WHERE',
  'GROUP BY',
  'HAVING',
  'QUALIFY',
  'ORDER BY',
  'LIMIT',
  'OFFSET',
];

export function syntaxError(reason: string, span: Span, hint?: string): SqlxError {
  return queryError('PARSE_SYNTAX_ERROR', reason, { span, hint });
}

export function unsupported(feature: string, span: Span, hint?: string): SqlxError {
  return queryError('UNSUPPORTED_FEATURE', `${feature} is not supported.`, { span, hint });
}

/** The error for Spark syntax that sqlx lacks, if some begins here. */
function unsupportedHere(cursor: TokenCursor): SqlxError | undefined {
  const syntax = UNSUPPORTED_SYNTAX.find(({ begins }) => cursor.at(...begins.split(' ')));
  return syntax && unsupported(syntax.feature, cursor.token, syntax.hint);
}

/** The most helpful error for a next token that does not fit. */
export function unexpected(cursor: TokenCursor, expected: string, hint?: string): SqlxError {
  const { token } = cursor;
  const found = token.kind === 'end' ? 'the text ends' : `found ${describe(token)}`;
  return (
    unclosed(token) ??
    unsupportedHere(cursor) ??
    misspeltAlias(cursor) ??
    syntaxError(`Expected ${expected}, but ${found}.`, token, likelyCause(cursor) ?? hint)
  );
}

function describe({ kind, text }: Token): string {
  return kind === 'string' ? `the text ${quoted(text.replace(/^r?.|.$/gi, ''))}` : quoted(text);
}

function unclosed(token: Token): SqlxError | undefined {
  if (token.kind !== 'stray') return undefined;
  if (token.text === '/*') {
    const details = { span: token, hint: 'End it with */. Comments nest, so each /* needs its own.' };
    return queryError('UNCLOSED_BRACKETED_COMMENT', 'This comment is never closed.', details);
  }
  if (!/['"`]/.test(token.text)) return undefined;
  const hint = `Add the closing ${token.text}. To put one inside the quotes, write it twice.`;
  return syntaxError('This quote is never closed.', token, hint);
}

/** In `SELECT a WEHRE b`, the parser stops at `b`, but the fault is the word that it took for an alias. */
function misspeltAlias({ bareAlias, previous, token }: TokenCursor): SqlxError | undefined {
  if (!bareAlias || bareAlias !== previous || token.kind === 'end') return undefined;
  const hint = keywordHint(bareAlias) ?? HINTS.get(bareAlias.key);
  return hint ? syntaxError(`${quoted(bareAlias.text)} is not a keyword.`, bareAlias, hint) : undefined;
}

function likelyCause(cursor: TokenCursor): string | undefined {
  const { token, previous } = cursor;
  const clause = CLAUSE_ORDER.some((keywords) => cursor.at(...keywords.toLowerCase().split(' ')));
  const ending = cursor.sql.slice(Math.max(0, token.start - 60), token.end).toLowerCase();
  const phrase = PHRASES.find(([pattern]) => pattern.test(ending));
  if (phrase) return phrase[1];
  if (previous?.key === ',' && (clause || token.kind === 'end' || token.key === ')')) {
    return 'Remove the comma before it.';
  }
  if (cursor.at('not', 'null')) return 'Write IS NOT NULL.';
  if (previous?.key === 'interval' && (token.key === ':' || isIntervalUnit(cursor.peek(1).key)))
    return VARYING_INTERVAL;
  if (previous?.key === ';') return 'Give one query at a time.';
  if (previous?.key === 'top' && token.kind === 'number') return LIMIT;
  if (previous?.key === '/' && token.key === '/') return COMMENT;
  if (token.kind === 'number' && token.text.startsWith('.')) return 'Write a[0] for an element of an array.';
  if (token.key === '-' && previous?.end === token.start)
    return 'Put a name with a hyphen in brackets: [a-b].';
  if (clause && !LEADING_KEYWORDS.has(previous?.key ?? ''))
    return `The order of clauses is ${CLAUSE_ORDER.join(', ')}.`;
  return HINTS.get(token.text.toLowerCase()) ?? keywordHint(token);
}

function keywordHint({ kind, key }: Token): string | undefined {
  if (kind !== 'word' || key.length < 3 || SUGGESTED_KEYWORDS.has(key)) return undefined;
  // Keywords are short, so that an edit distance alone would match many ordinary names.
  const alike = [...SUGGESTED_KEYWORDS].filter(
    (keyword) => keyword[0] === key[0] && Math.abs(keyword.length - key.length) <= 1,
  );
  const keyword = nearest(key, alike);
  return keyword && `Did you mean ${keyword.toUpperCase()}?`;
}
