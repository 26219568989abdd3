import type { Span } from '../errors/span.js';
import { call, literal } from '../parser/nodes.js';
import { nameAt } from '../tree/compose.js';
import type { Syntax } from '../tree/syntax.js';
import { type SqlType, STRING, VOID } from '../types/types.js';

// A node that is made here has the span of what it is made from, so that errors point into the user's query.

export function apply(name: string, first: Syntax, ...rest: Syntax[]): Syntax {
  return call(name, [first, ...rest], first.span);
}

export function nullAt(span: Span): Syntax {
  return literal(VOID, null, span);
}

export function cast(value: Syntax, type: SqlType, lenient = false): Syntax {
  return { kind: 'cast', type, lenient, children: [value], span: value.span };
}

export function field(base: Syntax, name: string): Syntax {
  if (base.kind === 'name') return nameAt(base.span, ...base.parts, name);
  return { kind: 'field', name, children: [base], span: base.span };
}

export function logical(kind: 'and' | 'or', left: Syntax, right: Syntax): Syntax {
  return { kind, children: [left, right], span: left.span };
}

/** `value`, or NULL where `tested` is NULL. */
export function ifPresent(tested: Syntax, value: Syntax): Syntax {
  return apply('nvl2', tested, value, nullAt(tested.span));
}

export function namedStruct(fields: readonly (readonly [name: string, value: Syntax])[], span: Span): Syntax {
  const children = fields.flatMap(([name, value]) => [literal(STRING, name, span), value]);
  return call('named_struct', children, span);
}

export function transform(array: Syntax, change: (element: Syntax) => Syntax): Syntax {
  const { span } = array;
  const body = change(nameAt(span, 'element'));
  return apply('transform', array, { kind: 'lambda', parameters: ['element'], children: [body], span });
}
