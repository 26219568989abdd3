import { isRowError, queryError, type SqlxError } from '../errors/error.js';
import { type Backend, evaluateOnce, projectorFor } from '../evaluate/index.js';
import { layoutOf } from '../evaluate/layout.js';
import {
  type Aggregate,
  type Join,
  outputOf,
  type Plan,
  type Recursive,
  type Rows,
  type Scan,
} from '../tree/plan.js';
import { allNodes } from '../tree/traverse.js';
import { aggregateOperator, type PartialGroups } from './aggregate/index.js';
import { distinctOperator } from './distinct.js';
import { hashJoin } from './join.js';
import { Demand, limiting } from './limit.js';
import type { Emit, Operator, OperatorContext, Row } from './operator.js';
import { aggregateSpec, sortSpec, windowSpec } from './planning.js';
import { rowKeyFor } from './row-key.js';
import { type Feed, fuse, scanning } from './scan.js';
import { sortOperator } from './sort.js';
import { allOrNothing, conditionFor, filtering, generating, projecting } from './stateless.js';
import { windowOperator } from './window/index.js';

/** A plan runs as a list of steps, in order. Each pushes rows through the operators above it. */
export type Step = ReadStep | FlushStep;

/** One pass over the input or a lookup table. */
export interface ReadStep {
  readonly kind: 'read';
  readonly scan: Scan;
  readonly demand: Demand;
  /** Gives what handles each record of a source. */
  attach(feed: Feed): () => void;
  /** Present where the records go straight into groups. */
  readonly groups: SplitGroups | undefined;
}

/** Groups that are built one split of the input at a time, so that any number of threads gives the same sums. */
export interface SplitGroups {
  /** The groups of the records since the last call. */
  take(): PartialGroups;
  merge(partial: PartialGroups): void;
  /**
   * False once a split's groups were so large that merging them cost more than threads save. Later
   * records go straight into the total, so they must come in order.
   */
  splitting: boolean;
}

/** Passes on the rows that an operator has held. */
export interface FlushStep {
  readonly kind: 'flush';
  readonly demand: Demand;
  rows(): Iterable<Row | Error>;
  readonly emit: Emit;
}

export interface PipelineContext extends OperatorContext {
  readonly backend: Backend;
  readonly mostPartialBytes?: number;
  /** Takes the error of a row that no record being read is to blame for. */
  onFault(error: SqlxError): void;
}

/** Where a plan's rows go. */
interface Consumer {
  readonly emit: Emit;
  readonly demand: Demand;
  /** Whether rows reach the result's writer as they are. */
  readonly isResult?: boolean | undefined;
  readonly groups?: SplitGroups | undefined;
}

export function stepsFor(plan: Plan, context: PipelineContext, write: Emit): Step[] {
  return new Pipeline(context).connect(plan, { emit: write, demand: new Demand(), isResult: true });
}

class Pipeline {
  private readonly kept = new Map<number | Plan, Row[]>();

  constructor(private readonly context: PipelineContext) {}

  connect(plan: Plan, consumer: Consumer): Step[] {
    const { context } = this;
    const { emit, demand, groups } = consumer;
    const invariant = this.kept.get(plan);
    if (invariant) return [{ kind: 'flush', demand, emit, rows: () => invariant }];
    const fused = this.fuse(plan);
    if (fused) {
      const attach = (feed: Feed): (() => void) =>
        scanning(fused, feed, consumer.isResult ?? false, context.backend, emit);
      return [{ kind: 'read', scan: fused.scan, demand, groups, attach }];
    }
    switch (plan.kind) {
      case 'rows':
        return [{ kind: 'flush', demand, emit, rows: () => computed(plan) }];
      case 'union':
        return plan.children.flatMap((child) => this.connect(child, { emit, demand }));
      case 'limit': {
        const narrower = demand.narrower();
        return this.connect(plan.children[0], {
          emit: limiting(plan, narrower, emit),
          demand: narrower,
          isResult: consumer.isResult,
        });
      }
      case 'distinct': {
        const slots = (plan.keys ?? outputOf(plan)).map((key) => ({
          index: outputOf(plan).indexOf(key),
          type: key.type,
        }));
        return this.through(distinctOperator(slots, context, emit), plan.children[0], consumer);
      }
      case 'sort':
        return this.through(sortOperator(sortSpec(plan), context), plan.children[0], consumer);
      case 'window':
        return this.through(windowOperator(windowSpec(plan), context, emit), plan.children[0], consumer);
      case 'aggregate':
        return this.aggregate(plan, consumer);
      case 'with':
        return [...this.keep(plan.id, plan.children[0], demand), ...this.connect(plan.children[1], consumer)];
      case 'reference': {
        const kept = this.kept.get(plan.id) as Row[];
        const rows = (): Row[] => kept.map((row) => plan.positions.map((position) => row[position]));
        return [{ kind: 'flush', demand, emit, rows }];
      }
      case 'recursive':
        return this.recursive(plan, consumer);
      default: {
        if (!keepsRight(plan)) return this.stateless(plan, consumer);
        const join = hashJoin(plan as Join, context, context.backend);
        return [
          ...this.connect(plan.children[1] as Plan, { emit: join.hold, demand }),
          ...this.connect(plan.children[0] as Plan, { emit: join.probing(emit), demand }),
          { kind: 'flush', demand, emit, rows: join.unmatched },
        ];
      }
    }
  }

  private fuse(plan: Plan): ReturnType<typeof fuse> {
    const fused = fuse(plan);
    return fused && this.kept.has(fused.scan) ? undefined : fused;
  }

  private keep(key: number | Plan, plan: Plan, demand: Demand): Step[] {
    const rows: Row[] = [];
    const steps = this.connect(plan, { emit: (row) => rows.push([...row]), demand });
    this.kept.set(key, rows);
    return steps;
  }

  private recursive(plan: Recursive, { emit, demand }: Consumer): Step[] {
    const [anchor, step] = plan.children;
    const scans = allNodes(step).filter(({ kind }) => kind === 'scan');
    const before = [
      ...this.keep(plan.id, anchor, demand),
      ...scans.flatMap((scan) => this.keep(scan, scan, demand)),
    ];
    const keyOf = rowKeyFor(plan.columns.map(({ type }, index) => ({ index, type })));
    const seen = new Set<unknown>();
    const isNew = (row: Row): boolean => !plan.distinct || seen.size < seen.add(keyOf(row)).size;
    const next = (last: Row[]): Row[] => {
      this.kept.set(plan.id, last);
      for (const flush of this.keep(plan.id, step, new Demand()) as FlushStep[]) {
        for (const row of flush.rows()) {
          if (row instanceof Error) throw row;
          flush.emit(row);
        }
      }
      return this.kept.get(plan.id) as Row[];
    };
    const first = this.kept.get(plan.id) as Row[];
    function* rows(): Iterable<Row> {
      for (let round = first.filter(isNew), level = 0; round.length > 0; round = next(round).filter(isNew)) {
        if (++level > plan.maxLevels)
          throw queryError('RECURSION_LEVEL_LIMIT_EXCEEDED', 'The recursion is too deep.');
        yield* round;
      }
    }
    return [...before, { kind: 'flush', demand, emit, rows }];
  }

  private through(operator: Operator, child: Plan, { emit, demand }: Consumer): Step[] {
    const feeding = this.connect(child, { emit: (row) => operator.push(row), demand });
    return [...feeding, { kind: 'flush', demand, emit, rows: () => operator.flush?.() ?? [] }];
  }

  private aggregate(plan: Aggregate, consumer: Consumer): Step[] {
    const { emit, demand } = consumer;
    const spec = aggregateSpec(plan);
    const total = aggregateOperator(spec, this.context, this.blameless(emit));
    if (plan.watermark) return this.through(total, plan.children[0], consumer);

    const recent = aggregateOperator(spec, this.context, emit);
    const { mostPartialBytes = Infinity } = this.context;
    const groups: SplitGroups = {
      take: () => recent.takePartial(),
      merge(partial) {
        if (total.mergePartial(partial) > mostPartialBytes) groups.splitting = false;
      },
      splitting: true,
    };
    const push: Emit = (row) => (groups.splitting ? recent.push(row) : total.push(row));
    const rows = (): Iterable<Row | Error> => {
      groups.merge(groups.take());
      return total.flush();
    };
    return [
      ...this.connect(plan.children[0], { emit: push, demand, groups }),
      { kind: 'flush', demand, emit, rows },
    ];
  }

  /** For a closed window's rows: if one fails, the record that happened to close it is not at fault. */
  private blameless(emit: Emit): Emit {
    return (row) => {
      try {
        emit(row);
      } catch (error) {
        if (!isRowError(error)) throw error;
        this.context.onFault(error);
      }
    };
  }

  /** Connects a whole run of filters, projections, generators and joins. */
  private stateless(top: Plan, { emit, demand, groups }: Consumer): Step[] {
    const nodes: Plan[] = [];
    let source = top;
    for (
      ;
      STATELESS.includes(source.kind) && !keepsRight(source) && !this.fuse(source);
      source = source.children[0] as Plan
    )
      nodes.push(source);

    const building: Step[][] = [];
    const link = (end: Emit): Emit =>
      nodes.reduce((next, node) => this.operator(node, next, demand, building), end);
    const fansOut = nodes.some(
      (node) => node.kind === 'generate' || (node.kind === 'join' && node.type !== 'mark'),
    );
    const start = fansOut ? allOrNothing(link, emit) : link(emit);
    return [...building.reverse().flat(), ...this.connect(source, { emit: start, demand, groups })];
  }

  private operator(node: Plan, emit: Emit, demand: Demand, building: Step[][]): Emit {
    const { backend } = this.context;
    const layout = layoutOf(outputOf(node.children[0] as Plan));
    switch (node.kind) {
      case 'filter':
        return filtering(conditionFor(node.condition, layout, backend), emit);
      case 'project':
        return projecting(
          projectorFor(
            node.items.map(({ expr }) => expr),
            layout,
            backend,
          ),
          emit,
        );
      case 'generate':
        return generating(node, backend, emit);
      case 'join': {
        const join = hashJoin(node, this.context, backend);
        building.push(this.connect(node.children[1], { emit: join.hold, demand }));
        return join.probing(emit);
      }
      default:
        throw new Error(`A ${node.kind} node holds state.`);
    }
  }
}

const keepsRight = (plan: Plan): boolean =>
  plan.kind === 'join' && (plan.type === 'right' || plan.type === 'full');

const STATELESS: readonly Plan['kind'][] = ['filter', 'project', 'generate', 'join'];

function* computed({ rows }: Rows): Iterable<Row | Error> {
  for (const row of rows) {
    let values: Row | Error;
    try {
      values = row.map(evaluateOnce);
    } catch (error) {
      values = error as Error;
    }
    yield values;
  }
}
