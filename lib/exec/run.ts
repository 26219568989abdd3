import type { Fault } from '../batch/batch.js';
import { Entries } from '../batch/page.js';
import type { Warning } from '../errors/warnings.js';
import { EventClock } from '../operators/event-time/clock.js';
import { type PhysicalPlan, type Pipeline, pipelinesOf } from '../physical/plan.js';
import { heapAllowance } from '../platform/heap.js';
import { Memory } from '../state/memory.js';
import type { Scan } from '../tree/plan.js';
import { Delivery } from './delivery.js';
import { Execution, type Outcome, type ScanRequest } from './execution.js';
import { Faults } from './faults.js';
import { type Edition, rowsAsKeys } from './long-runs/edition.js';
import { Editions } from './long-runs/editions.js';
import { sightingsOf } from './observer.js';
import type { RunOptions } from './options.js';
import { TimeBudget } from './pipeline/timing.js';
import type { Program } from './program.js';
import { ReplaceableTable, rebuildingAt } from './replaceable-table.js';
import { byteResult, type Outlet, objectResult, type Result, rowSpool } from './result.js';
import { checkLongRun, copyState, inputStages, refuseSpilledTables } from './saved-state.js';
import type { HeldTable } from './tables.js';
import { perform, type Task } from './task.js';
import { Warnings } from './warnings.js';

/** How long a run may compute before it lets signals, timers and other streams have a turn. */
const TURN_MS = 20;

export interface RunStats {
  /** The records of the input that the current pass has read. */
  records: number;
  rows: number;
}

/** One run of a program. It hands the execution's rows to an outlet, with backpressure, and deals with bad records and warnings. */
export class Run {
  readonly plan: PhysicalPlan;
  readonly result: Result;
  readonly memory: Memory;
  readonly execution: Execution;
  readonly clock: EventClock;
  readonly faults: Faults;
  readonly warnings: Warnings;
  readonly delivery: Delivery;
  /** Present where a query that waits also gives its result so far. */
  readonly editions: Editions | undefined;
  readonly stats: RunStats = { records: 0, rows: 0 };
  /** Set to stop reading the input, and finish with what has come. */
  interrupted = false;
  /** The source that is being read, and what to add to its batches' lines. NaN says that its records have no numbers. */
  source: string | undefined = undefined;
  lineShift = 0;

  private readonly steps: Generator<Outcome | ScanRequest, void>;
  /** The scans that have not been asked for yet. */
  private readonly scansLeft: Set<Pipeline>;
  private readonly replaceable: readonly ReplaceableTable[];
  private tablesVersion: number;
  private turnEnds = 0;

  /** `format` is an output format's name, `objects`, or a result that the caller has made. `origin` is for `fork`. */
  constructor(
    readonly program: Program,
    readonly options: RunOptions,
    readonly format: string | Result,
    readonly outlet: Outlet,
    origin?: Run,
  ) {
    const { shape, settings } = program;
    const { host, tuning, maxMemory, maxSpill, bigint, writing } = options;
    const { backend, leastSpill, sliceSize } = tuning;
    this.memory = new Memory(
      { maxMemory, maxSpill, leastSpill, sliceSize, maxHeap: heapAllowance() },
      host.openSpillFile,
      options.threads > 1,
    );
    const newResult = (width = writing.width): Result => {
      if (typeof format !== 'string') return format;
      if (format === 'objects') return objectResult(shape, { settings, bigint, backend });
      return byteResult(format, { ...writing, width, shape, settings, spool: () => rowSpool(this.memory) });
    };
    checkLongRun(program, options);
    this.editions = options.every && program.waits ? new Editions(this, outlet, newResult) : undefined;
    this.result = this.editions ? rowsAsKeys() : newResult();
    this.delivery = new Delivery(this.result, this.editions?.final ?? outlet);

    this.plan = origin?.plan ?? program.physical(this.writesInOrder);
    const failsFast = options.onError === 'fail';
    this.clock = new EventClock(options.maxFuture);
    this.execution = new Execution({
      clock: this.clock,
      settings,
      backend,
      memory: this.memory,
      result: this.result,
      failsFast,
      budget: settings.maxTime === undefined ? undefined : new TimeBudget(settings.maxTime),
    });
    const instructions = origin ? copyState(origin, this.execution) : this.plan;
    this.steps = this.execution.steps(instructions);
    this.scansLeft = new Set(pipelinesOf(instructions).filter(({ source }) => source.kind === 'scan'));
    this.faults = new Faults(options, new Set([...this.scansLeft].map(tableOf)).size < this.scansLeft.size);
    this.replaceable = program.heldTables.filter((table) => table instanceof ReplaceableTable);
    this.tablesVersion = this.newestTablesVersion;
    this.warnings = new Warnings(program, this.faults, options);
  }

  get writesInOrder(): boolean {
    return this.editions !== undefined || this.result.writer?.independentRows === false;
  }

  get turnIsOver(): boolean {
    return Date.now() >= this.turnEnds;
  }

  perform<Value>(task: Task<Value>): Value | Promise<Value> {
    return perform(task, this.warnings.raised);
  }

  *begin(notes: readonly Warning[]): Task {
    this.warnings.begin([...notes, ...this.program.heldTables.flatMap((table) => table.notes)]);
    yield* this.delivery.begin();
  }

  /** A run with this one's state, whose input has just ended. It says nothing: this one will, when it ends. */
  fork(edition: Edition): Run {
    const quiet = {
      onError: 'skip',
      maxErrors: Infinity,
      strict: false,
      onWarning: () => undefined,
    } as const;
    const options = { ...this.options, ...quiet, every: undefined };
    return new Run(this.program, options, rowsAsKeys(), edition, this);
  }

  /** Runs on up to the next scan that is its caller's to feed. With none left, it ends the output. */
  *advance(): Task<Pipeline | undefined> {
    for (let step = this.steps.next(); !step.done; step = this.steps.next()) {
      if (step.value.kind !== 'scan') {
        yield* this.deliver([step.value]);
        continue;
      }
      const { pipeline } = step.value;
      this.scansLeft.delete(pipeline);
      const table = this.program.heldTable(tableOf(pipeline));
      if (!table) return pipeline;
      yield* this.readHeld(pipeline, table);
    }
    yield* this.end();
    return undefined;
  }

  get tablesAreStale(): boolean {
    return this.replaceable.length > 0 && this.tablesVersion !== this.newestTablesVersion;
  }

  /** Between two records of `scan`: builds anew what comes of the lookup tables. */
  *refreshTables(scan: Pipeline): Task {
    const { execution, source, lineShift } = this;
    const { instructions, stages } = rebuildingAt(this.plan, scan);
    this.tablesVersion = this.newestTablesVersion;
    yield* this.deliver(execution.giveAwaited('all', scan.sink));
    refuseSpilledTables(this, 'setTable()');
    for (const stage of stages) execution.operatorOf(stage).clear();
    for (const step of execution.steps(instructions)) {
      if (step.kind !== 'scan') yield* this.deliver([step]);
      else yield* this.readHeld(step.pipeline, this.program.heldTable(tableOf(step.pipeline)) as HeldTable);
    }
    refuseSpilledTables(this, 'setTable()');
    [this.source, this.lineShift] = [source, lineShift];
  }

  private get newestTablesVersion(): number {
    return this.replaceable.reduce((sum, { version }) => sum + version, 0);
  }

  /** Whether a later pipeline reads the same table. */
  isReadAgain(pipeline: Pipeline): boolean {
    return [...this.scansLeft].some((later) => tableOf(later) === tableOf(pipeline));
  }

  *deliver(outcomes: Iterable<Outcome>): Task {
    for (const outcome of outcomes) {
      if (outcome.kind === 'rows') {
        if (!this.editions) this.stats.rows += outcome.count;
        this.warnings.tellRaised();
        yield* this.delivery.send(outcome.output, outcome.start, outcome.end);
      } else if (outcome.kind === 'fault') {
        const answer = this.faults.settle(this.located(outcome.fault));
        if (answer) yield answer;
      } else if (outcome.kind === 'wait') {
        yield outcome.until;
      } else {
        yield* this.shareTime();
      }
    }
    this.warnings.tellRaised();
  }

  /** Gives the rows that a change to the clock has made ready. */
  *tick(): Task {
    const { execution } = this;
    for (const stage of inputStages(this))
      if (execution.operatorOf(stage).watermark) yield* this.deliver(execution.feed(stage, new Entries()));
  }

  *shareTime(): Task {
    if (!this.turnIsOver) return;
    yield this.options.host.nextTurn();
    this.turnEnds = Date.now() + TURN_MS;
  }

  /** The input has paused or failed, so a writer that holds rows back must write them. */
  idle(): Task {
    return this.delivery.idle();
  }

  /** Frees what the run holds, however it has ended. */
  close(): void {
    this.memory.close();
  }

  /** Ends the output with the rows that it has. */
  *end(): Task {
    yield* this.editions?.end() ?? this.delivery.end(() => this.shareTime());
    this.warnings.end();
  }

  private *readHeld(pipeline: Pipeline, table: HeldTable): Task {
    const { observer } = this.warnings;
    const fields = observer.fieldsFor(pipeline.source as Scan);
    const records = table.records(fields);
    [this.source, this.lineShift] = [table.source, 0];
    const counts = { records: 0 };
    yield* this.deliver(
      this.execution.pump(this.execution.runnerFor(this.execution.route(pipeline), records), counts),
    );
    if (counts.records > 0) observer.note(tableOf(pipeline), sightingsOf(records.cursor, fields));
  }

  private located(fault: Fault): Fault {
    const { details } = fault;
    if (details.line === undefined) return fault;
    const line = Number.isNaN(this.lineShift) ? undefined : details.line + this.lineShift;
    return { ...fault, details: { ...details, line, source: this.source } };
  }
}

/** The table that a pipeline scans. Undefined stands for the input. */
export function tableOf({ source }: Pipeline): string | undefined {
  return (source as Scan).table;
}
