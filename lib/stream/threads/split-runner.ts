import { readSync } from 'node:fs';
import type { ErrorDetails } from '../../errors/error.js';
import { type OutputFormat, writerNamed } from '../../formats/index.js';
import { OutputBuffer } from '../../formats/output-buffer.js';
import type { ByteReader, WantedField } from '../../formats/reader.js';
import type { PartialGroups } from '../../operators/aggregate/index.js';
import { MemoryBudget } from '../../operators/memory.js';
import type { Emit } from '../../operators/operator.js';
import { type ReadStep, stepsFor } from '../../operators/pipeline.js';
import { BLOCK_SIZE, readBlock } from '../byte-pass.js';
import { type Dialect, type ReadOptions, readerFor } from '../dialect.js';
import { type Sightings, sightingsOf } from '../observer.js';
import type { Program } from '../program.js';
import { NEVER_FULL, pump, type Records, recordsOf } from '../records.js';

/** What a thread needs to read splits of one file. It is plain data. */
export interface FileTask {
  readonly descriptor: number;
  readonly name: string;
  readonly dialect: Dialect;
  readonly fields: readonly WantedField[];
  readonly format: OutputFormat;
  readonly options: ReadOptions;
  readonly maxMemory: number;
  /** Whether the first bad record ends the run, so that there is no use in reading on. */
  readonly failFast: boolean;
}

export interface SplitFault {
  /** How much of the split's output comes before it. */
  readonly outputLength: number;
  readonly code: string;
  readonly reason: string;
  /** Its `line` counts from 0 at the split's start. */
  readonly details: ErrorDetails;
}

/** All that came of the records that start in one split. */
export interface SplitResult {
  readonly start: number;
  /** Where the next split's first record starts, or Infinity at the end of the file. */
  readonly end: number;
  /** Whether another reader can take over at `end`. */
  readonly resumable: boolean;
  readonly lines: number;
  readonly records: number;
  readonly rows: number;
  readonly output: Uint8Array;
  readonly faults: readonly SplitFault[];
  readonly groups: PartialGroups | undefined;
  readonly sightings: Sightings;
}

const LINE_FEED = 10;
/** Past a split's end only the rest of one record is needed. */
const TAIL_SIZE = 4096;

/** Runs a program on one split at a time. The main thread and each worker have one. */
export class SplitRunner {
  private readonly output = new OutputBuffer();
  private readonly step: ReadStep;
  private readonly reader: ByteReader;
  private readonly records: Records;
  private readonly handle: () => void;
  private rows = 0;
  /** How far into the file the reader has been given bytes. */
  private position = 0;
  /** Where the last split ended, if the reader can go straight on from there. */
  private end = -1;

  /** `shared` is a step to use in place of one of its own. */
  constructor(
    { plan, shape, settings }: Program,
    private readonly task: FileTask,
    shared?: ReadStep,
  ) {
    const writer = writerNamed(task.format)({ shape, settings, output: this.output });
    const context = {
      settings,
      memory: new MemoryBudget(task.maxMemory),
      backend: task.options.engine.backend,
      onFault: () => undefined,
    };
    const write: Emit = (row) => {
      writer.write(row);
      this.rows++;
    };
    this.step = shared ?? (stepsFor(plan, context, write)[0] as ReadStep);
    this.reader = readerFor(task.dialect, task.fields, settings, task.options);
    this.records = recordsOf(this.reader, task.name);
    const copies = writer.copiesFrom === task.dialect.kind;
    this.handle = this.step.attach({ cursor: this.reader, fact: () => () => task.name, copies });
  }

  /** Runs a split on the guess that its first line starts a record. Undefined where no line starts in it. */
  guess(from: number, stop: number): SplitResult | undefined {
    const window = Buffer.allocUnsafe(TAIL_SIZE);
    for (let position = from - 1, length = 1; position < stop - 1 && length > 0; position += length) {
      length = readSync(
        this.task.descriptor,
        window,
        0,
        Math.min(window.length, stop - 1 - position),
        position,
      );
      const lineEnd = window.subarray(0, length).indexOf(LINE_FEED);
      if (lineEnd < 0) continue;
      this.end = -1;
      return this.run(position + lineEnd + 1, stop);
    }
    return undefined;
  }

  /** Runs the records from `start` up to the first that starts at or past `stop`. */
  run(start: number, stop: number): SplitResult {
    const { reader } = this;
    if (start !== this.end) {
      reader.restart(start, 1);
      this.position = start;
    }
    reader.stopAt = stop;
    this.rows = 0;
    const firstLine = reader.nextLine;
    const tally = { records: 0 };
    const faults: SplitFault[] = [];
    let length = 1;
    while (faults.length === 0 || !this.task.failFast) {
      const stopped = pump(this.records, this.handle, this.step.demand, NEVER_FULL, tally);
      if (typeof stopped !== 'string') {
        const { code, reason, details, line = firstLine } = stopped;
        faults.push({
          outputLength: this.output.length,
          code,
          reason,
          details: { ...details, line: line - firstLine },
        });
      } else if (length === 0 || reader.offset >= stop) {
        break;
      } else {
        const size = Math.min(BLOCK_SIZE, Math.abs(stop - this.position) + TAIL_SIZE);
        length = readBlock(reader, this.task.descriptor, this.position, size);
        this.position += length;
      }
    }
    const failed = faults.length > 0 && this.task.failFast;
    this.end = failed || reader.offset < stop ? Infinity : reader.offset;
    return {
      start,
      end: this.end,
      resumable: this.end === Infinity || reader.resumable,
      lines: reader.nextLine - firstLine,
      records: tally.records,
      rows: this.rows,
      output: this.output.take(),
      faults,
      groups: this.step.groups?.take(),
      sightings: sightingsOf(reader, this.task.fields),
    };
  }
}
