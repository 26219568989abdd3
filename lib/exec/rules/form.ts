import { type Literal, literal } from '../../tree/expression.js';
import type { LiteralSyntax, Syntax } from '../../tree/syntax.js';
import { typeKey } from '../../types/traits.js';
import type { ParsedQuery } from '../program.js';
import { decidesPlan } from '../statement.js';

/** A rule with parameters in place of the constants that it compares with. Large sets have few forms. */
export interface Form {
  readonly sql: string;
  /** Rules of equal keys can share one compilation. */
  readonly key: string;
  readonly values: readonly Literal[];
}

const COMPARISONS = new Set(['=', '<>', '<', '<=', '>', '>=']);

export const parameterAt = (index: number): string => `#${index}`;

export const indexOfParameter = (name: string): number => Number(name.slice(1));

export function formOf({ sql, query: { body } }: ParsedQuery): Form {
  const constants = body.kind === 'select' && body.where ? comparedIn(body.where) : [];
  constants.sort((left, right) => left.span.start - right.span.start);
  let [text, end] = ['', 0];
  for (const [index, { span }] of constants.entries()) {
    text += `${sql.slice(end, span.start)} :\`${parameterAt(index)}\` `;
    end = span.end;
  }
  text += sql.slice(end);
  const values = constants.map(({ type, value }) => literal(type, value));
  return { sql: text, key: `${values.map(({ type }) => typeKey(type))} ${text}`, values };
}

function comparedIn(syntax: Syntax): LiteralSyntax[] {
  if (syntax.kind === 'and' || syntax.kind === 'or') return syntax.children.flatMap(comparedIn);
  const compares = syntax.kind === 'between' || (syntax.kind === 'call' && COMPARISONS.has(syntax.name));
  const operands: readonly Syntax[] = compares ? syntax.children : [];
  return operands.filter(
    (operand): operand is LiteralSyntax => operand.kind === 'literal' && !decidesPlan(operand),
  );
}
