import { INFIX_OPERATORS, PREFIX_OPERATORS } from '../../grammar/precedence.js';
import { isNumeric } from '../types/traits.js';
import { backticked, printLiteral, printName, printText, printType } from './print-literal.js';
import type { FrameBound, Query, SortItem, WindowSpec } from './query.js';
import type { CallSyntax, CaseSyntax, NameSyntax, StarSyntax, SubquerySyntax, Syntax } from './syntax.js';
import { termsOf } from './traverse.js';

/** How much is shown, how subqueries are laid out, and what a dialect spells in its own way. */
export interface Style {
  /** Longer lists and chains are cut short. */
  readonly maxItems: number;
  readonly subquery: (query: Query) => string;
  /** Prints an alias, or the name of a table or window. */
  readonly name: (name: string) => string;
  readonly special?: (syntax: Syntax) => string | undefined;
}

const POSTFIX_TESTS: ReadonlyMap<string, string> = new Map([
  ['isnull', 'IS NULL'],
  ['isnotnull', 'IS NOT NULL'],
  ['is true', 'IS TRUE'],
  ['is false', 'IS FALSE'],
]);

export function printList<Item>(
  items: readonly Item[],
  style: Style,
  printItem: (item: Item, style: Style) => string,
  separator = ', ',
): string {
  const shown = items.slice(0, style.maxItems).map((item) => printItem(item, style));
  if (items.length > shown.length) shown.push(`… ${items.length - shown.length} more`);
  return shown.join(separator);
}

/** Joins the pieces that are present, with spaces. */
export function words(...pieces: (string | false | undefined)[]): string {
  return pieces.filter(Boolean).join(' ');
}

export function printExpression(syntax: Syntax, style: Style): string {
  const special = style.special?.(syntax);
  if (special !== undefined) return special;
  const child = (index: number): string => printExpression(syntax.children[index], style);
  switch (syntax.kind) {
    case 'literal':
      return printLiteral(syntax.type, syntax.value);
    case 'datetime':
      return `${printType(syntax.type)} ${printText(syntax.text)}`;
    case 'name':
      return printPath(syntax);
    case 'parameter':
      return `:${printName(syntax.name)}`;
    case 'star':
      return printStar(syntax, style);
    case 'field': {
      // With no parentheses, the dot would be read as part of a path or a number.
      const joinsDot = ['name', 'literal'].includes(syntax.children[0].kind);
      return `${joinsDot ? `(${child(0)})` : child(0)}.${style.name(syntax.name)}`;
    }
    case 'index':
      return `${child(0)}[${child(1)}]`;
    case 'alias':
      return `${child(0)} AS ${style.name(syntax.name)}`;
    case 'call':
      return printOperator(syntax, style) ?? printCall(syntax, style);
    case 'coalesce':
      return `coalesce(${printList(syntax.children, style, printExpression)})`;
    case 'grouping':
      return `${syntax.name}(${printList(syntax.children, style, printExpression)})`;
    case 'cast':
      return `${syntax.lenient ? 'TRY_CAST' : 'CAST'}(${child(0)} AS ${printType(syntax.type, style.name)})`;
    case 'lambda':
      return `(${syntax.parameters.map(style.name).join(', ')}) -> ${child(0)}`;
    case 'subquery':
      return printSubquery(syntax, style);
    case 'list':
      return `(${child(0)} ${syntax.test.toUpperCase()} (${printList(syntax.children.slice(1), style, printExpression)}))`;
    case 'case':
      return printCase(syntax, style);
    case 'between':
      return `(${child(0)} BETWEEN ${child(1)} AND ${child(2)})`;
    case 'and':
    case 'or': {
      const terms = Number.isFinite(style.maxItems) ? termsOf<Syntax>(syntax.kind, syntax) : syntax.children;
      return `(${printList(terms, style, printExpression, ` ${syntax.kind.toUpperCase()} `)})`;
    }
  }
}

function printPath({ parts: [first, ...rest], quoted }: NameSyntax): string {
  return [quoted ? backticked(first) : first, ...rest.map(printName)].join('.');
}

function printStar({ qualifier, except, position }: StarSyntax, style: Style): string {
  if (position !== undefined) return `#${position}`;
  const star = [...qualifier.map(printName), '*'].join('.');
  return except.length > 0 ? `${star} EXCEPT (${printList(except, style, printPath)})` : star;
}

function printSubquery({ use, query, children }: SubquerySyntax, style: Style): string {
  if (use === 'in') return `(${printExpression(children[0], style)} IN ${style.subquery(query)})`;
  return words(use === 'exists' && 'EXISTS', style.subquery(query));
}

function printCase({ hasOperand, children }: CaseSyntax, style: Style): string {
  const print = (index: number): string => printExpression(children[index], style);
  const whens: number[] = [];
  for (let index = hasOperand ? 1 : 0; index < children.length - 1; index += 2) whens.push(index);
  const branches = printList(whens, style, (index) => `WHEN ${print(index)} THEN ${print(index + 1)}`, ' ');
  return words('CASE', hasOperand && print(0), branches, 'ELSE', print(children.length - 1), 'END');
}

/** The call as an operator, if one means the same. */
function printOperator(call: CallSyntax, style: Style): string | undefined {
  const { name, children } = call;
  if (call.distinct || call.filter || call.over || call.withinGroup || 'ignoreNulls' in call)
    return undefined;
  if (children.length > 2 || name === 'concat') return undefined;
  const operators = children.length === 2 ? INFIX_OPERATORS : PREFIX_OPERATORS;
  const symbol = [...operators].find(([, operator]) => operator.name === name)?.[0].toUpperCase();
  const test = children.length === 1 ? POSTFIX_TESTS.get(name) : undefined;
  if (children.length === 0 || !(symbol ?? test)) return undefined;

  const [first, second] = children.map((child) => printExpression(child, style));
  if (test) return `(${first} ${test})`;
  if (second !== undefined) return `(${first} ${symbol} ${second})`;
  // A minus straight before a number would be read as part of it.
  return name === 'negative' && beginsWithNumber(children[0]) ? `(- (${first}))` : `(${symbol} ${first})`;
}

function beginsWithNumber(syntax: Syntax): boolean {
  if (syntax.kind === 'index' || syntax.kind === 'field') return beginsWithNumber(syntax.children[0]);
  return syntax.kind === 'literal' && isNumeric(syntax.type);
}

export function printCall(call: CallSyntax, style: Style): string {
  // In backticks, these take their unit as text, which is how the tree holds it.
  const name = /^timestamp(?:add|diff)$/.test(call.name) ? backticked(call.name) : printName(call.name);
  return words(
    `${name}(${words(call.distinct && 'DISTINCT', printList(call.children, style, printExpression))})`,
    call.withinGroup && `WITHIN GROUP (${printOrderBy(call.withinGroup, style)})`,
    call.filter && `FILTER (WHERE ${printExpression(call.filter, style)})`,
    call.ignoreNulls !== undefined && `${call.ignoreNulls ? 'IGNORE' : 'RESPECT'} NULLS`,
    call.over && `OVER ${printWindow(call.over, style)}`,
  );
}

export function printOrderBy(items: readonly SortItem[], style: Style): string | undefined {
  return items.length > 0 ? `ORDER BY ${printList(items, style, printSortItem)}` : undefined;
}

function printSortItem({ expression, descending, nullsFirst }: SortItem, style: Style): string {
  const nulls = nullsFirst === descending && `NULLS ${nullsFirst ? 'FIRST' : 'LAST'}`;
  return words(printExpression(expression, style), descending && 'DESC', nulls);
}

export function printWindow({ base, partitionBy, orderBy, frame }: WindowSpec, style: Style): string {
  const bound = (side: FrameBound<Syntax>, outward: string): string => {
    if ('offset' in side) return `${printExpression(side.offset, style)} ${side.kind.toUpperCase()}`;
    return side.kind === 'current' ? 'CURRENT ROW' : `UNBOUNDED ${outward}`;
  };
  const content = words(
    base !== undefined && style.name(base),
    partitionBy.length > 0 && `PARTITION BY ${printList(partitionBy, style, printExpression)}`,
    printOrderBy(orderBy, style),
    frame && `${frame.unit.toUpperCase()} BETWEEN`,
    frame && `${bound(frame.start, 'PRECEDING')} AND ${bound(frame.end, 'FOLLOWING')}`,
  );
  return `(${content})`;
}
