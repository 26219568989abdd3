import { type Column, conjunctsOf, TRUE } from '../../tree/expression.js';
import {
  filterBy,
  isOneRow,
  type Join,
  join,
  outputOf,
  type Plan,
  passing,
  project,
} from '../../tree/plan.js';

/** A lateral generator needs no domain: it runs on the outer rows themselves, which then still stream. */
export function generatedInPlace(node: Join): Plan | undefined {
  if (node.type !== 'inner' && node.type !== 'left') return undefined;
  const [left, right] = node.children;
  const terms = conjunctsOf(node.condition);
  if (node.type === 'left')
    return terms.length === 0 && isBareGenerator(right) ? over(left, right, true) : undefined;
  return generates(right) ? filterBy(over(left, right, false), terms) : undefined;
}

function generates(plan: Plan): boolean {
  return (
    plan.kind === 'generate' ||
    ((plan.kind === 'project' || plan.kind === 'filter') && generates(plan.children[0]))
  );
}

/** Whether the plan only renames a generator's columns, and so passes on the NULLs of an outer one. */
function isBareGenerator(plan: Plan): boolean {
  if (plan.kind === 'generate') return isOneRow(plan.children[0]);
  if (plan.kind !== 'project') return false;
  const inputs = outputOf(plan.children[0]);
  return plan.items.every(({ expr }) => inputs.includes(expr as Column)) && isBareGenerator(plan.children[0]);
}

function over(left: Plan, plan: Plan, outer: boolean): Plan {
  if (!generates(plan)) return isOneRow(plan) ? left : join('inner', left, plan, TRUE);
  const below = over(left, plan.children[0] as Plan, outer);
  if (plan.kind === 'project') return project(below, [...passing(outputOf(left)), ...plan.items]);
  if (plan.kind === 'generate') return { ...plan, outer: outer || plan.outer, children: [below] };
  return { ...plan, children: [below] } as Plan;
}
