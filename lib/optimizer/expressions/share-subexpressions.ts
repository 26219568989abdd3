import { callOf, type Expr, isVolatile, splitPath } from '../../tree/expression.js';
import { Fingerprints } from '../../tree/fingerprint.js';
import { expressionsOf, mapExpressions } from '../../tree/plan.js';
import { largerThan, mapChildren, someNode } from '../../tree/traverse.js';
import { planRule } from '../rule.js';

/** Telling more nodes than this apart would take most of the time and memory of compiling. */
const MOST_NODES_COMPARED = 100_000;

/** A call that one plan node makes several times is computed once for each row. */
export const shareSubexpressions = planRule('share subexpressions', (node) => {
  if (node.kind !== 'filter' && node.kind !== 'project') return node;
  if (largerThan(MOST_NODES_COMPARED, expressionsOf(node))) return node;
  // A lone cast stays bare, so that a test on it can still be made on the input's bytes.
  const isCostly = (expr: Expr): boolean =>
    splitPath(callOf(expr, 'cast')?.children[0] ?? expr).base.children.length > 0;
  return mapExpressions(node, sharing(expressionsOf(node), isCostly, 'shared'));
});

/** Gives the rewrite that marks each repeated part of `exprs` for which sharing is `worthwhile`. */
export function sharing(
  exprs: readonly Expr[],
  worthwhile: (expr: Expr) => boolean,
  prefix: string,
): (expr: Expr) => Expr {
  const prints = new Fingerprints();
  const met = new Set<number>();
  const names = new Map<number, string>();
  const printOf = (expr: Expr): number | undefined =>
    expr.kind !== 'and' && expr.kind !== 'or' && worthwhile(expr) ? prints.of(expr) : undefined;
  const count = (expr: Expr): void => {
    const print = printOf(expr);
    if (print === undefined || !met.has(print) || !isSelfContained(expr)) expr.children.forEach(count);
    else if (!names.has(print)) names.set(print, `${prefix}${names.size + 1}`);
    if (print !== undefined) met.add(print);
  };
  exprs.forEach(count);

  const mark = (expr: Expr): Expr => {
    const print = printOf(expr);
    const name = print === undefined ? undefined : names.get(print);
    const marked = mapChildren(expr, mark);
    return name ? { kind: 'shared', name, type: expr.type, children: [marked] } : marked;
  };
  return names.size === 0 ? (expr) => expr : mark;
}

function isSelfContained(expr: Expr): boolean {
  return (
    expr.kind !== 'lambda' && !isVolatile(expr) && !someNode<Expr>(expr, ({ kind }) => kind === 'variable')
  );
}
