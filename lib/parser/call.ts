import type { CallSyntax, Syntax } from '../tree/syntax.js';
import type { TokenCursor } from './cursor.js';
import { syntaxError, unexpected } from './diagnose.js';
import { parseExpression } from './expression.js';
import { atBareAlias, beginsName, modifiesOperand } from './lookahead.js';
import { type Argument, inOrder } from './named-arguments.js';
import { parseAlias, parseName } from './names.js';
import { call } from './nodes.js';
import { parseOrderBy, parseWindow } from './window.js';

type Modifiers = { -readonly [Key in keyof CallSyntax]?: CallSyntax[Key] };

/** `name(arguments)`, with all that an aggregate or a window function may add. */
export function parseCall(cursor: TokenCursor): CallSyntax {
  const { start } = cursor.token;
  if (cursor.at('identifier', '(')) throw unexpected(cursor, 'a name');
  const name = parseName(cursor).toLowerCase();
  const modifiers: Modifiers = {};
  cursor.expect('(');
  if (parseDistinct(cursor)) modifiers.distinct = true;
  const parseValue = name === 'struct' ? parseStructField : parseArgument;
  const args = cursor.at(')') ? [] : cursor.list(() => parseNamed(cursor, parseValue));
  if (cursor.at('order', 'by')) {
    const hint =
      'Write listagg(…) WITHIN GROUP (ORDER BY …), or sort the array of collect_list with array_sort.';
    throw syntaxError('ORDER BY cannot stand among the arguments.', cursor.token, hint);
  }
  parseNullTreatment(cursor, modifiers);
  cursor.closeList();
  const children = inOrder(name, args, cursor.spanFrom(start));

  if (cursor.accept('within', 'group', '(')) {
    if (!cursor.at('order')) cursor.expect('order');
    modifiers.withinGroup = parseOrderBy(cursor);
    cursor.closeList();
  }
  if (cursor.accept('filter', '(')) {
    cursor.expect('where');
    modifiers.filter = parseExpression(cursor);
    cursor.expect(')');
  }
  parseNullTreatment(cursor, modifiers);
  if (cursor.at('over') && (cursor.peek(1).key === '(' || atBareAlias(cursor, 1))) {
    cursor.advance();
    modifiers.over = parseWindow(cursor);
  }
  return { ...call(name, children, cursor.spanFrom(start)), ...modifiers };
}

function parseNamed(cursor: TokenCursor, parseValue: (cursor: TokenCursor) => Syntax): Argument {
  if (!beginsName(cursor) || cursor.peek(1).key !== '=>') return { value: parseValue(cursor) };
  const name = parseName(cursor);
  cursor.expect('=>');
  return { name, value: parseValue(cursor) };
}

/** Reads DISTINCT or ALL, and says whether it was DISTINCT. */
export function parseDistinct(cursor: TokenCursor): boolean {
  if (!modifiesOperand(cursor, 'distinct') && !modifiesOperand(cursor, 'all')) return false;
  return cursor.advance().key === 'distinct';
}

function parseNullTreatment(cursor: TokenCursor, modifiers: Modifiers): void {
  if (cursor.accept('ignore', 'nulls')) modifiers.ignoreNulls = true;
  else if (cursor.accept('respect', 'nulls')) modifiers.ignoreNulls = false;
}

/** An expression, or a lambda. Its parameters are read as an expression until the arrow shows otherwise. */
export function parseArgument(cursor: TokenCursor): Syntax {
  const head = parseExpression(cursor);
  if (!cursor.accept('->')) return head;
  const parameters = (head.kind === 'call' && head.name === 'struct' ? head.children : [head]).map(
    parameterName,
  );
  const body = parseExpression(cursor);
  return { kind: 'lambda', parameters, children: [body], span: cursor.spanFrom(head.span.start) };
}

function parameterName(syntax: Syntax): string {
  if (syntax.kind === 'name' && syntax.parts.length === 1) return syntax.parts[0];
  const hint = 'Write x -> x + 1, or (x, i) -> x + i. For a field, write a.b.';
  throw syntaxError('A parameter of a lambda must be a plain name.', syntax.span, hint);
}

/** An item of `struct(…)` or of a row, which may have an alias. */
export function parseStructField(cursor: TokenCursor): Syntax {
  const value = parseExpression(cursor);
  // A word that ends no item is a slip, such as a missing operator, and is reported where it stands.
  const isAlias = cursor.at('as') || [',', ')'].includes(cursor.peek(1).key);
  const name = isAlias ? parseAlias(cursor) : undefined;
  if (name === undefined) return value;
  return { kind: 'alias', name, children: [value], span: cursor.spanFrom(value.span.start) };
}
