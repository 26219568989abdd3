import type { Batch, Fault, ObjectRows } from '../batch/batch.js';
import { Entries, type Page } from '../batch/page.js';
import type { JoinTable } from '../operators/join/table.js';
import type { Kept } from '../operators/kept.js';
import type { Operator, OperatorContext } from '../operators/operator.js';
import type { Rounds } from '../operators/rounds.js';
import {
  cutAt,
  type Held,
  type PhysicalPlan,
  type Pipeline,
  pipelinesOf,
  type Sink,
  type Stage,
} from '../physical/plan.js';
import type { Int64 } from '../values/value.js';
import { catchUp } from './catch-up.js';
import { type Facts, type Rows, Runner, type RunnerContext } from './pipeline/runner.js';

/** What an execution has for its driver, which must have dealt with one before it asks for the next. */
export type Outcome =
  | {
      readonly kind: 'rows';
      readonly output: Page | ObjectRows;
      readonly start: number;
      readonly end: number;
      readonly count: number;
    }
  | { readonly kind: 'fault'; readonly fault: Fault }
  | { readonly kind: 'wait'; readonly until: Promise<void> }
  /** Nothing, but a chance to let other work have a turn. */
  | { readonly kind: 'pause' };

/** Asks the driver to run all of a table's records through a pipeline. */
export interface ScanRequest {
  readonly kind: 'scan';
  /** As it is in the plan. `route` says where its rows go. */
  readonly pipeline: Pipeline;
}

const PAUSE: Outcome = { kind: 'pause' };

/**
 * The one executor. It is synchronous and does no I/O but spilling: it takes batches in, and gives its
 * outcomes as a generator, so a driver has backpressure by not asking for the next.
 */
export class Execution {
  /** What other threads offer in place of `finish`, if they can help with a pipeline. */
  onThreads: ((pipeline: Pipeline) => Iterable<Outcome> | undefined) | undefined = undefined;
  private readonly operators = new Map<Stage, Operator>();
  private readonly runners = new Map<Pipeline, Runner>();
  /** The stages with `perWindow` that have taken entries since it last ran. */
  private readonly unfinished = new Set<Stage>();
  /** Those of another execution that this one reads, and neither changes nor frees. */
  private readonly borrowed = new Map<Stage, Operator>();
  /** The stages that call async functions. */
  private readonly awaiting: Stage[] = [];
  private readonly runnerContext: RunnerContext;

  constructor(private readonly context: OperatorContext & Omit<RunnerContext, 'tableOf' | 'cutoffOf'>) {
    this.runnerContext = {
      ...context,
      tableOf: (stage) => this.tableOf(stage).keys,
      cutoffOf: (stage) => this.operatorOf(stage).cutoff,
    };
  }

  *steps(plan: PhysicalPlan): Generator<Outcome | ScanRequest, void> {
    for (const instruction of plan) {
      switch (instruction.kind) {
        case 'run': {
          const { pipeline } = instruction;
          if (!this.wants(pipeline.sink)) break;
          if (pipeline.source.kind === 'scan') yield { kind: 'scan', pipeline };
          else yield* this.onThreads?.(pipeline) ?? this.finish(pipeline);
          break;
        }
        case 'catch up':
          yield* catchUp(this, instruction.probe);
          break;
        case 'free':
          this.operators.get(instruction.stage)?.clear();
          break;
        case 'repeat': {
          const [rounds, previous] = [
            this.operatorOf(instruction.rounds) as Rounds,
            this.operatorOf(instruction.previous) as Kept,
          ];
          while (this.wants(instruction.rounds) && rounds.advance(previous))
            yield* this.steps(instruction.body);
        }
      }
    }
  }

  /** Whether more rows there could still change the result. */
  wants(sink: Sink | undefined): boolean {
    for (let next = sink; next?.kind === 'stage'; next = next.consumer)
      if (this.operatorOf(next).isSatisfied) return false;
    return true;
  }

  /** The pipeline, or as much of it as comes before a join whose table has spilled. */
  route(pipeline: Pipeline): Pipeline {
    const cut = pipeline.steps.findIndex(
      (step) => step.kind === 'probe' && this.tableOf(step.table).partitions,
    );
    return cut < 0 ? pipeline : cutAt(pipeline, cut);
  }

  runnerFor(pipeline: Pipeline, rows: Rows, facts?: Facts): Runner {
    return new Runner(pipeline, rows, this.runnerContext, facts);
  }

  /** Runs all the rows that a runner's source has for now. `isStarved` is what a `fill` that was already made gave. */
  *pump(runner: Runner, counts?: { records: number }, isStarved = runner.fill()): Generator<Outcome, void> {
    const { batch } = runner;
    const { sink } = runner.pipeline;
    try {
      for (let starved = isStarved; ; starved = runner.fill()) {
        if (counts) counts.records += batch.records;
        yield* this.accept(sink, batch);
        if (starved || !this.wants(sink)) return;
        batch.clear();
        yield PAUSE;
      }
    } finally {
      runner.reset();
    }
  }

  /** Takes a batch, from any thread. Each fault comes after the rows before it, and none comes after a met LIMIT. */
  *accept(sink: Sink, { output, faults, rows }: Batch): Generator<Outcome, void> {
    let [start, given] = [0, 0];
    for (const fault of faults) {
      if (fault.rows > given || fault.position > start)
        yield* this.pass(sink, output, start, fault.position, fault.rows - given);
      if (this.awaited) yield* this.giveAwaited('all', sink);
      if (!this.wants(sink)) return;
      yield { kind: 'fault', fault };
      [start, given] = [fault.position, fault.rows];
    }
    if (rows > given) yield* this.pass(sink, output, start, output.length, rows - given);
  }

  /** Gives a stage some entries, and runs on whatever rows that makes ready. */
  *feed(stage: Stage, entries: Entries): Generator<Outcome, void> {
    const operator = this.operatorOf(stage);
    operator.take(entries);
    if (stage.perWindow) this.unfinished.add(stage);
    if (stage.live) yield* this.pump(this.heldRunner(this.route(stage.live), stage.live));
    if (stage.live && operator.watermark) yield* this.afterWindows(stage.live, operator.watermark.value);
    if (operator.isFull) yield* this.giveRowsOf(stage, 'until room');
    if (this.wants(stage)) operator.settle();
  }

  /** Runs a pipeline on the rows that its stage has held back. */
  *finish(pipeline: Pipeline, routed = this.route(pipeline)): Generator<Outcome, void> {
    const { stage } = pipeline.source as Held;
    if (this.awaiting.includes(stage)) yield* this.giveRowsOf(stage, 'all');
    this.operatorOf(stage).end();
    yield* this.pump(this.heldRunner(routed, pipeline));
  }

  /** Resolves when a row that waits for an async function is ready. It is undefined if none waits. */
  get awaited(): Promise<void> | undefined {
    if (this.awaiting.length === 0) return undefined;
    const waits = this.awaiting.flatMap(
      (stage) => (this.wants(stage) && this.operatorOf(stage).awaited) || [],
    );
    return waits.length > 0 ? Promise.race(waits) : undefined;
  }

  /** Runs on the rows that have waited for async functions, at `sink` and beyond. */
  *giveAwaited(which: 'all' | 'ready', sink: Sink): Generator<Outcome, void> {
    for (let stage: Sink | undefined = sink; stage?.kind === 'stage'; stage = stage.consumer)
      if (this.awaiting.includes(stage)) yield* this.giveRowsOf(stage, which);
  }

  private *giveRowsOf(stage: Stage, which: 'all' | 'ready' | 'until room'): Generator<Outcome, void> {
    const operator = this.operatorOf(stage);
    const live = stage.live as Pipeline;
    while (operator.awaited && this.wants(stage) && (which !== 'until room' || operator.isFull)) {
      if (which !== 'ready') yield { kind: 'wait', until: operator.awaited };
      yield* this.pump(this.heldRunner(this.route(live), live));
      if (which === 'ready') return;
    }
  }

  borrow(stage: Stage, lender: Execution): void {
    this.borrowed.set(stage, lender.operatorOf(stage));
  }

  operatorOf(stage: Stage): Operator {
    const known = this.operators.get(stage) ?? this.borrowed.get(stage);
    if (known) return known;
    const operator = stage.create(this.context);
    if ('awaited' in operator) this.awaiting.push(stage);
    this.operators.set(stage, operator);
    return operator;
  }

  tableOf(stage: Stage): JoinTable {
    return this.operatorOf(stage) as JoinTable;
  }

  /** Tells the stage after a pipeline that it has had all the rows of each window that ends by `watermark`. */
  private *afterWindows(pipeline: Pipeline, watermark: Int64): Generator<Outcome, void> {
    const { sink } = this.route(pipeline);
    if (sink.kind === 'result' || !this.wants(sink)) return;
    if (sink.perWindow) {
      if (this.unfinished.delete(sink)) yield* this.steps(sink.perWindow) as Generator<Outcome, void>;
      yield* this.afterWindows(pipelinesOf(sink.perWindow).at(-1) as Pipeline, watermark);
    } else if (sink.followsWindows) {
      this.operatorOf(sink).watermark?.reach(watermark);
      yield* this.feed(sink, new Entries());
    }
  }

  private pass(
    sink: Sink,
    output: Page | ObjectRows,
    start: number,
    end: number,
    count: number,
  ): Iterable<Outcome> {
    if (sink.kind === 'result') return [{ kind: 'rows', output, start, end, count }];
    if (start === end) return [];
    return this.feed(sink, new Entries().over(output as Page, start >>> 2, end >>> 2));
  }

  private heldRunner(routed: Pipeline, pipeline: Pipeline): Runner {
    const known = this.runners.get(pipeline);
    if (known?.pipeline.sink === routed.sink) return known;
    const operator = this.operatorOf((pipeline.source as Held).stage);
    const runner = this.runnerFor(routed, { cursor: operator.row, next: () => operator.next() });
    this.runners.set(pipeline, runner);
    return runner;
  }
}
