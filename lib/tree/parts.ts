// Walks a query as it was typed, through its clauses, tables and subqueries.
import { type From, groupKeysOf, type Query, type SortItem, type WindowSpec } from './query.js';
import type { Syntax } from './syntax.js';

export type Part = Syntax | From | Query['body'];

/** Every part of a query, outer ones first. */
export function allParts(query: Query): Part[] {
  const found: Part[] = [];
  const visit = (part: Part | undefined): void => {
    if (!part) return;
    found.push(part);
    partsOf(part).forEach(visit);
  };
  partsOfQuery(query).forEach(visit);
  return found;
}

export function partsOf(part: Part): readonly (Part | undefined)[] {
  switch (part.kind) {
    case 'select':
      return [
        ...(part.distinctOn ?? []),
        ...part.items.map((item) => item.expression),
        part.from,
        ...part.lateralViews.map((view) => view.call),
        part.where,
        ...groupKeysOf(part.groupBy),
        part.having,
        part.qualify,
        ...part.windows.flatMap((window) => partsOfWindow(window.spec)),
      ];
    case 'union':
    case 'intersect':
    case 'except':
      return part.operands;
    case 'values':
      return part.rows.flat();
    case 'nested':
      return partsOfQuery(part.query);
    case 'table':
      return [];
    case 'function':
      return [part.call];
    case 'join':
      return [part.left, part.right, part.on];
    case 'pivot':
      return [part.source, ...[...part.aggregates, ...part.values].map((item) => item.expression)];
    case 'watermark':
      return [part.source, part.time.expression];
    case 'subquery':
      return [...part.children, ...partsOfQuery(part.query)];
    case 'call':
      if (!part.filter && !part.withinGroup && !part.over) return part.children;
      return [...part.children, part.filter, ...sortKeys(part.withinGroup), ...partsOfWindow(part.over)];
    default:
      return part.children;
  }
}

export function partsOfQuery(query: Query): (Part | undefined)[] {
  const tables = query.with.map(
    (table): Part => ({ kind: 'nested', query: table.query, span: table.query.span }),
  );
  return [...tables, query.body, ...sortKeys(query.orderBy), query.limit, query.offset];
}

function partsOfWindow(window: WindowSpec | undefined): Syntax[] {
  if (!window) return [];
  const bounds = window.frame ? [window.frame.start, window.frame.end] : [];
  const offsets = bounds.flatMap((bound) => ('offset' in bound ? [bound.offset] : []));
  return [...window.partitionBy, ...sortKeys(window.orderBy), ...offsets];
}

function sortKeys(items: readonly SortItem[] = []): Syntax[] {
  return items.map((item) => item.expression);
}
