import { Batch } from '../../batch/batch.js';
import { Page } from '../../batch/page.js';
import { isRowError } from '../../errors/error.js';
import { checkTime } from '../../errors/time-limit.js';
import { type Backend, compileFunction } from '../../evaluate/compile.js';
import type { Cursor } from '../../formats/reader.js';
import type { Pipeline, Stage, Step } from '../../physical/plan.js';
import { exprsOfSink } from '../../physical/tail.js';
import type { Cutoff } from '../../state/cutoff.js';
import type { KeyIndex } from '../../state/key-table.js';
import type { Expr } from '../../tree/expression.js';
import { type Column, columnsIn } from '../../tree/expression.js';
import type { Item } from '../../tree/plan.js';
import { isChecked } from '../../tree/plan.js';
import type { Settings, Value } from '../../values/value.js';
import { type Action, Bindings } from './bindings.js';
import { Emitter, type ObjectOf, type ResultTarget } from './emitter.js';
import { Generating, type Loop } from './generating.js';
import { Probing } from './probing.js';
import type { RowTimer, TimeBudget } from './timing.js';

export interface RunnerContext {
  readonly settings: Settings;
  readonly backend: Backend;
  readonly result: ResultTarget;
  /** Whether the first bad record ends the run, so that there is no use in reading on. */
  readonly failsFast: boolean;
  /** Present under `maxTime`. */
  readonly budget?: TimeBudget | undefined;
  tableOf(stage: Stage): KeyIndex;
  cutoffOf(stage: Stage): Cutoff | undefined;
}

/** A pipeline's source: a cursor, and the way to move it. */
export interface Rows {
  readonly cursor: Cursor;
  /** Moves to the next row, if there is one for now. For a bad one it moves, then throws a row error. */
  next(): boolean;
}

/** Reads something that is known about the current record, such as its file's name. */
export type Facts = (name: string) => () => Value;

/** A batch is full at this many bytes, or objects. */
const [BATCH_BYTES, BATCH_OBJECTS] = [128 * 1024, 512];
const BATCH_RECORDS = 16_384;
/** A record counts whole or not at all, unless its rows fill this many batches. */
const BATCHES_A_RECORD = 128;

export const NO_ROW = Symbol('no row');

interface Level {
  readonly loop: Loop;
  readonly passes: Action;
}

/** One pipeline, compiled for one cursor. Its steps are fused: a record goes through them all before the next is read. */
export class Runner {
  readonly batch: Batch;
  /**
   * Present where a record gives one object of the result, or `NO_ROW`. It runs the cursor's current record
   * with no batch, which would cost more than a simple query does. Its errors are for `refuse`.
   */
  readonly objectOfRecord: (() => unknown) | undefined;
  private readonly registers: Value[];
  private readonly passes: Action;
  private readonly levels: Level[] = [];
  private readonly emitter: Emitter;
  /** How many records after the current one may be written with it. It is 0 where any step must see them. */
  private readonly more: number;
  private readonly fullAt: number;
  private readonly rollsBack: boolean;
  private readonly timer: RowTimer | undefined;

  /** The innermost loop that is open, where the last batch ended within a record. */
  private depth = -1;
  /** The batch's length and rows before the current record. */
  private lengthBefore = 0;
  private rowsBefore = 0;

  constructor(
    readonly pipeline: Pipeline,
    readonly rows: Rows,
    private readonly context: RunnerContext,
    facts: Facts = () => () => '',
  ) {
    const { settings, backend, result } = context;
    const { sink } = pipeline;
    const { steps, exprOf } = withoutLastCompute(pipeline);
    const bindings = new Bindings(backend, settings);
    const sources = { records: rows.cursor.scanned, bindings, settings };
    this.registers = bindings.registers;
    this.timer = context.budget?.timerFor(pipeline.source.kind === 'scan' ? 'records' : 'rows');

    const loops: Loop[] = [];
    const stretches: Stretch[] = [bindSource(pipeline, rows.cursor, facts, bindings)];
    for (const step of steps) {
      const stretch = stretches[loops.length];
      if (step.kind === 'filter') stretch.push({ test: bindings.test(step.condition) });
      else if (step.kind === 'compute') stretch.push({ action: bindings.compute(step.items) });
      else {
        loops.push(
          step.kind === 'probe'
            ? new Probing(step, context.tableOf(step.table), sources)
            : new Generating(step, bindings),
        );
        stretches.push([]);
      }
    }
    this.passes = fused(stretches[0], backend);
    this.levels = loops.map((loop, index) => ({ loop, passes: fused(stretches[index + 1], backend) }));

    this.more =
      loops.length === 0 && stretches[0].every(({ test, action }) => !test && !action) ? BATCH_RECORDS : 0;
    this.emitter =
      sink.kind === 'result'
        ? Emitter.toResult(result, sink.columns.map(exprOf), sources)
        : Emitter.toStage(sink, exprOf, sources, {
            cursor: rows.cursor,
            cutoff: context.cutoffOf(sink),
            keepsObjects: result.passing === 'objects',
          });
    this.batch = new Batch(this.emitter.output);
    this.fullAt = this.batch.output instanceof Page ? BATCH_BYTES : BATCH_OBJECTS;
    // A result's writer takes back a row that fails, and keeps what else it has written, such as a header.
    this.rollsBack = sink.kind !== 'result' || loops.length > 0;
    const objectOf =
      sink.kind === 'result' && loops.length === 0 && !this.timer ? result.objectOf : undefined;
    this.objectOfRecord =
      objectOf && oneObject(this.registers, this.passes, this.emitter.gather, objectOf, backend);
  }

  /** Adds to the batch until it has grown by a batch's worth, and then gives false, or until the rows run out for now. */
  fill(): boolean {
    const { batch } = this;
    const fullAt = batch.output.length + this.fullAt;
    const lastRecord = batch.records + BATCH_RECORDS;
    for (;;) {
      try {
        return this.timer ? this.runTimed(fullAt, lastRecord) : this.run(fullAt, lastRecord);
      } catch (error) {
        this.refuse(error);
        if (this.context.failsFast) return false;
      } finally {
        this.emitter.flush();
      }
    }
  }

  /** Empties the batch, and drops the rest of a record that it ended in. */
  reset(): void {
    this.batch.clear();
    this.depth = -1;
  }

  /** Apart from `fill`, where the closure would cost every call an allocation. */
  private runTimed(fullAt: number, lastRecord: number): boolean {
    return this.timer?.during(() => this.run(fullAt, lastRecord)) ?? false;
  }

  private run(fullAt: number, lastRecord: number): boolean {
    const { batch, rows, registers, levels, emitter } = this;
    const { output } = batch;
    while (output.length < fullAt && batch.records < lastRecord) {
      if (this.rollsBack) this.lengthBefore = emitter.length;
      this.rowsBefore = batch.rows;
      if (this.depth < 0) {
        batch.records++;
        if (!rows.next()) {
          batch.records--;
          return true;
        }
        this.timer?.nextRow();
        if (!this.passes(registers)) continue;
        if (levels.length === 0) {
          const count = emitter.emit(this.more);
          batch.rows += count;
          batch.records += count - 1;
          continue;
        }
        levels[0].loop.open();
        this.depth = 0;
      }
      this.fanOut(output.length + BATCHES_A_RECORD * this.fullAt);
    }
    return false;
  }

  private fanOut(fullAt: number): void {
    const { batch, levels, registers, emitter } = this;
    const { output } = batch;
    let { depth } = this;
    while (depth >= 0 && output.length < fullAt) {
      const { loop, passes } = levels[depth];
      checkTime();
      if (!loop.next()) depth--;
      else if (!passes(registers)) continue;
      else if (depth + 1 < levels.length) levels[++depth].loop.open();
      else batch.rows += emitter.emit(0);
    }
    this.depth = depth;
  }

  /** Takes back the current record's rows, and notes its fault. */
  refuse(error: unknown): void {
    if (!isRowError(error)) throw error;
    const { code, reason, details } = error;
    const { batch } = this;
    const { cursor } = this.rows;
    this.depth = -1;
    this.emitter.flush();
    if (this.rollsBack) batch.output.length = this.lengthBefore;
    batch.rows = this.rowsBefore;
    const { hint, field, cause, line = cursor.line, record = cursor.raw() } = details;
    const located = { hint, field, cause, line, record, source: undefined };
    batch.faults.push({ code, reason, details: located, position: batch.output.length, rows: batch.rows });
  }
}

/** A last step that computes what the sink takes is left to the emitter, where a value may stay bytes. */
function withoutLastCompute({ steps, sink }: Pipeline): {
  steps: readonly Step[];
  exprOf(taken: Expr): Expr;
} {
  const last = steps.at(-1);
  const taken = exprsOfSink(sink);
  const uses = new Map<number, number>();
  for (const { id } of taken.flatMap(columnsIn)) uses.set(id, (uses.get(id) ?? 0) + 1);
  // An entry's writer computes a column once, however often it takes it.
  const isComputedOnce = ({ column }: Item): boolean =>
    sink.kind === 'result' ? uses.get(column.id) === 1 : uses.has(column.id);
  if (
    last?.kind !== 'compute' ||
    !last.items.every(isComputedOnce) ||
    taken.some(({ kind }) => kind !== 'column')
  )
    return { steps, exprOf: (expr) => expr };
  const exprs = new Map(last.items.map(({ column, expr }) => [column.id, expr]));
  return { steps: steps.slice(0, -1), exprOf: (column) => exprs.get((column as Column).id) ?? column };
}

/** The steps between two loops. */
type Stretch = { readonly test?: Action; readonly action?: Action | undefined }[];

function bindSource({ source }: Pipeline, cursor: Cursor, facts: Facts, bindings: Bindings): Stretch {
  if (source.kind === 'held') {
    for (const [index, column] of source.columns.entries())
      if (column) bindings.bindField(column, cursor, index);
    return [];
  }
  const fields = source.reads.filter((read) => 'path' in read).map(({ column }) => column);
  for (const [index, column] of fields.entries()) bindings.bindField(column, cursor, index);
  for (const read of source.reads) if ('fact' in read) bindings.bindGetter(read.column, facts(read.fact));
  const declared = source.reads.filter(isChecked).map(({ column }) => ({ column, expr: column }));
  return declared.length > 0 ? [{ action: bindings.assign(declared) }] : [];
}

/** One function that does the steps in order, and says whether the row has passed all the tests. */
function fused(stretch: Stretch, backend: Backend): Action {
  const steps = stretch.filter(({ test, action }) => test ?? action);
  const terms = steps.map(({ test }, index) =>
    test ? `c${index}(registers) === true` : `(c${index}(registers), true)`,
  );
  const generated =
    backend === 'generated' &&
    compileFunction<Action>(
      `(registers) => ${terms.join(' && ') || 'true'}`,
      steps.map(({ test, action }) => test ?? action),
    );
  return (
    generated ||
    ((registers) =>
      steps.every(({ test, action }) => (test ? test(registers) === true : action?.(registers))))
  );
}

function oneObject(
  registers: readonly Value[],
  passes: Action,
  gather: Emitter['gather'],
  objectOf: ObjectOf,
  backend: Backend,
): () => unknown {
  const generated =
    backend === 'generated' &&
    compileFunction<() => unknown>('() => (c1(c0) ? c3(c2(c0)) : c4)', [
      registers,
      passes,
      gather,
      objectOf,
      NO_ROW,
    ]);
  return generated || (() => (passes(registers) ? objectOf(gather(registers)) : NO_ROW));
}
