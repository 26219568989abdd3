import { type Fault, ObjectRows } from '../batch/batch.js';
import { Entries, type Page } from '../batch/page.js';
import type { Warning } from '../errors/warnings.js';
import { EventClock } from '../operators/event-time/clock.js';
import { type PhysicalPlan, type Pipeline, pipelinesOf } from '../physical/plan.js';
import { Memory } from '../state/memory.js';
import type { Scan } from '../tree/plan.js';
import { Execution, type Outcome, type ScanRequest } from './execution.js';
import { Faults } from './faults.js';
import { sightingsOf } from './observer.js';
import type { RunOptions } from './options.js';
import type { Program } from './program.js';
import { byteResult, type Outlet, objectResult, type Result, rowSpool } from './result.js';
import { inputStages } from './saved-state.js';
import type { HeldTable } from './tables.js';
import { perform, type Task } from './task.js';
import { Warnings } from './warnings.js';

/** How long a run may compute before it lets signals, timers and other streams have a turn. */
const TURN_MS = 20;
const FLUSH_BYTES = 64 * 1024;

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
  readonly stats: RunStats = { records: 0, rows: 0 };
  /** Set to stop reading the input, and finish with what has come. */
  interrupted = false;
  /** The source that is being read, and what to add to its batches' lines. NaN says that its records have no numbers. */
  source: string | undefined;
  lineShift = 0;

  private readonly steps: Generator<Outcome | ScanRequest, void>;
  /** The scans that have not been asked for yet. */
  private readonly scansLeft: Set<Pipeline>;
  private turnEnds = 0;
  /** How many bytes the next rows must lose, since no row comes before them. */
  private separator: number;

  /** `format` is an output format's name, `objects`, or a result that the caller has made. */
  constructor(
    readonly program: Program,
    readonly options: RunOptions,
    readonly format: string | Result,
    readonly outlet: Outlet,
  ) {
    const { shape, settings } = program;
    const { host, tuning, maxMemory, maxSpill, bigint, writing } = options;
    const { backend, leastSpill } = tuning;
    this.memory = new Memory(
      { maxMemory, maxSpill, leastSpill, maxHeap: host.maxHeap },
      host.openSpillFile,
      options.threads > 1,
    );
    if (typeof format !== 'string') this.result = format;
    else if (format === 'objects') this.result = objectResult(shape, { settings, bigint, backend });
    else
      this.result = byteResult(format, { ...writing, shape, settings, spool: () => rowSpool(this.memory) });
    this.separator = this.result.writer?.separatorLength ?? 0;

    this.plan = program.physical(this.writesInOrder);
    const failsFast = options.onError === 'fail';
    this.clock = new EventClock(options.maxFuture);
    this.execution = new Execution({
      clock: this.clock,
      settings,
      backend,
      memory: this.memory,
      result: this.result,
      failsFast,
    });
    this.steps = this.execution.steps(this.plan);
    this.scansLeft = new Set(pipelinesOf(this.plan).filter(({ source }) => source.kind === 'scan'));
    this.faults = new Faults(options, new Set([...this.scansLeft].map(tableOf)).size < this.scansLeft.size);
    this.warnings = new Warnings(program, this.faults, options);
  }

  get writesInOrder(): boolean {
    return this.result.writer?.independentRows === false;
  }

  get turnIsOver(): boolean {
    return Date.now() >= this.turnEnds;
  }

  perform<Value>(task: Task<Value>): Value | Promise<Value> {
    return perform(task, this.warnings.raised);
  }

  *begin(notes: readonly Warning[]): Task {
    this.warnings.begin([...notes, ...this.program.heldTables.flatMap((table) => table.notes)]);
    const { writer } = this.result;
    if (writer?.open) yield writer.open();
    writer?.begin();
    yield* this.flush();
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

  /** Whether a later pipeline reads the same table. */
  isReadAgain(pipeline: Pipeline): boolean {
    return [...this.scansLeft].some((later) => tableOf(later) === tableOf(pipeline));
  }

  *deliver(outcomes: Iterable<Outcome>): Task {
    for (const outcome of outcomes) {
      if (outcome.kind === 'rows') {
        this.stats.rows += outcome.count;
        this.warnings.tellRaised();
        yield* this.sendRows(outcome.output, outcome.start, outcome.end);
      } else if (outcome.kind === 'fault') {
        const answer = this.faults.settle(this.located(outcome.fault));
        if (answer) yield answer;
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
  *idle(): Task {
    this.result.output.clear();
    this.result.writer?.idle?.();
    yield* this.flush();
  }

  /** Frees what the run holds, however it has ended. */
  close(): void {
    this.memory.close();
  }

  private *end(): Task {
    const { writer, output } = this.result;
    for (const _ of writer?.finish?.() ?? []) {
      if (output.length < FLUSH_BYTES) continue;
      yield* this.flush();
      yield* this.shareTime();
    }
    writer?.end(this.stats.rows > 0);
    yield* this.flush();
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

  private *sendRows(output: Page | ObjectRows, start: number, end: number): Task {
    if (output instanceof ObjectRows) {
      for (let index = start; index < end; index++)
        if (!this.outlet.push(output.items[index])) yield this.outlet.wanted();
    } else if (end > start) {
      const bytes = output.bytes.subarray(start + this.separator, end);
      this.separator = 0;
      if (!this.outlet.push(bytes)) yield this.outlet.wanted();
    }
  }

  /** Sends what the writer has written outside any batch. */
  private *flush(): Task {
    const { output } = this.result;
    if (output instanceof ObjectRows || output.length === 0) return;
    if (!this.outlet.push(output.bytes.subarray(0, output.length))) yield this.outlet.wanted();
    output.clear();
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
