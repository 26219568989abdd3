import { canBeEmpty, childrenOf, groupsIn, nodesIn, type RegexNode } from './tree.js';

/**
 * The groups that our engines may fill otherwise than Java does, each with the feature at fault.
 * Group 0 stands for the extent of the match. Whether there is a match is never in doubt.
 */
export function doubtfulGroups(root: RegexNode, backtracks: boolean): Map<number, string> {
  const doubts = new Map<number, string>();
  const doubt = (groups: readonly number[], feature: string): void => {
    for (const group of groups) doubts.set(group, feature);
  };
  for (const node of nodesIn(root)) {
    if (node.kind === 'look' && node.behind && !hasOneWay(node.body)) {
      doubt(groupsIn(node), 'a group in a lookbehind of varying length');
    }
    if (node.kind !== 'repeat' || node.most <= 1) continue;
    // RegExp forgets groups at each turn of a loop, and Java keeps them.
    const certain = certainGroups(node.body);
    const optional = groupsIn(node).filter((group) => !certain.includes(group));
    if (backtracks) doubt(optional, 'an optional group in a loop, with lookaround or a backreference');
    // Java takes an empty turn and then leaves the loop; the others pass over it.
    if (node.least === node.most || !canBeEmpty(node.body)) continue;
    doubt(groupsIn(node), 'a repeated group that can be empty');
    if (prefersEmpty(node.body))
      doubt([0, ...groupsIn(root)], 'a loop whose body tries the empty text early');
  }
  return doubts;
}

/** Whether a backreference may meet a group that took no part. It fails in Java and matches in RegExp. */
export function refersToUnset(node: RegexNode, set: readonly number[] = []): boolean {
  if (node.kind === 'reference') return !set.includes(node.group);
  let known = set;
  return childrenOf(node).some((child) => {
    if (refersToUnset(child, known)) return true;
    if (node.kind === 'sequence') known = known.concat(certainGroups(child));
    return false;
  });
}

/** The groups that take part in every match of a node. */
function certainGroups(node: RegexNode): number[] {
  if (node.kind === 'choice' || (node.kind === 'repeat' && node.least === 0)) return [];
  if (node.kind === 'look' && node.negated) return [];
  const inner = childrenOf(node).flatMap(certainGroups);
  return node.kind === 'capture' ? [node.group, ...inner] : inner;
}

function hasOneWay(root: RegexNode): boolean {
  return nodesIn(root).every(
    (node) => node.kind !== 'choice' && (node.kind !== 'repeat' || node.least === node.most),
  );
}

/** Whether a node may try the empty text before some longer one. */
function prefersEmpty(node: RegexNode): boolean {
  if (!canBeEmpty(node) || node.kind === 'look' || node.kind === 'atomic') return false;
  if (node.kind === 'repeat' && node.lazy) return true;
  if (node.kind === 'choice' && node.children.slice(0, -1).some(canBeEmpty)) return true;
  return childrenOf(node).some(prefersEmpty);
}
