import type { Expr } from '../tree/expression.js';
import { expressionsOf, type Plan } from '../tree/plan.js';
import { allNodes } from '../tree/traverse.js';
import type { Rule } from './rule.js';

const VOCABULARIES = new WeakMap<Plan, ReadonlySet<string>>();

/**
 * The rule, for a plan that has one of these words: a call's name, a node's kind, `null`, `true` or
 * `false`. One walk over a huge predicate then stands for those of all the rules that it has no use for.
 */
export function given(words: readonly string[], rule: Rule): Rule {
  return {
    name: rule.name,
    apply(plan, ...rest) {
      const vocabulary = VOCABULARIES.get(plan) ?? vocabularyOf(plan);
      VOCABULARIES.set(plan, vocabulary);
      return words.some((word) => vocabulary.has(word)) ? rule.apply(plan, ...rest) : plan;
    },
  };
}

function vocabularyOf(plan: Plan): Set<string> {
  const words = new Set<string>();
  const note = (expr: Expr): void => {
    if (expr.kind !== 'literal') words.add(expr.kind === 'call' ? expr.name : expr.kind);
    else if (expr.value === null || typeof expr.value === 'boolean') words.add(String(expr.value));
    for (const child of expr.children) note(child);
  };
  allNodes(plan).flatMap(expressionsOf).forEach(note);
  return words;
}
