import { Page } from '../../batch/page.js';
import { inputNamed } from '../../formats/index.js';
import type { WantedField } from '../../formats/reader.js';
import type { Pipeline } from '../../physical/plan.js';
import type { Scan } from '../../tree/plan.js';
import { adopt } from '../attempt.js';
import type { Files } from '../host.js';
import type { Pulse } from '../long-runs/pulse.js';
import { type Run, tableOf } from '../run.js';
import { moveOn, startOf } from './bookmark.js';
import { chunksOf, rangesOf } from './cut.js';
import { fieldTestsOf } from './field-tests.js';
import type { OpenedSource, SourceInfo, Split } from './split.js';
import { partsOf, type SplitAttempt, SplitReader } from './split-reader.js';
import { Tail } from './tail.js';

/** One pipeline's pass over a table's sources. It takes their splits in order, whichever thread has read them. */
export class Pass {
  /** As far as its rows can go for now. */
  readonly pipeline: Pipeline;
  readonly fields: readonly WantedField[];
  readonly reader: SplitReader;
  /** Whether the next split surely starts a record, so that any reader can take it. */
  isClean = true;
  /** How many bytes of the current source lie behind. */
  position = 0;
  readonly counts: { records: number };
  /** Present where something is to be done by the wall clock. */
  pulse: Pulse | undefined = undefined;

  /** The line that the next split starts on. */
  private line = 1;
  /** Whether this thread's reader stands where the next split starts. */
  private isInPlace = false;
  /** How many of the next records an earlier run has read. */
  private alreadyRead = 0;
  private readonly handles = new Set<number>();
  private readonly kinds = new Map<string, number>();
  private readonly accepted = new Page();
  private readonly tail = new Tail();

  constructor(
    readonly run: Run,
    readonly planned: Pipeline,
    readonly sources: readonly OpenedSource[],
    private readonly onSourceRead: (bytes: number) => void,
  ) {
    const { execution, options, program } = run;
    this.pipeline = execution.route(planned);
    this.fields = run.warnings.observer.fieldsFor(planned.source as Scan);
    this.counts = tableOf(planned) === undefined ? run.stats : { records: 0 };
    this.reader = new SplitReader({
      fields: this.fields,
      settings: program.settings,
      scanner: options.tuning.scanner,
      slices: run.result.passing !== 'objects' && program.catalog.functions.size === 0,
      files: options.host.files,
      runnerFor: (rows, facts) => execution.runnerFor(this.pipeline, rows, facts),
    });
  }

  get isWanted(): boolean {
    const { run } = this;
    return (
      run.execution.wants(this.pipeline.sink) && !(run.interrupted && tableOf(this.planned) === undefined)
    );
  }

  /** The plain way: each split on this thread, as it comes. */
  async readInOrder(): Promise<void> {
    const splits = this.splits(() => Infinity);
    const served =
      this.pulse?.through(splits) ?? (this.run.program.callsAsync ? this.givingAwaited(splits) : splits);
    for await (const split of served) {
      // After an interruption the last line may be cut short, and is no record.
      if (!this.isWanted) return;
      await this.read(split);
      if (!this.isWanted) return;
      if (split.kind === 'bytes' && !split.isLast) await this.run.perform(this.run.idle());
    }
  }

  /** `size` gives how many bytes a file's next split should have. */
  async *splits(size: () => number): AsyncGenerator<Split, void> {
    const { host } = this.run.options;
    const use = this.run.isReadAgain(this.planned) ? 'again' : 'last';
    for (const opened of this.sources) {
      if (opened.layout === 'empty' || opened.bookmark?.isDone) continue;
      try {
        const source = this.open(opened, opened.layout);
        if (inputNamed(source.layout.format).access === 'file')
          yield* this.partsOf({ ...source, copy: await opened.source.copy?.() });
        else if (source.file) yield* rangesOf(source, host.files as Files, size);
        else yield* chunksOf(source, opened.source.read(use));
      } catch (error) {
        throw host.readError(error, opened.source.name);
      }
    }
  }

  /** Reads the next split on this thread, a batch at a time. */
  async read(split: Split): Promise<void> {
    const { run, reader } = this;
    this.begin(split);
    run.lineShift = 0;
    for (const position of this.blocksOf(split)) {
      this.position = position;
      if (this.alreadyRead > 0) this.alreadyRead = reader.skip(this.alreadyRead);
      if (this.alreadyRead === 0) await run.perform(this.runBlock(split.source));
      if (this.pulse?.isDue) await run.perform(this.pulse.beat());
      if (!this.isWanted) return;
    }
    this.line = reader.nextLine;
    this.isClean = reader.endedCleanly(split);
    this.noteSightings();
    this.finish(split);
  }

  /** Reads a later split on this thread. Only while the pass is clean, since the reader loses its place. */
  attempt(split: Split, buffer: ArrayBufferLike): Promise<SplitAttempt | undefined> {
    this.isInPlace = false;
    return this.reader.attempt(split, buffer).catch(() => undefined);
  }

  /** Takes what came of the next split, if the guess at its start was right. */
  async accept(split: Split, attempt: SplitAttempt): Promise<void> {
    const { run, accepted } = this;
    const { raised, observer } = run.warnings;
    this.begin(split);
    if (this.alreadyRead > 0) return this.read(split);
    const batch = adopt(attempt, raised, accepted);
    if (attempt.records > 0) observer.note(tableOf(this.planned), attempt.sightings);
    this.counts.records += attempt.records;
    run.lineShift = split.kind === 'part' ? 0 : this.line - 1;
    await run.perform(run.deliver(run.execution.accept(this.pipeline.sink, batch)));
    await run.perform(this.readyForBeat());
    this.line += attempt.lines;
    this.isInPlace = false;
    if (split.kind !== 'part') this.position = split.end;
    const canRestart = split.kind !== 'part' && !split.isLast;
    moveOn(
      split.source.bookmark,
      attempt.records,
      canRestart ? { offset: split.end, line: this.line } : undefined,
    );
    this.finish(split);
    if (this.pulse?.isDue) await run.perform(this.pulse.beat());
  }

  noteSightings(): void {
    if (this.counts.records > 0)
      this.run.warnings.observer.note(tableOf(this.planned), this.reader.sightings);
  }

  close(): void {
    for (const handle of this.handles) this.run.options.host.files?.close(handle);
    this.handles.clear();
  }

  private *blocksOf(split: Split): Iterable<number> {
    try {
      if (split.isFirst || split.kind === 'part' || !this.isInPlace) this.reader.moveTo(split, this.line);
      this.isInPlace = true;
      yield* this.reader.blocks(split);
    } catch (error) {
      throw this.run.options.host.readError(error, split.source.name);
    }
  }

  /** While the next split has not come, gives each row whose async function answers. */
  private async *givingAwaited(splits: AsyncGenerator<Split, void>): AsyncGenerator<Split, void> {
    const { run, pipeline } = this;
    try {
      for (let coming = splits.next(); this.isWanted; ) {
        const step = await Promise.race([run.execution.awaited ?? coming, coming]);
        if (step?.done) return;
        if (step) {
          yield step.value;
          coming = splits.next();
        } else {
          await run.perform(run.deliver(run.execution.giveAwaited('ready', pipeline.sink)));
          await run.perform(run.idle());
        }
      }
    } finally {
      // Not awaited: a source that waits for its next chunk answers only when that comes.
      splits.return().catch(() => undefined);
    }
  }

  /** A beat may save the state, and a row that waits for an async function is in none. */
  private readyForBeat(): ReturnType<Run['deliver']> {
    const { run } = this;
    return run.deliver(this.pulse ? run.execution.giveAwaited('all', this.pipeline.sink) : []);
  }

  private *runBlock({ bookmark }: SourceInfo): ReturnType<Run['deliver']> {
    const { run, counts, reader } = this;
    if (run.tablesAreStale) yield* run.refreshTables(this.planned);
    const before = counts.records;
    yield* run.deliver(run.execution.pump(reader.runner, counts));
    yield* this.readyForBeat();
    if (bookmark) moveOn(bookmark, counts.records - before, reader.restartPoint);
    yield* run.shareTime();
  }

  private open({ source, options, bookmark }: OpenedSource, layout: SourceInfo['layout']): SourceInfo {
    const { seekable, name, partition } = source;
    const file = seekable && {
      handle: (this.run.options.host.files as Files).open(seekable.path),
      size: seekable.size,
    };
    if (file) this.handles.add(file.handle);
    // A reader of parts belongs to its file.
    const key =
      inputNamed(layout.format).access === 'file'
        ? String(this.kinds.size)
        : JSON.stringify([layout, partition?.map(({ name, type }) => [name, type])]);
    if (!this.kinds.has(key)) this.kinds.set(key, this.kinds.size);
    return { name, layout, options, partition, bookmark, file, kind: this.kinds.get(key) as number };
  }

  private partsOf(source: SourceInfo): Split[] {
    const parts = partsOf(source, this.reader.context, fieldTestsOf(this.planned, this.run.program.settings));
    if (parts.length === 0) this.release(source);
    return parts.map((part, index) => ({
      kind: 'part',
      source,
      part,
      isFirst: index === 0,
      isLast: index === parts.length - 1,
    }));
  }

  private begin({ source, isFirst }: Split): void {
    this.run.source = source.name;
    if (!isFirst) return;
    this.line = startOf(source)?.line ?? 1;
    this.alreadyRead = source.bookmark?.passed ?? 0;
  }

  private finish(split: Split): void {
    const { source, isLast } = split;
    const { warnings, options } = this.run;
    for (const note of this.tail.follow(split, options.host.files))
      if (!warnings.raised.has(note.code)) warnings.raised.set(note.code, note);
    if (!isLast) return;
    if (source.bookmark) source.bookmark.isDone = true;
    this.isClean = true;
    this.position = 0;
    this.release(source);
  }

  private release({ file }: SourceInfo): void {
    if (!file) return;
    this.handles.delete(file.handle);
    this.run.options.host.files?.close(file.handle);
    this.onSourceRead(file.size);
  }
}
