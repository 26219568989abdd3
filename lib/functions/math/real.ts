import { DOUBLE } from '../../types/types.js';
import { type Definition, type Example, fixed, type ScalarDefinition, scalar } from '../definition.js';

function unary(
  name: string,
  summary: string,
  example: Example,
  kernel: (x: number) => number | null,
): Definition {
  return scalar({
    name,
    parameters: ['x'],
    summary,
    examples: [example],
    signatures: [fixed([DOUBLE], DOUBLE, kernel)],
  });
}

function binary(
  described: Omit<ScalarDefinition, 'kind' | 'signatures'>,
  kernel: (x: number, y: number) => number,
): Definition {
  return scalar({ ...described, signatures: [fixed([DOUBLE, DOUBLE], DOUBLE, kernel)] });
}

function constant(name: string, summary: string, example: Example, value: number): Definition {
  return scalar({
    name,
    parameters: [],
    summary,
    examples: [example],
    signatures: [fixed([], DOUBLE, () => value)],
  });
}

/** A logarithm is NULL, not NaN or infinite, outside its domain. */
function above(bound: number, logarithm: (x: number) => number): (x: number) => number | null {
  return (x) => (x <= bound ? null : logarithm(x));
}

const ln = above(0, Math.log);
const log10 = above(0, Math.log10);
const log1p = above(-1, Math.log1p);

function logToBase(base: number, x: number): number | null {
  return base <= 0 || x <= 0 ? null : Math.log(x) / Math.log(base);
}

/** ln(x + √(x² + offset)). Where x² overflows, the root is x itself. */
function area(x: number, offset: number): number {
  if (x * x === Infinity) return Math.sign(x) * (Math.LN2 + Math.log(Math.abs(x)));
  return Math.log(x + Math.sqrt(x * x + offset));
}

// Spark computes these four by their formulas, which round otherwise than Math's own.
const log2 = (x: number): number | null => logToBase(2, x);
const acosh = (x: number): number => (x < 1 ? Number.NaN : area(x, -1));
const asinh = (x: number): number => area(x, 1);
const atanh = (x: number): number => 0.5 * (Math.log1p(x) - Math.log1p(-x));

export const realFunctions: readonly Definition[] = [
  constant('e', 'The base of natural logarithms.', ['e()', '2.718281828459045'], Math.E),
  constant(
    'pi',
    "The ratio of a circle's circumference to its diameter.",
    ['pi()', '3.141592653589793'],
    Math.PI,
  ),
  unary('sqrt', 'The square root. That of a negative number is NaN.', ['sqrt(6.25)', '2.5'], Math.sqrt),
  unary('cbrt', 'The cube root.', ['cbrt(-27)', '-3'], Math.cbrt),
  unary('exp', 'e to the power of x.', ['exp(0)', '1'], Math.exp),
  unary('expm1', 'exp(x) - 1, precise for a small x.', ['expm1(1e-20)', '1e-20'], Math.expm1),
  unary('ln', 'The natural logarithm, or NULL unless x is above 0.', ['ln(e())', '1'], ln),
  unary('log10', 'The logarithm to base 10, or NULL unless x is above 0.', ['log10(1000)', '3'], log10),
  unary('log2', 'The logarithm to base 2, or NULL unless x is above 0.', ['log2(8)', '3'], log2),
  unary('log1p', 'ln(1 + x), precise for a small x.', ['log1p(1e-20)', '1e-20'], log1p),
  scalar({
    name: 'log',
    parameters: ['base', 'x'],
    summary: 'The logarithm of x to a base, or with one argument to e. It is NULL unless both are above 0.',
    examples: [['log(4, 16), log(1)', '2, 0']],
    signatures: [fixed([DOUBLE, DOUBLE], DOUBLE, logToBase), fixed([DOUBLE], DOUBLE, ln)],
  }),
  binary(
    {
      name: 'pow',
      aliases: ['power'],
      parameters: ['base', 'exponent'],
      summary: 'The base to the power of the exponent.',
      examples: [['pow(2, 10)', '1024']],
    },
    Math.pow,
  ),
  binary(
    {
      name: 'hypot',
      parameters: ['x', 'y'],
      summary: 'The distance from the origin to the point (x, y).',
      examples: [['hypot(3, 4)', '5']],
    },
    Math.hypot,
  ),
  unary('degrees', 'Turns radians into degrees.', ['degrees(pi())', '180'], (x) => x * (180 / Math.PI)),
  unary('radians', 'Turns degrees into radians.', ['radians(180) / pi()', '1'], (x) => x * (Math.PI / 180)),
  unary('sin', 'The sine of x radians.', ['sin(pi() / 2)', '1'], Math.sin),
  unary('cos', 'The cosine of x radians.', ['cos(pi())', '-1'], Math.cos),
  unary('tan', 'The tangent of x radians.', ['round(tan(1), 3)', '1.557'], Math.tan),
  unary('cot', 'The cotangent: 1 / tan(x).', ['round(cot(1), 3)', '0.642'], (x) => 1 / Math.tan(x)),
  unary('sec', 'The secant: 1 / cos(x).', ['sec(0)', '1'], (x) => 1 / Math.cos(x)),
  unary('csc', 'The cosecant: 1 / sin(x).', ['csc(pi() / 2)', '1'], (x) => 1 / Math.sin(x)),
  unary('asin', 'The angle in radians whose sine is x.', ['degrees(asin(1))', '90'], Math.asin),
  unary('acos', 'The angle in radians whose cosine is x.', ['degrees(acos(-1))', '180'], Math.acos),
  unary('atan', 'The angle in radians whose tangent is x.', ['degrees(atan(1))', '45'], Math.atan),
  binary(
    {
      name: 'atan2',
      parameters: ['y', 'x'],
      summary: 'The angle in radians from the x axis to the point (x, y).',
      examples: [['degrees(atan2(1, -1))', '135']],
    },
    // Adding zero turns -0 into 0.
    (y, x) => Math.atan2(y + 0, x + 0),
  ),
  unary('sinh', 'The hyperbolic sine.', ['round(sinh(1), 3)', '1.175'], Math.sinh),
  unary('cosh', 'The hyperbolic cosine.', ['cosh(0)', '1'], Math.cosh),
  unary('tanh', 'The hyperbolic tangent.', ['tanh(100)', '1'], Math.tanh),
  unary('asinh', 'The inverse of sinh.', ['round(asinh(1), 3)', '0.881'], asinh),
  unary('acosh', 'The inverse of cosh.', ['acosh(1)', '0'], acosh),
  unary('atanh', 'The inverse of tanh.', ['round(atanh(0.5), 3)', '0.549'], atanh),
];
