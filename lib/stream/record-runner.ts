import { isRowError, queryError, rowError, withDetails } from '../errors/error.js';
import { ObjectCursor } from '../formats/objects/cursor.js';
import type { ByteReader } from '../formats/reader.js';
import { MemoryBudget } from '../operators/memory.js';
import type { Emit } from '../operators/operator.js';
import { type ReadStep, type Step, stepsFor } from '../operators/pipeline.js';
import { type Feed, wantedFields } from '../operators/scan.js';
import type { Plan } from '../tree/plan.js';
import type { Value } from '../values/value.js';
import { give, readerFor } from './dialect.js';
import type { LookupTable } from './lookup.js';
import type { RunOptions } from './options.js';
import { NEVER_FULL, pump } from './records.js';
import type { Sink } from './sink.js';
import type { Statement } from './statement.js';

const CLAUSES: Partial<Record<Plan['kind'], string>> = {
  aggregate: 'An aggregate',
  window: 'A window function',
  sort: 'ORDER BY',
  distinct: 'DISTINCT',
  limit: 'LIMIT',
  union: 'UNION',
};

/** Runs a query that holds no state on one record at a time, synchronously. */
export class RecordRunner {
  private readonly step: ReadStep;
  private objects: { cursor: ObjectCursor; handle(): void } | undefined;
  private texts: { reader: ByteReader; handle(): void } | undefined;

  /** `use` says, for the refusal of a query with state, what the runner is for. */
  constructor(
    private readonly statement: Statement,
    private readonly options: RunOptions,
    private readonly output: { readonly write: Emit; readonly copiesFrom: Sink['copiesFrom'] },
    use: string,
    private readonly fact: Feed['fact'] = (): (() => Value) => () => '',
  ) {
    const { plan, settings, statefulNode, passes } = statement.programFor();
    if (statefulNode || passes !== 1) {
      const what = statefulNode
        ? (CLAUSES[statefulNode.kind] ?? 'A subquery over the input')
        : 'A query that reads no input';
      throw queryError(
        'STATEFUL_QUERY',
        `${what} depends on more than the one record, so it cannot be used ${use}.`,
      );
    }
    const onFault = (error: Error): never => {
      throw error;
    };
    const steps = stepsFor(
      plan,
      { settings, memory: new MemoryBudget(options.maxMemory), backend: options.engine.backend, onFault },
      output.write,
    );
    this.step = steps.pop() as ReadStep;
    for (const step of steps) this.prepare(step);
  }

  /** Takes an object, or the JSON of one as text or bytes. A bad record throws its row error. */
  push(record: unknown): void {
    try {
      if (typeof record === 'string') this.pushText(Buffer.from(record));
      else if (record instanceof Uint8Array) this.pushText(record);
      else this.pushObject(record);
    } catch (error) {
      throw isRowError(error) ? withDetails(error, { record }) : error;
    }
  }

  private pushObject(record: unknown): void {
    if (!this.objects) {
      const cursor = new ObjectCursor(
        wantedFields(this.step.scan),
        this.statement.parts.settings,
        this.options.engine.backend,
      );
      this.objects = {
        cursor,
        handle: this.step.attach({ cursor, fact: this.fact, copies: this.output.copiesFrom === 'objects' }),
      };
    }
    this.objects.cursor.moveTo(record);
    this.objects.handle();
  }

  private pushText(bytes: Uint8Array): void {
    if (!this.texts) {
      const reader = readerFor(
        { kind: 'json' },
        wantedFields(this.step.scan),
        this.statement.parts.settings,
        this.options,
      );
      this.texts = {
        reader,
        handle: this.step.attach({
          cursor: reader,
          fact: this.fact,
          copies: this.output.copiesFrom === 'json',
        }),
      };
    }
    const { reader, handle } = this.texts;
    // Past offset 0 a reader expects bare objects, and refuses an array.
    reader.restart(1, 1);
    give(reader, bytes);
    reader.end();
    if (!reader.next()) throw rowError('MALFORMED_JSON', 'The record is empty.');
    handle();
    if (reader.next()) throw rowError('MALFORMED_JSON', 'The text holds more than one record.');
  }

  /** Loads the held side of a join. */
  private prepare(step: Step): void {
    if (step.kind === 'flush') {
      for (const row of step.rows()) {
        if (row instanceof Error) throw row;
        step.emit(row);
      }
      return;
    }
    const records = (this.statement.parts.tables.get(step.scan.table as string) as LookupTable).records(
      wantedFields(step.scan),
    );
    const handle = step.attach({ cursor: records.cursor, fact: this.fact, copies: false });
    const stop = pump(records, handle, step.demand, NEVER_FULL, { records: 0 });
    if (typeof stop !== 'string') throw stop;
  }
}
