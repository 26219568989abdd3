import { evaluateOnce } from '../evaluate/index.js';
import { Kept } from '../operators/kept.js';
import { Listed } from '../operators/listed.js';
import { Rounds } from '../operators/rounds.js';
import { Share } from '../state/memory.js';
import { isPerWindow } from '../tree/event-time.js';
import type { Column } from '../tree/expression.js';
import { isAsync } from '../tree/expression.js';
import { type Join, outputOf, type Plan, type Recursive, type Rows } from '../tree/plan.js';
import { someNode } from '../tree/traverse.js';
import { aggregated } from './aggregates.js';
import { awaiting } from './awaiting.js';
import { closingWindows, forgettingKeys, perWindow } from './event-time.js';
import { type HashJoin, JOIN_HOLDER, joinSteps } from './joins.js';
import type { Instruction, PhysicalPlan, Stage } from './plan.js';
import { firstSeen, limited, relayed, sorted, stageOf, through } from './stages.js';
import { type Feed, helperColumn, Tail } from './tail.js';
import { windowed } from './windows.js';

/**
 * `writesInOrder` is for a writer that has state of its own. It gets its rows from one pipeline, on the
 * main thread, and only once their record has been computed whole.
 */
export function physicalPlan(plan: Plan, writesInOrder: boolean): PhysicalPlan {
  const columns = outputOf(plan);
  const feed = new Planner().feedOf(plan);
  return (writesInOrder ? relayed(feed, columns) : feed)(Tail.of({ kind: 'result', columns }, writesInOrder));
}

/** The recursion whose step is being planned, and what it does just once: before its rounds, and after them. */
interface Loop {
  readonly id: number;
  readonly before: Instruction[];
  readonly after: Instruction[];
}

const RECURSION_HOLDER = 'A recursive query';

class Planner {
  /** The stages that keep the rows of each `with` and `recursive`, by id. */
  private readonly kept = new Map<number, Stage>();
  private loop: Loop | undefined = undefined;
  /** The kept tables that are made anew in each round of that loop. */
  private varying = new Set<number>();

  feedOf(node: Plan): Feed {
    return (tail) =>
      (this.isInvariant(node) && node.children.length + Number(node.kind === 'scan') > 0
        ? this.hoisted(node)
        : this.planned(node))(tail);
  }

  private planned(node: Plan): Feed {
    const below = this.feedOf(node.children[0] as Plan);
    return isPerWindow(node) ? perWindow(below, (feed) => this.over(feed, node)) : this.over(below, node);
  }

  /** `below` feeds the rows of the node's first child. */
  private over(below: Feed, node: Plan): Feed {
    const [child] = node.children as readonly Plan[];
    switch (node.kind) {
      case 'scan':
        return ({ steps, sink }) => [{ kind: 'run', pipeline: { source: node, steps, sink } }];
      case 'rows':
        return listed(node);
      case 'filter':
        return (tail) => below(tail.after({ kind: 'filter', condition: node.condition }));
      case 'project':
        if (node.items.some(({ expr }) => isAsync(expr))) return awaiting(below, node);
        return (tail) => below(tail.afterComputing(node.items));
      case 'generate':
        return (tail) => below(tail.after(node));
      case 'join':
        return this.joined(node);
      case 'aggregate':
        return node.watermark ? closingWindows(below, node, node.watermark) : aggregated(below, node);
      case 'window':
        return windowed(below, node);
      case 'sort':
        return sorted(below, outputOf(node), node.keys, 'ORDER BY', node.top);
      case 'distinct':
        if (node.watermark) return forgettingKeys(below, node, node.watermark);
        return firstSeen(below, outputOf(node), {
          keys: node.keys ?? outputOf(node),
          repeats: 'drop',
          holder: 'DISTINCT',
        });
      case 'limit':
        return limited(below, outputOf(node), node.count, node.offset);
      case 'union':
        return asOne(
          (tail) => node.children.flatMap((side) => this.renamed(side, node.columns)(tail)),
          node.columns,
        );
      case 'with':
        return (tail) => {
          const stage = keptStage(outputOf(child), 'A table of WITH');
          this.kept.set(node.id, stage);
          if (this.loop) this.varying.add(node.id);
          return [...below(Tail.of(stage)), ...this.feedOf(node.children[1])(tail), { kind: 'free', stage }];
        };
      case 'reference':
        return (tail) => {
          const stage = this.kept.get(node.id) as Stage;
          const items = node.columns.map((column, index) => ({
            column,
            expr: stage.values[node.positions[index]],
          }));
          return reading(stage)(tail.afterComputing(items));
        };
      case 'recursive':
        return this.recursive(node);
    }
  }

  /** A plan's rows, under other columns. */
  private renamed(node: Plan, columns: readonly Column[]): Feed {
    const given = outputOf(node);
    return (tail) =>
      this.feedOf(node)(
        tail.afterComputing(columns.map((column, index) => ({ column, expr: given[index] }))),
      );
  }

  private joined(node: Join): Feed {
    const [left, right] = node.children.map(outputOf);
    const feedLeft = this.feedOf(node.children[0]);
    if (node.type !== 'mark') {
      const feed = this.hashJoin(
        { type: node.type, condition: node.condition, left, right },
        feedLeft,
        node.children[1],
      );
      return node.type === 'right' || node.type === 'full' ? asOne(feed, outputOf(node)) : feed;
    }
    // Each mark has keys of its own, and so a table of its own.
    const marking = (source: Plan | Stage): Feed =>
      node.marks.reduce((feed, { column, expr }, index) => {
        const marked = [...left, ...node.marks.slice(0, index).map((mark) => mark.column)];
        return this.hashJoin(
          { type: 'mark', condition: expr, mark: column, left: marked, right },
          feed,
          source,
        );
      }, feedLeft);
    if (node.marks.length < 2) return marking(node.children[1]);
    return (tail) => {
      const stage = keptStage(right, JOIN_HOLDER);
      return [
        ...this.feedOf(node.children[1])(Tail.of(stage)),
        ...marking(stage)(tail),
        { kind: 'free', stage },
      ];
    };
  }

  private hashJoin(join: HashJoin, feedLeft: Feed, right: Plan | Stage): Feed {
    return (tail) => {
      const { loop } = this;
      const buildsOnce =
        right.kind !== 'stage' && this.isInvariant(right) && join.type !== 'right' && join.type !== 'full';
      const feedRight =
        right.kind === 'stage' ? reading(right) : buildsOnce ? this.outsideLoop(right) : this.feedOf(right);
      const { building, probing, freeing } = joinSteps(join, feedLeft, feedRight, tail);
      if (!loop || !buildsOnce) return [...building, ...probing, ...freeing];
      loop.before.push(...building);
      loop.after.push(...freeing);
      return probing;
    };
  }

  private recursive(node: Recursive): Feed {
    const { id, columns, children } = node;
    return (tail) => {
      const create: Stage['create'] = ({ memory }) =>
        new Rounds(columns.length, node, new Share(memory, RECURSION_HOLDER));
      const [rounds, finishing] = stageOf({ name: 'Rounds', values: columns, timing: 'live', create }, tail);
      // The step reads one round and writes the next in one pipeline, so the two need different columns.
      const previous = keptStage(
        columns.map(({ name, type }) => helperColumn(name, type)),
        RECURSION_HOLDER,
      );
      const running: Feed = (entry) => {
        const anchor = this.renamed(children[0], columns)(entry);
        const [outer, varying] = [this.loop, this.varying];
        const loop: Loop = { id, before: [], after: [] };
        this.kept.set(id, previous);
        this.loop = loop;
        this.varying = new Set([id]);
        const body = this.renamed(children[1], columns)(entry);
        this.loop = outer;
        this.varying = varying;
        return [...anchor, ...loop.before, { kind: 'repeat', rounds, previous, body }, ...loop.after];
      };
      const sighting = { keys: columns, repeats: 'drop', holder: RECURSION_HOLDER, staysLive: true } as const;
      const feed = node.distinct ? firstSeen(running, columns, sighting) : running;
      return [...feed(Tail.of(rounds)), ...finishing, { kind: 'free', stage: previous }];
    };
  }

  /** Whether a part of a recursion's step gives the same rows in every round. */
  private isInvariant(plan: Plan): boolean {
    return (
      this.loop !== undefined &&
      !someNode(plan, (node) => node.kind === 'reference' && this.varying.has(node.id))
    );
  }

  private hoisted(node: Plan): Feed {
    const stage = keptStage(outputOf(node), RECURSION_HOLDER);
    this.loop?.before.push(...this.outsideLoop(node)(Tail.of(stage)));
    this.loop?.after.push({ kind: 'free', stage });
    return reading(stage);
  }

  private outsideLoop(node: Plan): Feed {
    return (tail) => {
      const { loop } = this;
      this.loop = undefined;
      const instructions = this.planned(node)(tail);
      this.loop = loop;
      return instructions;
    };
  }
}

/** For a feed that runs its tail in several pipelines. */
function asOne(feed: Feed, columns: readonly Column[]): Feed {
  return (tail) => (tail.isVolatile ? relayed(feed, columns) : feed)(tail);
}

function keptStage(values: readonly Column[], holder: string): Stage {
  const create: Stage['create'] = ({ memory }) => new Kept(values.length, new Share(memory, holder));
  return { kind: 'stage', name: 'Keep', values, keepsOrigin: false, consumer: undefined, create };
}

function reading(stage: Stage): Feed {
  return (tail) => [{ kind: 'run', pipeline: tail.from(stage, stage.values) }];
}

function listed({ columns, rows }: Rows): Feed {
  const create = (): Listed =>
    new Listed(columns.length, rows.length, (position) => rows[position].map(evaluateOnce));
  return (tail) => through({ name: 'Values', values: [], columns, timing: 'waits', create }, () => [], tail);
}
