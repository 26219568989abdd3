// Builds the queries that other syntax stands for.
import type { Span } from '../errors/span.js';
import type { From, Query, Select, SelectItem, TableAlias } from './query.js';
import type { NameSyntax, StarSyntax, Syntax } from './syntax.js';

export function nameAt(span: Span, ...parts: string[]): NameSyntax {
  return { kind: 'name', parts, quoted: true, children: [], span };
}

export function starAt(span: Span, except: readonly NameSyntax[] = []): StarSyntax {
  return { kind: 'star', qualifier: [], except, children: [], span };
}

export function itemOf(expression: Syntax, ...aliases: string[]): SelectItem {
  return { expression, aliases };
}

/** `SELECT * FROM from`, but for the clauses that are given. */
export function selectOf(from: From | undefined, span: Span, clauses: Partial<Select> = {}): Select {
  const items = [itemOf(starAt({ start: span.start, end: span.start }))];
  return {
    kind: 'select',
    distinct: false,
    items,
    ...(from && { from }),
    lateralViews: [],
    windows: [],
    span,
    ...clauses,
  };
}

export function queryOf(body: Query['body']): Query {
  return { with: [], body, orderBy: [], span: body.span };
}

/** `(body) AS alias`. */
export function tableOf(body: Query['body'], alias?: TableAlias): From {
  return { kind: 'nested', query: queryOf(body), ...(alias && { alias }), span: body.span };
}
