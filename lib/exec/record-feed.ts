import { ObjectRows } from '../batch/batch.js';
import { hostSizeOf } from '../batch/heap-size.js';
import { rowError } from '../errors/error.js';
import { collectWarningsIn } from '../errors/warnings.js';
import { jsonReader } from '../formats/json/reader.js';
import { ObjectCursor } from '../formats/objects/cursor.js';
import type { RecordCursor, WantedField } from '../formats/reader.js';
import type { Pipeline } from '../physical/plan.js';
import { Share } from '../state/memory.js';
import type { Scan } from '../tree/plan.js';
import { CLOSE_OBJECT, LINE_FEED } from '../values/json/characters.js';
import { sightingsOf } from './observer.js';
import { type Facts, NO_ROW, type Rows, type Runner } from './pipeline/runner.js';
import type { Run } from './run.js';
import type { Task } from './task.js';

/** The one record that has been pushed. */
class OneObject implements Rows {
  private isPending = false;
  private record: unknown = undefined;

  constructor(readonly cursor: ObjectCursor) {}

  offer(record: unknown): void {
    this.record = record;
    this.isPending = true;
  }

  next(): boolean {
    if (!this.isPending) return false;
    this.isPending = false;
    this.cursor.moveTo(this.record);
    return true;
  }
}

/** The JSON of one record, which must be all that its text holds. */
export class OneText implements Rows {
  private calls = 2;

  constructor(readonly cursor: ReturnType<typeof jsonReader>) {}

  offer(bytes: Uint8Array): void {
    const { cursor } = this;
    // Past offset 0 a reader expects bare objects, and refuses an array.
    cursor.restart(1, 1);
    const space = cursor.reserve(bytes.length + 1);
    space.set(bytes);
    // The scanner takes a record only when it sees the line's end.
    space[bytes.length] = LINE_FEED;
    cursor.commit(bytes.length + (bytes[bytes.length - 1] === CLOSE_OBJECT ? 1 : 0));
    cursor.end();
    this.calls = 0;
  }

  next(): boolean {
    const call = this.calls++;
    if (call > 1) return false;
    const hasRecord = this.cursor.next();
    if (hasRecord === (call === 0)) return hasRecord;
    throw rowError(
      'MALFORMED_JSON',
      hasRecord ? 'The text holds more than one record.' : 'The record is empty.',
    );
  }
}

/** Drives a run whose input is pushed to it, a record at a time. Each call gives a task only where there is more to do. */
export class RecordFeed {
  /** The current scan: as it is in the plan, and as far as its rows can go. */
  private planned: Pipeline | undefined = undefined;
  private pipeline: Pipeline | undefined = undefined;
  private fields: readonly WantedField[] = [];
  private objects: Runner | undefined = undefined;
  private texts: Runner | undefined = undefined;
  /** Present where a later pass needs these records too. */
  private kept: { readonly records: unknown[]; readonly share: Share } | undefined = undefined;

  constructor(
    readonly run: Run,
    private readonly facts?: Facts,
  ) {}

  /** Whether the current pass wants a further record. If not, `moveOn` is due. */
  get isWanted(): boolean {
    return this.pipeline !== undefined && this.run.execution.wants(this.pipeline.sink);
  }

  /** Whether the result is whole, and has all been delivered. */
  get isOver(): boolean {
    return this.pipeline === undefined;
  }

  /** Does all that comes before the first record, such as reading the lookup tables. */
  *begin(): Task {
    const { run } = this;
    yield* run.begin([]);
    this.open(yield* run.advance());
    if (this.pipeline && run.isReadAgain(this.pipeline))
      this.kept = { records: [], share: new Share(run.memory, 'The input, which this query reads twice,') };
  }

  push(record: unknown): Task | undefined {
    if (this.run.tablesAreStale) return this.pushAfterRefresh(record);
    if (this.kept) {
      this.kept.records.push(record);
      this.kept.share.addOnHeap(hostSizeOf(record));
      this.kept.share.check();
    }
    return this.pushObject(record);
  }

  /** For a query that reads its input once. A fault names `record`, and takes the place of all its rows. */
  pushJson(bytes: Uint8Array, record: unknown): Task | undefined {
    const { reading, tuning } = this.run.options;
    this.texts ??= this.runnerFor(
      new OneText(
        jsonReader(this.fields, { ...reading, settings: this.run.program.settings, scanner: tuning.scanner }),
      ),
    );
    const { texts } = this;
    const { batch } = texts;
    (texts.rows as OneText).offer(bytes);
    const isStarved = this.fill(texts);
    const [fault] = batch.faults;
    if (!fault) return this.handle(texts, isStarved);
    batch.clear();
    batch.records = 1;
    batch.faults = [{ ...fault, details: { ...fault.details, record }, position: 0, rows: 0 }];
    return this.handle(texts, true);
  }

  /** Ends the current pass, and runs the next on the records so far. */
  *moveOn(): Task {
    const { run, kept } = this;
    this.noteSightings();
    this.open(yield* run.advance());
    for (const record of kept?.records ?? []) {
      if (!this.isWanted || run.interrupted) break;
      yield* this.pushObject(record) ?? [];
      if (run.stats.records % 1024 === 0) yield* run.shareTime();
    }
    if (!this.pipeline || !run.isReadAgain(this.pipeline)) this.kept = undefined;
  }

  *end(): Task {
    while (!this.isOver) yield* this.moveOn();
  }

  noteSightings(): void {
    for (const runner of [this.objects, this.texts])
      if (runner)
        this.run.warnings.observer.note(
          undefined,
          sightingsOf(runner.rows.cursor as RecordCursor, this.fields),
        );
  }

  /** Runs on the rows whose async functions have answered. */
  *giveReady(): Task {
    if (this.pipeline) yield* this.run.deliver(this.run.execution.giveAwaited('ready', this.pipeline.sink));
  }

  private *pushAfterRefresh(record: unknown): Task {
    yield* this.run.refreshTables(this.planned as Pipeline);
    yield* this.push(record) ?? [];
  }

  private pushObject(record: unknown): Task | undefined {
    this.objects ??= this.runnerFor(
      new OneObject(
        new ObjectCursor(this.fields, this.run.program.settings, this.run.options.tuning.backend),
      ),
    );
    const { objects, run } = this;
    const rows = objects.rows as OneObject;
    if (!objects.objectOfRecord) {
      rows.offer(record);
      return this.handle(objects, this.fill(objects));
    }
    let object: unknown = NO_ROW;
    const outer = collectWarningsIn(run.warnings.raised);
    try {
      rows.cursor.moveTo(record);
      object = objects.objectOfRecord();
    } catch (error) {
      objects.refuse(error);
    } finally {
      collectWarningsIn(outer);
    }
    const { batch } = objects;
    if (batch.faults.length === 0 && !run.warnings.hasNews) return this.give(object);
    batch.records = 1;
    batch.rows = object === NO_ROW ? 0 : 1;
    if (object !== NO_ROW) (batch.output as ObjectRows).add(object);
    return this.handle(objects, true);
  }

  private open(pipeline: Pipeline | undefined): void {
    const { run } = this;
    this.planned = pipeline;
    this.pipeline = pipeline && run.execution.route(pipeline);
    this.objects = undefined;
    this.texts = undefined;
    run.source = undefined;
    if (!pipeline) return;
    run.stats.records = 0;
    this.fields = run.warnings.observer.fieldsFor(pipeline.source as Scan);
  }

  private runnerFor(rows: Rows): Runner {
    return this.run.execution.runnerFor(this.pipeline as Pipeline, rows, this.facts);
  }

  private fill(runner: Runner): boolean {
    const outer = collectWarningsIn(this.run.warnings.raised);
    try {
      return runner.fill();
    } finally {
      collectWarningsIn(outer);
    }
  }

  /** Most records give no row, or one object for the result. Those take no task, which would cost more than they do. */
  private handle(runner: Runner, isStarved: boolean): Task | undefined {
    const { run } = this;
    const { batch } = runner;
    const { output, rows } = batch;
    const isPlain = isStarved && batch.faults.length === 0 && !run.warnings.hasNews;
    if (!isPlain || (rows > 0 && !(rows === 1 && output instanceof ObjectRows)))
      return run.deliver(run.execution.pump(runner, run.stats, isStarved));
    const object = rows === 0 ? NO_ROW : (output as ObjectRows).items[0];
    batch.clear();
    return this.give(object);
  }

  private give(object: unknown): Task | undefined {
    const { stats, outlet } = this.run;
    stats.records++;
    if (object === NO_ROW) return undefined;
    stats.rows++;
    return outlet.push(object) ? undefined : waitingFor(outlet.wanted());
  }
}

function* waitingFor(promise: Promise<void>): Task {
  yield promise;
}
