import { setImmediate as nextTurn } from 'node:timers/promises';
import { isRowError, runError, type SqlxError } from '../errors/error.js';
import { collectWarningsIn, type RaisedWarnings } from '../errors/warnings.js';
import type { RecordCursor } from '../formats/reader.js';
import { MemoryBudget } from '../operators/memory.js';
import { type FlushStep, type ReadStep, type Step, stepsFor } from '../operators/pipeline.js';
import { Faults } from './faults.js';
import type { LookupTable } from './lookup.js';
import { Observer, type Sightings, sightingsOf } from './observer.js';
import type { RunOptions, Warning } from './options.js';
import type { Program } from './program.js';
import { pump, type Records } from './records.js';
import type { Sink } from './sink.js';
import type { Statement } from './statement.js';

/** Feeds one pass over the input to a step. `last` says that no later step reads it. */
export type InputPass = (step: ReadStep, last: boolean) => Promise<void>;

/** How long a live input may run before a field that it has not shown is warned of. */
const EARLY_WARNING_MS = 2000;
/** How long the run may compute before it lets signals, timers and other streams have a turn. */
const TURN_MS = 20;

/** One run of a program: its steps in order, with backpressure, bad records and warnings. */
export class Run {
  readonly faults: Faults;
  readonly observer: Observer;
  readonly memory: MemoryBudget;
  /** The records of the input that the current pass has read. */
  readonly tally = { records: 0 };
  /** Set to stop reading the input, and finish with what has come. */
  interrupted = false;
  private readonly steps: Step[];
  private readonly strays: SqlxError[] = [];
  private turnEnds = 0;
  private readonly raised: RaisedWarnings = new Map();
  private told = 0;

  constructor(
    readonly statement: Statement,
    readonly program: Program,
    readonly options: RunOptions,
    readonly sink: Sink,
  ) {
    this.memory = new MemoryBudget(options.maxMemory);
    const onFault = (error: SqlxError): number => this.strays.push(error);
    const context = {
      settings: program.settings,
      memory: this.memory,
      backend: options.engine.backend,
      mostPartialBytes: options.engine.mostPartialBytes,
      onFault,
    };
    this.steps = stepsFor(program.plan, context, (row) => sink.write(row));
    const tables = this.steps.flatMap((step) => (step.kind === 'read' ? [step.scan.table] : []));
    this.faults = new Faults(options, new Set(tables).size < tables.length);
    this.observer = new Observer(program.analysis, statement.parts.sql);
  }

  /** Whether a bad row that no record is to blame for waits to be settled. */
  get hasStrays(): boolean {
    return this.strays.length > 0;
  }

  async execute(readInput: InputPass, notes: readonly Warning[]): Promise<void> {
    const tableNotes = [...this.statement.parts.tables.values()].flatMap((table) => table.notes);
    for (const [key, warning] of this.program.warnings) this.raised.set(key, warning);
    collectWarningsIn(this.raised);
    this.tellRaised();
    this.warn([...notes, ...tableNotes, ...this.observer.staticWarnings()]);
    try {
      this.sink.begin();
      await this.runSteps(readInput);
      this.sink.end();
    } finally {
      // Every row before an error is delivered first.
      await this.sink.flush(true);
    }
    this.tellRaised();
    const { skipped, late } = this.faults.summary();
    if (skipped) this.options.onWarning(skipped);
    this.warn([...(late ? [late] : []), ...this.observer.newWarnings('at the end')]);
  }

  /** Gives what handles each record of one source. */
  attach(step: ReadStep, cursor: RecordCursor, kind: Sink['copiesFrom'], fileName = ''): () => void {
    return step.attach({
      cursor,
      fact: () => () => fileName,
      copies: kind !== undefined && kind === this.sink.copiesFrom,
    });
  }

  /** Handles all the records that there are for now. */
  async consume(records: Records, handle: () => void, step: ReadStep): Promise<void> {
    const tally = step.scan.table === undefined ? this.tally : { records: 0 };
    for (;;) {
      const stop = pump(records, handle, step.demand, this.sink, tally);
      await this.settle(typeof stop === 'string' ? undefined : stop);
      if (stop === 'starved') return;
    }
  }

  /** Deals with a bad row if there is one, and waits while the output is full. */
  async settle(error?: SqlxError): Promise<void> {
    for (const fault of [...this.strays.splice(0), ...(error ? [error] : [])])
      await this.faults.settle(fault);
    this.tellRaised();
    if (this.sink.full) await this.sink.flush(false);
    await this.shareTime();
  }

  get turnIsOver(): boolean {
    return Date.now() >= this.turnEnds;
  }

  private async shareTime(): Promise<void> {
    if (!this.turnIsOver) return;
    await nextTurn();
    this.turnEnds = Date.now() + TURN_MS;
  }

  /** Runs a pass over a live input, and warns meanwhile of what its records have not shown. */
  async watching(sightings: () => Sightings, pass: () => Promise<void>): Promise<void> {
    const timer = setInterval(() => {
      if (this.tally.records === 0 || this.options.strict) return;
      clearInterval(timer);
      this.observer.note(undefined, sightings());
      this.warn(this.observer.newWarnings('so far'));
    }, EARLY_WARNING_MS).unref();
    await pass().finally(() => clearInterval(timer));
  }

  private async runSteps(readInput: InputPass): Promise<void> {
    const lastPass = this.steps.findLast((step) => step.kind === 'read' && step.scan.table === undefined);
    for (const step of this.steps) {
      if (step.demand.met) continue;
      if (step.kind === 'flush') {
        await this.flush(step);
      } else if (step.scan.table !== undefined) {
        await this.readTable(step, step.scan.table);
      } else if (!this.interrupted) {
        this.tally.records = 0;
        await readInput(step, step === lastPass);
      }
    }
  }

  private async readTable(step: ReadStep, name: string): Promise<void> {
    const fields = this.observer.fieldsFor(step.scan);
    const records = (this.statement.parts.tables.get(name) as LookupTable).records(fields);
    await this.consume(records, this.attach(step, records.cursor, undefined), step);
    if (records.cursor.line > 0) this.observer.note(name, sightingsOf(records.cursor, fields));
  }

  private async flush({ rows, emit, demand }: FlushStep): Promise<void> {
    for (const row of rows()) {
      try {
        if (row instanceof Error) throw row;
        emit(row);
      } catch (error) {
        if (!isRowError(error)) throw error;
        this.strays.push(error);
      }
      if (this.sink.full || this.hasStrays) await this.settle();
      if (demand.met) return;
    }
  }

  private tellRaised(): void {
    const untold = [...this.raised.values()].slice(this.told);
    this.told = this.raised.size;
    this.warn(untold);
  }

  private warn(warnings: readonly Warning[]): void {
    if (warnings.length > 0 && this.options.strict) {
      throw runError(warnings[0].code, warnings.map(({ message }) => message).join('\n'), {
        hint: '--strict makes a warning fatal.',
      });
    }
    for (const warning of warnings) this.options.onWarning(warning);
  }
}
