import type { Span } from '../errors/span.js';
import type { CallSyntax, LiteralSyntax, Syntax } from '../tree/syntax.js';
import type { SqlType } from '../types/types.js';
import type { Value } from '../values/value.js';

/** Shared by all leaves: a query may have hundreds of thousands. */
export const NO_CHILDREN = [] as const;

export function call(name: string, children: readonly Syntax[], span: Span): CallSyntax {
  return { kind: 'call', name, children, span };
}

export function literal(type: SqlType, value: Value, span: Span): LiteralSyntax {
  return { kind: 'literal', type, value, children: NO_CHILDREN, span };
}

export function negatedIf(negated: boolean, test: Syntax): Syntax {
  return negated ? call('not', [test], test.span) : test;
}
