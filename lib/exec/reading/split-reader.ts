import type { FieldTest, PartReader, StreamLayout } from '../../formats/format.js';
import { inputNamed } from '../../formats/index.js';
import { addPartition } from '../../formats/partition.js';
import type { ByteReader, RecordCursor, WantedField } from '../../formats/reader.js';
import { copyInto } from '../../platform/bytes.js';
import { LINE_FEED } from '../../values/json/characters.js';
import type { Settings } from '../../values/value.js';
import { type Attempt, attempt, MOST_OUTPUT } from '../attempt.js';
import type { Files } from '../host.js';
import { type Sightings, sightingsOf } from '../observer.js';
import type { Facts, Rows, Runner } from '../pipeline/runner.js';
import { skipRecords } from '../tables.js';
import type { Bookmark } from './bookmark.js';
import { randomAccess, shrunk } from './layout.js';
import { BLOCK_SIZE, type SourceInfo, type Split } from './split.js';

export interface ReadingContext {
  readonly fields: readonly WantedField[];
  readonly settings: Settings;
  readonly scanner: boolean;
  readonly slices?: boolean;
  readonly files: Files | undefined;
  runnerFor(rows: Rows, facts: Facts): Runner;
}

/** The attempt at a split. Its lines count from 1. */
export interface SplitAttempt extends Attempt {
  readonly lines: number;
  readonly sightings: Sightings;
}

/** A row group cannot be made smaller, as other splits can. */
const MOST_OUTPUT_OF_PART = 64 * 1024 * 1024;

/** Runs one pipeline on one split after another. The main thread and each worker have one. */
export class SplitReader {
  runner!: Runner;
  private cursor!: RecordCursor & Pick<Rows, 'next'>;
  private source: SourceInfo | undefined = undefined;

  constructor(readonly context: ReadingContext) {}

  get sightings(): Sightings {
    return this.source ? sightingsOf(this.cursor, this.context.fields) : { seen: [], sample: [] };
  }

  /** The line that follows what has been read. */
  get nextLine(): number {
    return (this.cursor as ByteReader).nextLine ?? 1;
  }

  /** Whether another reader could take over after the split that has just been read. */
  endedCleanly(split: Split): boolean {
    if (split.kind === 'part' || split.isLast) return true;
    const { offset, resumable } = this.cursor as ByteReader;
    return offset === split.end && resumable && (split.source.layout as StreamLayout).splittable;
  }

  /** Where it stands between batches, if a new reader could start there. */
  get restartPoint(): Bookmark['start'] {
    const { offset, nextLine, resumable } = this.cursor as ByteReader;
    return resumable && (this.source?.layout as StreamLayout | undefined)?.splittable
      ? { offset, line: nextLine }
      : undefined;
  }

  /** Passes over records, good or bad, and gives how many of `count` are still to come. */
  skip(count: number): number {
    let left = count;
    skipRecords(() => {
      if (left === 0) return false;
      // A bad record throws, and so counts.
      left--;
      if (this.cursor.next()) return true;
      left++;
      return false;
    });
    return left;
  }

  /** Gets ready for a split that starts a record, on the given line. */
  moveTo(split: Split, line: number): void {
    this.open(split.source);
    if (split.kind === 'part') (this.cursor as PartReader).load(split.part);
    else (this.cursor as ByteReader).restart(split.offset, line);
  }

  /** Gives the reader one block after another, and yields the offset that it has reached whenever there are records to run. */
  *blocks(split: Split): Iterable<number> {
    const reader = this.cursor as ByteReader;
    if (split.kind === 'part') return yield 0;
    const end = split.kind === 'range' && split.isLast ? Infinity : split.end;
    let { offset } = split;
    while (offset < end) {
      const room = reader.reserve(Math.min(BLOCK_SIZE, end - offset));
      const filled = this.fill(room, split, offset);
      if (filled === 0 && offset < split.end) throw shrunk();
      if (filled === 0) break;
      // Half a record would be left to the plain reader, so it is read again with the next block.
      const length = (offset + filled < split.end && room.lastIndexOf(LINE_FEED, filled - 1) + 1) || filled;
      reader.commit(length);
      offset += length;
      yield offset;
    }
    if (!split.isLast) return;
    reader.end();
    yield offset;
  }

  /** Runs a split on the guess that it starts a record, into `buffer`. Undefined says that it must be read in its turn. */
  async attempt(split: Split, buffer: ArrayBufferLike): Promise<SplitAttempt | undefined> {
    this.moveTo(split, 1);
    const made = attempt(
      this.runner,
      this.blocks(split),
      buffer,
      split.kind === 'part' ? MOST_OUTPUT_OF_PART : MOST_OUTPUT,
    );
    if (!made || !this.endedCleanly(split)) return undefined;
    return { ...made, lines: this.nextLine - 1, sightings: this.sightings };
  }

  private fill(room: Buffer, split: Split & { offset: number }, offset: number): number {
    if (split.kind !== 'bytes')
      return (this.context.files as Files).read(split.source.file?.handle as number, room, offset);
    copyInto(room, 0, split.bytes.subarray(offset - split.offset, offset - split.offset + room.length));
    return room.length;
  }

  private open(source: SourceInfo): void {
    const isSameKind = this.source?.kind === source.kind;
    this.source = source;
    if (isSameKind) return;
    const cursor = readerOf(source, this.context, () => this.source as SourceInfo);
    this.cursor = cursor;
    this.runner = this.context.runnerFor(
      { cursor, next: cursor.next.bind(cursor) },
      () => () => this.source?.name ?? '',
    );
  }
}

type ReaderContext = Omit<ReadingContext, 'runnerFor'>;

/** `current` gives the source that the reader is at, if it goes on to others of this kind. */
export function readerOf(
  source: SourceInfo,
  { fields, settings, scanner, slices, files }: ReaderContext,
  current = () => source,
): ByteReader | PartReader {
  const { layout, file } = source;
  const [input, options] = [inputNamed(layout.format), { ...source.options, settings, scanner, slices }];
  const reader =
    input.access === 'stream'
      ? input.reader(layout as StreamLayout, fields, options)
      : input.reader(
          layout,
          {
            ...(source.copy ?? randomAccess(files as Files, file?.handle as number, file?.size as number)),
            name: source.name,
          },
          fields,
          options,
        );
  addPartition(reader, fields, () => current().partition ?? [], options);
  return reader;
}

export function partsOf(source: SourceInfo, context: ReaderContext, tests: readonly FieldTest[]): number[] {
  return (readerOf(source, context) as PartReader).parts(tests);
}
