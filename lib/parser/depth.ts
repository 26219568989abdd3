import { queryError, type SqlxError } from '../errors/error.js';
import { MAX_QUERY_DEPTH } from '../errors/limits.js';
import type { Span } from '../errors/span.js';
import { type Part, partsOf, partsOfQuery } from '../tree/parts.js';
import type { Query } from '../tree/query.js';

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
    const levels = part.kind === 'intersect' || part.kind === 'except' ? part.operands.length : 1;
    for (const inner of partsOf(part)) if (inner) visit(inner, depth + levels);
  };
  for (const part of partsOfQuery(query)) if (part) visit(part, 1);
}
