import { type Expr, isConstant } from '../tree/expression.js';
import { isIntegral, typeKey } from '../types/traits.js';
import { exactKey } from '../values/key.js';

/** They have no state, and ask nothing of a call but its types and constants. */
const OPERATORS = new Set(['=', '<>', '<', '<=', '>', '>=', '+', '-', '*', '/', '%']);

/** Of a whole number that is written out, these heed only how many digits it has. */
const HEED_DIGITS = new Set(['+', '-', '*', '/', '%']);

/**
 * What is the same for two uses of an operator just where one binding serves both. A binding weighs far
 * more than its call, and a query that a program wrote can have 100,000 calls of a few kinds.
 */
export function bindingKey(name: string, args: readonly Expr[]): string | undefined {
  if (!OPERATORS.has(name)) return undefined;
  let key = name;
  for (const arg of args) {
    if (arg.kind !== 'literal' && (isConstant(arg) || (arg.kind === 'call' && arg.parameter)))
      return undefined;
    key += ` ${typeKey(arg.type)}`;
    if (arg.kind !== 'literal') continue;
    const isCounted =
      HEED_DIGITS.has(name) && isIntegral(arg.type) && typeof arg.value === 'number' && arg.value > 0;
    key += isCounted ? `#${String(arg.value).length}` : `=${JSON.stringify(exactKey(arg.value))}`;
  }
  return key;
}
