import { orNull } from '../errors/error.js';
import { constantValue } from '../evaluate/index.js';
import { compileRegex } from '../functions/pattern/regex/index.js';
import { argumentsOf } from '../tree/expression.js';
import { expressionsOf, type Plan } from '../tree/plan.js';
import { allNodes } from '../tree/traverse.js';
import type { Variant } from '../values/value.js';
import { textIn } from '../values/variant.js';

const TAKES_PATTERN = /^(rlike|split|regexp(_\w+)?)$/;

/** Under `maxTime` a pattern is refused at its first use. A constant one is tried now, so that no record is needed. */
export function tryConstantPatterns(plan: Plan): void {
  for (const expr of allNodes(plan).flatMap(expressionsOf).flatMap(allNodes)) {
    const argument = expr.kind === 'call' && TAKES_PATTERN.test(expr.name) && argumentsOf(expr)[1];
    const value = argument && constantValue(argument);
    const pattern = value ? textIn(value as Variant) : undefined;
    if (pattern !== undefined) orNull(() => compileRegex(pattern).test(''))();
  }
}
