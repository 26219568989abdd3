import { isDependent } from '../../tree/columns.js';
import {
  type Column,
  callOf,
  chain,
  columnsIn,
  conjunctsOf,
  type Expr,
  isAsync,
  isConstant,
  isVolatile,
  readsOnly,
  substitute,
} from '../../tree/expression.js';
import {
  definitionsIn,
  expressionsOf,
  type Filter,
  filterBy,
  outputOf,
  type Plan,
  type Project,
  type Reference,
  type With,
} from '../../tree/plan.js';
import { allNodes, largerThan, mapChildren, someNode } from '../../tree/traverse.js';
import { equalMeansSame } from '../equalities.js';
import { canFail, mayHold } from '../failures.js';
import type { Rule } from '../rule.js';
import { type Descent, pushIntoJoin } from './into-joins.js';

/**
 * Moves each term of a filter as near to its table as it can go, and adds the tests that follow from
 * it. A term that can fail never meets a row that the query as written would have kept from it.
 */
export const pushFilters: Rule = { name: 'push filters', apply: (plan) => new Pusher(true).push(plan, []) };

/** Decorrelation may set the outer rows aside, so they are joined and filtered first. */
export const filterOuterRows: Rule = {
  name: 'filter outer rows',
  apply: (plan) =>
    someNode(plan, (node) => node.kind === 'join' && isDependent(node))
      ? new Pusher(false).push(plan, [])
      : plan,
};

/** Below a projection a term computes its columns again. Through many of them that would grow without bound. */
const MOST_NODES_COPIED = 32;

/** A kept table's filter holds those of all its readers, so through a chain of them it would double at each. */
const MOST_NODES_WISHED = 500;

/** What a term is below some node, if it can go there. */
type Lowering = (term: Expr) => Expr | undefined;

class Pusher implements Descent {
  /** For each kept table, by id: its references, and the terms that have reached each. */
  private readonly readers = new Map<number, { reference: Reference; terms: readonly Expr[] }[]>();

  constructor(readonly infers: boolean) {}

  readonly push = (plan: Plan, terms: readonly Expr[]): Plan => {
    switch (plan.kind) {
      case 'filter':
        return this.pushFilter(plan, terms);
      case 'join':
        return pushIntoJoin(plan, terms, this);
      case 'with':
        return this.pushIntoWith(plan, terms);
      case 'reference':
        this.readers.get(plan.id)?.push({ reference: plan, terms });
        return filterBy(plan, terms);
      default: {
        const { below, above } = parted(terms, loweringBy(plan));
        const pushed = mapChildren<Plan>(plan, (child) =>
          this.push(child, plan.kind === 'union' ? renamed(below, plan.columns, outputOf(child)) : below),
        );
        return filterBy(pushed, above);
      }
    }
  };

  private pushFilter(plan: Filter, terms: readonly Expr[]): Plan {
    const own = conjunctsOf(plan.condition);
    const pushed = this.push(plan.children[0], own.concat(terms));
    const stayed =
      terms.length === 0 &&
      pushed.kind === 'filter' &&
      pushed.children[0] === plan.children[0] &&
      conjunctsOf(pushed.condition).length === own.length;
    return stayed ? plan : pushed;
  }

  /** A kept table needs only the rows that one of its references wants. */
  private pushIntoWith(plan: With, terms: readonly Expr[]): Plan {
    const [definition, body] = plan.children;
    this.readers.set(plan.id, []);
    const pushed = this.push(body, terms);
    const output = outputOf(definition);
    const wishes = (this.readers.get(plan.id) ?? []).map(({ reference: { columns, positions }, terms }) => {
      const tests = terms.filter((term) => readsOnly(term, columns) && !isVolatile(term)).map(mayHold);
      return renamed(
        tests,
        columns,
        positions.map((position) => output[position]),
      );
    });
    const anyWish = chain(
      'or',
      wishes.map((tests) => chain('and', tests)),
    );
    const narrows =
      this.infers && wishes.every((tests) => tests.length > 0) && !largerThan(MOST_NODES_WISHED, [anyWish]);
    const kept = this.push(definition, narrows ? [anyWish] : []);
    return kept === definition && pushed === body ? plan : { ...plan, children: [kept, pushed] };
  }
}

/** A term that stays may be the guard of a later one, and a volatile one counts the rows that it sees. */
function parted(
  terms: readonly Expr[],
  lower: Lowering | undefined,
): Record<'below' | 'above', readonly Expr[]> {
  if (!lower) return { below: [], above: terms };
  const below: Expr[] = [];
  const above: Expr[] = [];
  let metVolatile = false;
  for (const term of terms) {
    metVolatile ||= isVolatile(term);
    const lowered = metVolatile || (above.length > 0 && canFail(term)) ? undefined : lower(term);
    if (lowered) below.push(lowered);
    else above.push(term);
  }
  return { below, above };
}

function loweringBy(plan: Plan): Lowering | undefined {
  if (plan.children.length === 0 || expressionsOf(plan).some(isVolatile)) return undefined;
  // A watermark moves with the rows of every group.
  if ('watermark' in plan && plan.watermark) return undefined;
  const where =
    (test: (term: Expr) => boolean): Lowering =>
    (term) =>
      test(term) ? term : undefined;
  switch (plan.kind) {
    case 'project':
      return throughProject(plan);
    case 'sort':
    case 'union':
      return (term) => term;
    case 'generate': {
      const columns = outputOf(plan.children[0]);
      return where((term) => readsOnly(term, columns) && !canFail(term));
    }
    case 'distinct':
      return where((term) => picksGroups(term, plan.keys ?? outputOf(plan)));
    case 'window':
      return where((term) => picksGroups(term, plan.partitionBy));
    case 'aggregate':
      // With no keys there is a row even for no rows.
      return plan.keys.length > 0 ? where((term) => picksGroups(term, plan.keys)) : undefined;
    default:
      return undefined;
  }
}

function throughProject(plan: Project): Lowering {
  const definitions = definitionsIn(plan);
  return (term) => {
    const lowered = substitute(term, definitions);
    const grew = lowered !== term && largerThan(allNodes(term).length + MOST_NODES_COPIED, [lowered]);
    return grew || (isAsync(lowered) && !isAsync(term)) ? undefined : lowered;
  };
}

/** Whether a term passes all the rows of a group or none. Only a comparison is sure not to tell `1` from `1.0`. */
function picksGroups(term: Expr, keys: readonly Column[]): boolean {
  if (!readsOnly(term, keys)) return false;
  if (columnsIn(term).every(({ type }) => equalMeansSame(type))) return true;
  if (term.kind === 'and' || term.kind === 'or' || callOf(term, 'not'))
    return term.children.every((part) => picksGroups(part, keys));
  const comparison = callOf(term, '=', '<>', '<', '<=', '>', '>=', 'in', 'isnull', 'isnotnull');
  return comparison?.children.every((side) => side.kind === 'column' || isConstant(side)) ?? false;
}

function renamed(terms: readonly Expr[], from: readonly Column[], to: readonly Column[]): Expr[] {
  const names = new Map(from.map(({ id }, index) => [id, to[index]]));
  return terms.map((term) => substitute(term, names));
}
