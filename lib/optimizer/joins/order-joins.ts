import { withColumns } from '../../tree/columns.js';
import { type Join, join, outputOf, type Plan } from '../../tree/plan.js';
import { mapChildren, someNode } from '../../tree/traverse.js';
import type { Rule } from '../rule.js';
import { Estimates } from './estimates.js';
import { JoinGraph } from './graph.js';
import { isRegion, Region } from './region.js';

/** Holding fewer rows than this costs next to nothing, and less than the surprise of rows in another order. */
const FEW_ROWS = 50_000;
/** The estimates are too rough to go by a smaller difference. */
const CLEARLY_MORE = 2;

const MIRRORED = { left: 'right', right: 'left', full: 'full' } as const;

/** Chooses the side of each join that streams, and the order in which inner joins are made. */
export const orderJoins: Rule = {
  name: 'order joins',
  apply(plan, builder, catalog) {
    const estimates = new Estimates(catalog);
    // Which rows are late depends on the order in which they come.
    const keepsOrder = someNode(plan, (node) => 'watermark' in node && node.watermark !== undefined);
    const isLive = catalog.input.size === undefined || keepsOrder;

    const sizeOf = (table: Plan): number => estimates.of(table).unfiltered;

    /** The input, or else `usual`. A table that is clearly larger takes the place of any but a live input. */
    const streamedAmong = (tables: readonly Plan[], usual = tables.find(readsInput) ?? tables[0]): Plan => {
      const input = tables.find(streamsInput);
      if (input && isLive) return input;
      const first = input ?? usual;
      const largest = tables
        .filter((table) => !(isLive && readsInput(table)))
        .reduce((best, table) => (sizeOf(table) > sizeOf(best) ? table : best), first);
      return sizeOf(largest) > Math.max(FEW_ROWS, CLEARLY_MORE * sizeOf(first)) ? largest : first;
    };

    const turned = (node: Join): Plan => {
      const [left, right] = node.children;
      if (node.type !== 'left' && node.type !== 'right' && node.type !== 'full') return node;
      if (streamedAmong(node.children, left) === left) return node;
      return withColumns(join(MIRRORED[node.type], right, left, node.condition), outputOf(node));
    };

    const visit = (node: Plan): Plan => {
      if (node.kind === 'with' || node.kind === 'recursive') estimates.keep(node.id, node.children[0]);
      if (!isRegion(node)) {
        const planned = mapChildren(node, visit);
        return planned.kind === 'join' ? turned(planned) : planned;
      }
      const region = new Region(node);
      const graph = new JoinGraph(region, region.tables.map(visit), estimates, builder);
      return region.asRoot(graph.ordered(streamedAmong));
    };
    return visit(plan);
  },
};

function readsInput(plan: Plan): boolean {
  return someNode(plan, (node) => node.kind === 'scan' && node.table === undefined);
}

/** Whether the input's rows can pass through a plan as they come. */
function streamsInput(plan: Plan): boolean {
  switch (plan.kind) {
    case 'scan':
      return plan.table === undefined;
    case 'sort':
      return false;
    case 'aggregate':
      return plan.watermark !== undefined;
    case 'join':
      return streamsInput(plan.children[0]);
    case 'with':
      return streamsInput(plan.children[1]);
    default:
      return plan.children.some(streamsInput);
  }
}
