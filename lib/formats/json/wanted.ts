import { foldName } from '../../types/traits.js';

/** A name on the way to one or more wanted fields. Names that differ only in letter case share one. */
export interface WantedName {
  readonly spellings: Set<string>;
  readonly children: Map<string, WantedName>;
  /** Its place in depth-first order, from 0 for the record, so that its descendants follow it. */
  index: number;
  /** The index that comes after its last descendant. */
  end: number;
}

export interface WantedTree {
  /** In the order of their indexes. */
  readonly names: readonly WantedName[];
  /** For each path, the indexes of the names along it, starting with the record's. */
  readonly routes: readonly (readonly number[])[];
}

/** Merges the wanted paths into the tree that the scanner follows down each record. */
export function wantedTree(paths: readonly (readonly string[])[]): WantedTree {
  const newName = (): WantedName => ({ spellings: new Set(), children: new Map(), index: 0, end: 0 });
  const root = newName();
  const routes = paths.map((path) => {
    const route = [root];
    for (const spelling of path) {
      const { children } = route[route.length - 1];
      const child = children.get(foldName(spelling)) ?? newName();
      children.set(foldName(spelling), child);
      child.spellings.add(spelling);
      route.push(child);
    }
    return route;
  });

  const names: WantedName[] = [];
  const visit = (name: WantedName): void => {
    name.index = names.push(name) - 1;
    for (const child of name.children.values()) visit(child);
    name.end = names.length;
  };
  visit(root);
  return { names, routes: routes.map((route) => route.map(({ index }) => index)) };
}
