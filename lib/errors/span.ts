import { displayWidth } from './display.js';

/** A stretch of the query's text, in UTF-16 offsets. `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** How much of a long line is shown on each side of the caret. */
const CONTEXT = 60;

/** The query's line that holds `span`, with carets under it. */
export function pointAt(sql: string, span: Span): string {
  const lineStart = span.start === 0 ? 0 : sql.lastIndexOf('\n', span.start - 1) + 1;
  const lineBreak = sql.indexOf('\n', span.start);
  const lineEnd = lineBreak < 0 ? sql.length : lineBreak;
  const markEnd = Math.min(span.end, lineEnd, span.start + CONTEXT);
  const from = Math.max(lineStart, span.start - CONTEXT);
  const to = Math.min(lineEnd, markEnd + CONTEXT);

  const shown = (start: number, end: number): string => sql.slice(start, end).replace(/\p{Cc}/gu, ' ');
  const lineNumber = sql.includes('\n') ? `${sql.slice(0, lineStart).split('\n').length} | ` : '';
  const before = `${lineNumber}${from > lineStart ? '…' : ''}${shown(from, span.start)}`;
  const marked = shown(span.start, markEnd);
  const after = `${shown(markEnd, to)}${to < lineEnd ? '…' : ''}`;
  const carets = '^'.repeat(Math.max(1, displayWidth(marked)));
  return `  ${before}${marked}${after.trimEnd()}\n  ${' '.repeat(displayWidth(before))}${carets}`;
}
