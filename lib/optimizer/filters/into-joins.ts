import { type Column, chain, conjunctsOf, type Expr, isVolatile, readsOnly } from '../../tree/expression.js';
import { expressionsOf, filterBy, type Join, mapExpressions, outputOf, type Plan } from '../../tree/plan.js';
import { someNode } from '../../tree/traverse.js';
import { isKeyBetween } from '../equalities.js';
import { canFail, mayHold } from '../failures.js';
import { type InnerJoin, isRegion, Region } from '../joins/region.js';
import { carriedOver, impliedFor, rejectsNulls } from './implied.js';

export interface Descent {
  /** The plan, filtered by the terms as early as can be. */
  push(plan: Plan, terms: readonly Expr[]): Plan;
  /** Whether it also adds tests that follow from the query's own. */
  readonly infers: boolean;
}

export function pushIntoJoin(written: Join, terms: readonly Expr[], descent: Descent): Plan {
  const node = withoutRejectedRows(written, terms);
  if (isRegion(node)) return pushIntoRegion(node, terms, descent);
  if (node.type !== 'full') return pushIntoSides(node, terms, descent);
  return filterBy(
    withSides(
      node,
      node.children.map((side) => descent.push(side, [])),
    ),
    terms,
  );
}

/** An outer join need not make the rows that a filter above it drops for their NULLs. */
function withoutRejectedRows(node: Join, terms: readonly Expr[]): Join {
  if (node.type !== 'left' && node.type !== 'right' && node.type !== 'full') return node;
  const [needsLeft, needsRight] = node.children.map((side) => {
    const columns = new Set(outputOf(side));
    return terms.some((term) => rejectsNulls(term, columns));
  });
  const keepsLeft = node.type !== 'right' && !needsRight;
  const keepsRight = node.type !== 'left' && !needsLeft;
  const type = keepsLeft ? (keepsRight ? 'full' : 'left') : keepsRight ? 'right' : 'inner';
  return type === node.type ? node : { ...node, type };
}

/** Each term goes to the one table that it reads, or to the first join that has all of them. */
function pushIntoRegion(node: InnerJoin, from: readonly Expr[], { push, infers }: Descent): Plan {
  const region = new Region(node);
  const { tables } = region;
  const staying: Expr[] = [];
  const moving: Expr[] = [];
  for (const term of [...region.terms, ...from.map(region.translate)]) {
    const read = region.tablesReadBy(term);
    const isBound = isVolatile(term) || read.includes(-1);
    const moves = !isBound && (!canFail(term) || region.isKey(term));
    (moves ? moving : staying).push(term);
    if (isBound || !infers) continue;
    if (!moves && read.length < tables.length) moving.push(mayHold(term));
    if (read.length > 1) moving.push(...read.flatMap((place) => impliedFor(term, outputOf(tables[place]))));
  }

  const own = tables.map((): Expr[] => []);
  const shared: Expr[] = [];
  for (const term of infers ? [...moving, ...carriedOver(moving, moving)] : moving) {
    const [place = 0, ...others] = region.tablesReadBy(term);
    (others.length > 0 ? shared : own[place]).push(term);
  }
  const filtered = tables.map((table, place) => push(table, own[place]));
  return region.asRoot(filterBy(region.joined(filtered, shared), staying));
}

/** WHERE can filter the side whose rows the join keeps, and ON the side in which it looks for matches. */
function pushIntoSides(node: Join, terms: readonly Expr[], { push, infers }: Descent): Plan {
  const [kept, searched] = node.type === 'right' ? [...node.children].reverse() : node.children;
  const [keptColumns, searchedColumns] = [outputOf(kept), outputOf(searched)];

  const above: Expr[] = [];
  const forKept: Expr[] = [];
  for (const term of terms) {
    const seesSameRows = above.length === 0 && node.type !== 'inner';
    if (isLocal(term, keptColumns) && (seesSameRows || !canFail(term) || isKeyIn(kept, term)))
      forKept.push(term);
    else {
      above.push(term);
      if (infers) forKept.push(...impliedFor(term, keptColumns));
    }
  }

  // Several marks share one side, and each wants rows of its own.
  const [condition, ...more] = expressionsOf(node);
  const on = more.length === 0 ? conjunctsOf(condition) : [];
  const forSearched = on.filter((term) => isLocal(term, searchedColumns) && !canFail(term));
  const moved = new Set(forSearched);
  const rest = on.filter((term) => !moved.has(term));
  if (infers) {
    forSearched.push(...rest.flatMap((term) => impliedFor(term, searchedColumns)));
    forSearched.push(...carriedOver(forKept, on).filter((test) => readsOnly(test, searchedColumns)));
  }

  const sides = [push(kept, forKept), push(searched, forSearched)];
  const joined = moved.size > 0 ? (mapExpressions(node, () => chain('and', rest)) as Join) : node;
  return filterBy(withSides(joined, node.type === 'right' ? sides.reverse() : sides), above);
}

function isLocal(term: Expr, columns: readonly Column[]): boolean {
  return readsOnly(term, columns) && !isVolatile(term);
}

/** A join's key goes to its join even if it can fail: without it the join would be a product. */
function isKeyIn(plan: Plan, term: Expr): boolean {
  return someNode(plan, (node) => {
    if (node.kind !== 'join' || node.type !== 'inner') return false;
    const [left, right] = node.children.map((side) => new Set(outputOf(side)));
    return isKeyBetween(term, left, right);
  });
}

function withSides(node: Join, [left, right]: readonly Plan[]): Join {
  return left === node.children[0] && right === node.children[1]
    ? node
    : { ...node, children: [left, right] };
}
