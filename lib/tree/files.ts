import { foldName } from '../types/traits.js';
import { allParts, type Part, partsOf } from './parts.js';
import type { CommonTable, Query } from './query.js';

/** The paths that a query gives as `FROM 'path'`. */
export interface NamedFiles {
  /** The first of them, if the query has no other input. It is then read as the input is. */
  readonly input: string | undefined;
  /** The rest, each once. They are lookup tables, under the names that `fileTableName` gives. */
  readonly tables: readonly string[];
}

export function fileTableName(path: string): string {
  return `'${path}'`;
}

/** `lookups` has the names of the tables that were given. */
export function filesNamedIn(query: Query, lookups: readonly string[]): NamedFiles {
  const parts = allParts(query);
  const tables = parts
    .filter((part) => part.kind === 'table')
    .sort((left, right) => left.span.start - right.span.start);
  const paths = [...new Set(tables.flatMap(({ path }) => path ?? []))];
  const queries = [query, ...parts.filter((part) => 'query' in part).map((part) => part.query as Query)];
  const common = queries.flatMap(commonTablesIn);
  const known = new Set([...lookups, ...common.map(({ alias }) => alias.name)].map(foldName));
  const namesInput = tables.some(({ name, path }) => path === undefined && !known.has(foldName(name)));
  const bodies = [
    query.body,
    ...common.map((table) => table.query.body),
    ...parts.filter((part) => part.kind === 'nested'),
  ];
  if (namesInput || bodies.some(impliesInput)) return { input: undefined, tables: paths };
  return { input: paths[0], tables: paths.slice(1) };
}

function commonTablesIn(query: Query): CommonTable[] {
  return query.with.flatMap((table) => [table, ...commonTablesIn(table.query)]);
}

/** A SELECT with no FROM means the input, if it reads anything. */
function impliesInput(body: Query['body']): boolean {
  if (body.kind === 'nested') return impliesInput(body.query.body);
  if (body.kind === 'select') return !body.from && readsRows(body);
  return body.kind !== 'values' && body.operands.some(impliesInput);
}

function readsRows(part: Part | undefined): boolean {
  if (!part || (part.kind === 'select' && part.from)) return false;
  return part.kind === 'name' || part.kind === 'star' || partsOf(part).some(readsRows);
}
