import { queryError, type SqlxError } from '../errors/error.js';
import { MAX_QUERY_DEPTH } from '../errors/limits.js';
import type { Span } from '../errors/span.js';
import type { From, Query, SortItem, WindowSpec } from '../tree/query.js';
import type { Syntax } from '../tree/syntax.js';

type Part = Syntax | From | Query['body'];

export function tooDeep(span: Span): SqlxError {
  return queryError('QUERY_TOO_DEEP', `The query is nested more than ${MAX_QUERY_DEPTH} levels deep.`, {
    span,
    hint: 'Lists and chains of AND, OR, || or UNION ALL may be of any length; other operators each add a level.',
  });
}

/** Chains such as `a + b + c` are read in a loop, yet make a deep tree. Later phases recurse, so it is refused. */
export function checkDepth(query: Query): void {
  const visit = (part: Part, depth: number): void => {
    if (depth > MAX_QUERY_DEPTH) throw tooDeep(part.span);
    for (const inner of partsOf(part)) if (inner) visit(inner, depth + 1);
  };
  for (const part of partsOfQuery(query)) if (part) visit(part, 1);
}

function partsOf(part: Part): readonly (Part | undefined)[] {
  switch (part.kind) {
    case 'select':
      return [
        ...part.items.map((item) => item.expression),
        part.from,
        ...part.lateralViews.map((view) => view.call),
        part.where,
        ...(Array.isArray(part.groupBy) ? part.groupBy : []),
        part.having,
        ...part.windows.flatMap((window) => partsOfWindow(window.spec)),
      ];
    case 'union':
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
    case 'subquery':
      return [...part.children, ...partsOfQuery(part.query)];
    case 'call':
      if (!part.filter && !part.withinGroup && !part.over) return part.children;
      return [...part.children, part.filter, ...sortKeys(part.withinGroup), ...partsOfWindow(part.over)];
    default:
      return part.children;
  }
}

function partsOfQuery(query: Query): (Part | undefined)[] {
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
