import { checkTime } from '../errors/time-limit.js';

/** Any node with uniform children: syntax, expressions and plans. */
interface Tree<Node> {
  readonly children: readonly Node[];
}

/** The node with each child rewritten. It is the same object where no child changed. */
export function mapChildren<Node extends Tree<Node>>(node: Node, rewrite: (child: Node) => Node): Node {
  // A tree whose nodes are shared can be far larger than the query's text.
  checkTime();
  let children: Node[] | undefined;
  for (let index = 0; index < node.children.length; index++) {
    const rewritten = rewrite(node.children[index]);
    if (rewritten === node.children[index]) continue;
    children ??= [...node.children];
    children[index] = rewritten;
  }
  return children ? { ...node, children } : node;
}

/** Applies `rule` to every node, children first. */
export function transformUp<Node extends Tree<Node>>(root: Node, rule: (node: Node) => Node): Node {
  const visit = (node: Node): Node => rule(node.children.length === 0 ? node : mapChildren(node, visit));
  return visit(root);
}

/** Replaces the outermost nodes for which `replace` gives something. */
export function replaceDown<Node extends Tree<Node>>(
  root: Node,
  replace: (node: Node) => Node | undefined,
): Node {
  const visit = (node: Node): Node => replace(node) ?? mapChildren(node, visit);
  return visit(root);
}

export function someNode<Node extends Tree<Node>>(root: Node, test: (node: Node) => boolean): boolean {
  const visit = (node: Node): boolean => {
    checkTime();
    return test(node) || node.children.some(visit);
  };
  return visit(root);
}

/** The nodes that pass a test, parents first. */
export function findNodes<Node extends Tree<Node>, Found extends Node>(
  roots: readonly Node[],
  test: (node: Node) => node is Found,
): Found[] {
  const found: Found[] = [];
  const visit = (node: Node): void => {
    checkTime();
    if (test(node)) found.push(node);
    for (const child of node.children) visit(child);
  };
  for (const root of roots) visit(root);
  return found;
}

/** Every node, parents first. */
export function allNodes<Node extends Tree<Node>>(root: Node): Node[] {
  return findNodes([root], (_): _ is Node => true);
}

/** Whether the trees have more than `most` nodes. It counts no further. */
export function largerThan<Node extends Tree<Node>>(most: number, roots: readonly Node[]): boolean {
  let count = 0;
  return roots.some((root) => someNode(root, () => ++count > most));
}

/** Joins terms in order into a tree of least depth, so that 100,000 of them overflow no stack. */
export function balance<Node>(terms: readonly Node[], join: (left: Node, right: Node) => Node): Node {
  const build = (start: number, end: number): Node => {
    if (end - start === 1) return terms[start];
    const middle = (start + end + 1) >> 1;
    return join(build(start, middle), build(middle, end));
  };
  return build(0, terms.length);
}

/** The terms of an AND or OR chain, in order. Anything else is a chain of one term. */
export function termsOf<Node extends Tree<Node> & { readonly kind: string }>(
  kind: 'and' | 'or',
  root: Node,
): Node[] {
  const terms: Node[] = [];
  const visit = (node: Node): void => {
    if (node.kind === kind) node.children.forEach(visit);
    else terms.push(node);
  };
  visit(root);
  return terms;
}
