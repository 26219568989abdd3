import { isRowError, type SqlxError } from '../errors/error.js';
import { type Backend, evaluateOnce, projectorFor } from '../evaluate/index.js';
import { layoutOf } from '../evaluate/layout.js';
import { type Aggregate, outputOf, type Plan, type Rows, type Scan } from '../tree/plan.js';
import { aggregateOperator, type PartialGroups } from './aggregate/index.js';
import { distinctOperator } from './distinct.js';
import { hashJoin } from './join.js';
import { Demand, limiting } from './limit.js';
import type { Emit, Operator, OperatorContext, Row } from './operator.js';
import { aggregateSpec, sortSpec, windowSpec } from './planning.js';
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
  constructor(private readonly context: PipelineContext) {}

  connect(plan: Plan, consumer: Consumer): Step[] {
    const { context } = this;
    const { emit, demand, groups } = consumer;
    const fused = fuse(plan);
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
        const slots = outputOf(plan).map(({ type }, index) => ({ index, type }));
        return this.through(distinctOperator(slots, context, emit), plan.children[0], consumer);
      }
      case 'sort':
        return this.through(sortOperator(sortSpec(plan), context), plan.children[0], consumer);
      case 'window':
        return this.through(windowOperator(windowSpec(plan), context, emit), plan.children[0], consumer);
      case 'aggregate':
        return this.aggregate(plan, consumer);
      default:
        return this.stateless(plan, consumer);
    }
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
    for (; STATELESS.includes(source.kind) && !fuse(source); source = source.children[0] as Plan)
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
