import type { Anchor } from './anchors.js';
import { type CharSet, intersection } from './char-set.js';

/** A regular expression with its flags worked in, so that it means the same to any engine. */
export type RegexNode =
  | { readonly kind: 'set'; readonly set: CharSet }
  | { readonly kind: 'anchor'; readonly anchor: Anchor }
  | { readonly kind: 'reference'; readonly group: number; readonly ignoreCase: boolean }
  | { readonly kind: 'sequence' | 'choice'; readonly children: readonly RegexNode[] }
  | { readonly kind: 'capture'; readonly group: number; readonly body: RegexNode }
  | { readonly kind: 'atomic'; readonly body: RegexNode }
  | { readonly kind: 'look'; readonly behind: boolean; readonly negated: boolean; readonly body: RegexNode }
  | Repeat;

export interface Repeat {
  readonly kind: 'repeat';
  readonly body: RegexNode;
  readonly least: number;
  readonly most: number;
  readonly lazy: boolean;
}

export function childrenOf(node: RegexNode): readonly RegexNode[] {
  if ('body' in node) return [node.body];
  return 'children' in node ? node.children : [];
}

/** The node and all below it. */
export function nodesIn(node: RegexNode): RegexNode[] {
  return [node, ...childrenOf(node).flatMap(nodesIn)];
}

export function groupsIn(root: RegexNode): number[] {
  return nodesIn(root).flatMap((node) => (node.kind === 'capture' ? [node.group] : []));
}

export function anchorsIn(root: RegexNode): Anchor[] {
  return [...new Set(nodesIn(root).flatMap((node) => (node.kind === 'anchor' ? [node.anchor] : [])))];
}

export function canBeEmpty(node: RegexNode): boolean {
  if (node.kind === 'set') return false;
  if (node.kind === 'choice') return node.children.some(canBeEmpty);
  if (node.kind === 'look' || (node.kind === 'repeat' && node.least === 0)) return true;
  return childrenOf(node).every(canBeEmpty);
}

/** The one text that the pattern matches, if it is that plain. */
export function literalOf(node: RegexNode): string | undefined {
  if (node.kind === 'set') {
    const [range, ...others] = node.set;
    return range && range[0] === range[1] && others.length === 0 ? String.fromCodePoint(range[0]) : undefined;
  }
  const parts = node.kind === 'sequence' ? node.children.map(literalOf) : [undefined];
  return parts.includes(undefined) ? undefined : parts.join('');
}

/** At most how many ways a backtracking engine tries from one start in a text of some length. */
export function waysToMatch(node: RegexNode, length: number): number {
  if (node.kind === 'sequence') return waysThrough(stepsOf(node), length);
  const ways = childrenOf(node).map((child) => waysToMatch(child, length));
  if (node.kind === 'choice') return ways.reduce((sum, count) => sum + count, 0);
  if (node.kind !== 'repeat') return ways.reduce((product, count) => product * count, 1);
  const counts = Math.min(node.most - node.least, length) + 1;
  return ways[0] === 1 ? counts : counts * ways[0] ** node.most;
}

/** A run that the next character must end, as in `\d+,`, can go on from only one of its lengths. The rest fail at once. */
function waysThrough(steps: readonly RegexNode[], length: number): number {
  let [alive, failed] = [1, 0];
  for (const [index, step] of steps.entries()) {
    const ways = alive * waysToMatch(step, length);
    if (endsRun(steps[index + 1], step)) failed += ways;
    else alive = ways;
  }
  return alive + failed;
}

function stepsOf(node: RegexNode): RegexNode[] {
  return node.kind === 'sequence' || node.kind === 'capture' ? childrenOf(node).flatMap(stepsOf) : [node];
}

function endsRun(next: RegexNode | undefined, run: RegexNode): boolean {
  const first = next?.kind === 'repeat' && next.least > 0 ? next.body : next;
  if (run.kind !== 'repeat' || run.body.kind !== 'set' || first?.kind !== 'set') return false;
  return intersection(run.body.set, first.set).length === 0;
}
