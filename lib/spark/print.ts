import { printExpression, printList } from '../tree/print-expression.js';
import { backticked, printText } from '../tree/print-literal.js';
import { type Layout, printClauses } from '../tree/print-syntax.js';
import type { Query } from '../tree/query.js';
import type { Syntax } from '../tree/syntax.js';

/** spark-sql cuts a script into statements, and fills in variables, with no regard for backticks or quotes. */
const MISREAD_IN_NAME = /[;'"\\\p{Cc}\u2028\u2029]|--|\/\*|\*\/|\$\{/u;
const MISREAD_IN_TEXT = /[;\u2028\u2029]|\$(?=\{)/g;

export function sparkText(text: string): string {
  const asCode = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return printText(text).replace(MISREAD_IN_TEXT, asCode);
}

/** A name that backticks cannot protect is given as text, where it can be escaped. */
function sparkPath(parts: readonly string[]): string {
  const path = parts.map(backticked).join('.');
  return MISREAD_IN_NAME.test(path) ? `IDENTIFIER(${sparkText(path)})` : path;
}

export function sparkName(name: string): string {
  return sparkPath([name]);
}

const SPARK: Layout = {
  maxItems: Number.POSITIVE_INFINITY,
  gap: '\n',
  name: sparkName,
  subquery: (query) => `(\n  ${sparkQuery(query).replaceAll('\n', '\n  ')}\n)`,
  special,
};

export function sparkQuery(query: Query): string {
  return printClauses(query, SPARK);
}

export function sparkExpression(syntax: Syntax): string {
  return printExpression(syntax, SPARK);
}

/** The forms that Spark's grammar takes in one spelling only. */
function special(syntax: Syntax): string | undefined {
  const [first, ...rest] = syntax.children;
  switch (syntax.kind) {
    case 'literal':
      return syntax.type.kind === 'string' ? sparkText(syntax.value as string) : undefined;
    case 'name':
      return sparkPath(syntax.parts);
    case 'field':
      return MISREAD_IN_NAME.test(syntax.name)
        ? `${sparkExpression(first)}[${sparkText(syntax.name)}]`
        : undefined;
    case 'lambda':
      return syntax.parameters.length === 1
        ? `${sparkName(syntax.parameters[0])} -> ${sparkExpression(first)}`
        : undefined;
    case 'call': {
      const unit =
        /^timestamp(?:add|diff)$/.test(syntax.name) && first.kind === 'literal' && String(first.value);
      return unit && /^\w+$/.test(unit)
        ? `${syntax.name}(${unit}, ${printList(rest, SPARK, printExpression)})`
        : undefined;
    }
    default:
      return undefined;
  }
}
