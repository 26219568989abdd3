/** Spark's levels of binding, from loosest to tightest. Operators of one level group from the left. */
export const LEVEL = {
  or: 1,
  and: 2,
  not: 3,
  /** Predicates do not group at all: `a IS NULL IS TRUE` needs parentheses. */
  predicate: 4,
  comparison: 5,
  bitOr: 6,
  bitXor: 7,
  bitAnd: 8,
  shift: 9,
  sum: 10,
  product: 11,
  sign: 12,
} as const;

export interface Operator {
  readonly level: number;
  /** The function that it calls, or the node that it makes. */
  readonly name: string;
}

/** Operators that follow an operand. Where several have one name, the first is how it is printed. */
export const INFIX_OPERATORS: ReadonlyMap<string, Operator> = new Map([
  ['or', { level: LEVEL.or, name: 'or' }],
  ['and', { level: LEVEL.and, name: 'and' }],
  ['is', { level: LEVEL.predicate, name: 'is' }],
  ['in', { level: LEVEL.predicate, name: 'in' }],
  ['between', { level: LEVEL.predicate, name: 'between' }],
  ['like', { level: LEVEL.predicate, name: 'like' }],
  ['ilike', { level: LEVEL.predicate, name: 'ilike' }],
  ['rlike', { level: LEVEL.predicate, name: 'rlike' }],
  ['regexp', { level: LEVEL.predicate, name: 'rlike' }],
  ['=', { level: LEVEL.comparison, name: '=' }],
  ['==', { level: LEVEL.comparison, name: '=' }],
  ['<>', { level: LEVEL.comparison, name: '<>' }],
  ['!=', { level: LEVEL.comparison, name: '<>' }],
  ['<', { level: LEVEL.comparison, name: '<' }],
  ['<=', { level: LEVEL.comparison, name: '<=' }],
  ['!>', { level: LEVEL.comparison, name: '<=' }],
  ['>', { level: LEVEL.comparison, name: '>' }],
  ['>=', { level: LEVEL.comparison, name: '>=' }],
  ['!<', { level: LEVEL.comparison, name: '>=' }],
  ['<=>', { level: LEVEL.comparison, name: '<=>' }],
  ['|', { level: LEVEL.bitOr, name: '|' }],
  ['^', { level: LEVEL.bitXor, name: '^' }],
  ['&', { level: LEVEL.bitAnd, name: '&' }],
  ['<<', { level: LEVEL.shift, name: 'shiftleft' }],
  ['>>', { level: LEVEL.shift, name: 'shiftright' }],
  ['>>>', { level: LEVEL.shift, name: 'shiftrightunsigned' }],
  ['+', { level: LEVEL.sum, name: '+' }],
  ['-', { level: LEVEL.sum, name: '-' }],
  ['||', { level: LEVEL.sum, name: 'concat' }],
  ['*', { level: LEVEL.product, name: '*' }],
  ['/', { level: LEVEL.product, name: '/' }],
  ['%', { level: LEVEL.product, name: '%' }],
  ['div', { level: LEVEL.product, name: 'div' }],
]);

export const PREFIX_OPERATORS: ReadonlyMap<string, Operator> = new Map([
  ['not', { level: LEVEL.not, name: 'not' }],
  ['!', { level: LEVEL.not, name: 'not' }],
  ['-', { level: LEVEL.sign, name: 'negative' }],
  ['+', { level: LEVEL.sign, name: 'positive' }],
  ['~', { level: LEVEL.sign, name: '~' }],
]);
