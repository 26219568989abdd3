import { likeShape } from '../../functions/pattern/like-shape.js';
import { argumentsOf, callOf, literal, textOf } from '../../tree/expression.js';
import { STRING } from '../../types/types.js';
import { expressionRule } from '../rule.js';

/** The function that tests each simple shape of pattern. */
export const SHAPE_TESTS = {
  equals: '=',
  startsWith: 'startswith',
  endsWith: 'endswith',
  contains: 'contains',
} as const;

/** `x LIKE 'a%'` becomes `startswith(x, 'a')`. Likewise for equality, suffixes and `contains`. */
export const simplifyLike = expressionRule('simplify LIKE', (expr, builder) => {
  const like = callOf(expr, 'like');
  if (!like) return expr;
  const [text, ...constants] = argumentsOf(like);
  const [pattern, escapeCharacter] = constants.map(textOf);
  if (pattern === undefined || (constants.length > 1 && escapeCharacter?.length !== 1)) return expr;
  const shape = likeShape(pattern, escapeCharacter);
  return shape ? builder.call(SHAPE_TESTS[shape.kind], [text, literal(STRING, shape.text)]) : expr;
});
