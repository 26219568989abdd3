import type { Builder } from '../../analyzer/builder.js';
import { queryError } from '../../errors/error.js';
import { conjunctsOf, type Expr, isAsync, readsOnly } from '../../tree/expression.js';
import {
  expressionsOf,
  extend,
  type Filter,
  filter,
  filterBy,
  type Item,
  mapExpressions,
  outputOf,
  type Plan,
  passing,
  project,
} from '../../tree/plan.js';
import { replaceDown, someNode } from '../../tree/traverse.js';
import { planRule } from '../rule.js';

/** Only a projection can wait, so any other node gets its async functions' answers from one below it. */
export const projectAsyncCalls = planRule('project async calls', (node, builder) => {
  if (node.kind === 'project' || !expressionsOf(node).some(isAsync)) return node;
  const rewritten = node.kind === 'filter' ? termByTerm(node, builder) : fromChildren(node, builder);
  return project(rewritten, passing(outputOf(node)));
});

/** A row that an earlier term drops makes no call. */
function termByTerm({ condition, children }: Filter, builder: Builder): Plan {
  let [plan] = children;
  const plain: Expr[] = [];
  for (const expr of conjunctsOf(condition)) {
    if (isAsync(expr)) {
      const column = builder.column('holds', expr.type);
      plan = filter(extend(filterBy(plan, plain.splice(0)), [{ column, expr }]), column);
    } else {
      plain.push(expr);
    }
  }
  return filterBy(plan, plain);
}

function fromChildren(node: Plan, builder: Builder): Plan {
  const children: readonly Plan[] = node.children;
  const added: Item[][] = children.map(() => []);
  const moveDown = (expr: Expr, isWhole: boolean): Expr | undefined => {
    if (!isAsync(expr)) return expr;
    const side = children.findIndex((child) => readsOnly(expr, outputOf(child)));
    if (side < 0 || (!isWhole && someNode(expr, ({ kind }) => kind === 'variable'))) return undefined;
    const column = builder.column('awaited', expr.type);
    added[side].push({ column, expr });
    return column;
  };
  const rewritten = mapExpressions(node, (root) =>
    replaceDown(root, (expr) => moveDown(expr, expr === root)),
  );
  if (expressionsOf(rewritten).some(isAsync))
    throw queryError(
      'UNSUPPORTED_FEATURE',
      'An async function cannot be called in VALUES, or on both sides of a join.',
      {
        hint: 'Call it in a select list.',
      },
    );
  return { ...rewritten, children: children.map((child, side) => extend(child, added[side])) } as Plan;
}
