import { setTimeout } from 'node:timers/promises';
import { excerpt } from '../../../errors/display.js';
import type { Warning } from '../../../errors/warnings.js';
import { schemaOfSources } from '../../../exec/file-tables.js';
import type { EndlessInput } from '../../../exec/long-runs/parts.js';
import type { Pulse } from '../../../exec/long-runs/pulse.js';
import { notesOf } from '../../../exec/reading/layout.js';
import { Pass } from '../../../exec/reading/pass.js';
import type { OpenedSource, SourceInfo } from '../../../exec/reading/split.js';
import type { Run } from '../../../exec/run.js';
import type { SourceLayout } from '../../../formats/format.js';
import type { InputOptions } from '../../../formats/options.js';
import type { Pipeline } from '../../../physical/plan.js';
import type { Place } from '../checkpoint/places.js';
import { ioError } from '../io-error.js';
import type { Log } from './log.js';
import { type Following, Logs } from './logs.js';

/** Polling works on every file system, which `fs.watch` does not. */
const [POLL_MS, BUSY_POLL_MS] = [100, 10];
const LISTING_MS = 500;
/** A program writes on to its renamed log until it is told to reopen. Once it has, the old one is soon done with. */
const [LINGER_MS, REOPENED_LINGER_MS] = [300_000, 5000];
/** A reader has buffers, so only this many are kept for logs that could do without. */
const MOST_READERS = 16;

interface Reading {
  readonly run: Run;
  readonly pipeline: Pipeline;
  readonly pulse: Pulse | undefined;
}

/** Reads files as they grow. Each has a reader of its own, since any may pause in the middle of a record. */
export class Follower implements EndlessInput {
  private readonly logs: Logs;
  /** The one that was used last comes last. */
  private readonly passes = new Map<Log, Pass>();
  private readonly warnings: Warning[] = [];
  private bound: OpenedSource[] = [];
  private readonly checked = new WeakSet<Log>();
  private listedAt = performance.now();
  private isClosed = false;

  constructor(
    following: Omit<Following, 'onWarning'>,
    private readonly options: InputOptions,
    private readonly saved?: { readonly places: readonly Place[]; readonly savedAt: number },
  ) {
    this.logs = new Logs({ ...following, onWarning: (warning) => this.warnings.push(warning) });
  }

  get places(): Place[] {
    return this.logs.all.map(({ place }) => place);
  }

  async open(): Promise<OpenedSource[]> {
    const { logs, saved } = this;
    if (saved) await logs.resume(saved.places, saved.savedAt).catch(rethrow);
    else reading(() => logs.begin());
    while (!this.isClosed) {
      const inspected = this.logs.all.filter((log) => this.inspect(log));
      for (const log of inspected) this.checked.add(log);
      this.bound = inspected.map(({ source }) => openedAs(source as SourceInfo));
      if (this.bound.length > 0) break;
      await setTimeout(POLL_MS);
      this.survey();
    }
    return this.bound;
  }

  async read(run: Run, pipeline: Pipeline, pulse: Pulse | undefined): Promise<void> {
    // Each pass notes what it has seen as it goes.
    const stopWatching = run.warnings.watch(
      () => run.stats.records > 0,
      () => undefined,
    );
    try {
      await this.poll({ run, pipeline, pulse });
    } finally {
      stopWatching();
    }
  }

  layoutNamed(name: string | undefined): SourceLayout | undefined {
    return [...this.passes.keys()].findLast(({ source }) => source?.name === name)?.source?.layout;
  }

  close(): void {
    this.isClosed = true;
    for (const log of this.logs.all) log.close();
  }

  private async poll(context: Reading): Promise<void> {
    const { run, pipeline, pulse } = context;
    const isWanted = (): boolean => !run.interrupted && run.execution.wants(pipeline.sink);
    while (isWanted()) {
      // The names are looked at first: all that an old file got before it lost its name is then read before the new.
      const named = this.survey();
      const { records } = run.stats;
      run.warnings.tell(this.warnings.splice(0));
      for (const log of [...this.logs.all]) {
        await this.catchUp(log, context, isWanted);
        if (!isWanted()) return;
        if (named.has(log)) log.activeAt = performance.now();
        else if (this.logs.all.includes(log) && this.isDoneWith(log)) await this.end(log, context);
      }
      await run.perform(run.idle());
      const pause = setTimeout(run.stats.records === records ? POLL_MS : BUSY_POLL_MS);
      await (pulse?.during(pause) ?? pause);
    }
  }

  private survey(): Set<Log> {
    return reading(() => {
      if (performance.now() - this.listedAt >= LISTING_MS) {
        this.logs.list();
        this.listedAt = performance.now();
      }
      return this.logs.findNew();
    });
  }

  private inspect(log: Log, ended = false): SourceInfo | undefined {
    return reading(() => log.inspect(this.options, ended), log.path);
  }

  private async catchUp(log: Log, context: Reading, isWanted: () => boolean): Promise<void> {
    if (!this.inspect(log)) return;
    for (const growth = log.growth(); isWanted(); ) {
      const { done, value } = reading(() => growth.next(), log.path);
      if (!done) await this.feed(log, value, context);
      else if (value) return;
      else if (await this.logs.moveToCopy(log).catch(rethrow)) return this.catchUp(log, context, isWanted);
      else return this.end(log, context);
    }
  }

  private isDoneWith(log: Log): boolean {
    const quietMs = performance.now() - log.activeAt;
    if (quietMs < REOPENED_LINGER_MS) return false;
    const later = this.logs.all.slice(this.logs.all.indexOf(log) + 1);
    return quietMs >= LINGER_MS || later.some(({ path, source }) => path === log.path && source);
  }

  /** Its last line needs no line end now. */
  private async end(log: Log, context: Reading): Promise<void> {
    const wasUnread = !log.source;
    if (wasUnread && this.inspect(log, true)) await this.catchUp(log, context, () => true);
    context.run.warnings.tell(this.warnings.splice(0));
    if (log.source) await this.feed(log, new Uint8Array(0), context);
    this.passes.delete(log);
    this.logs.remove(log);
  }

  private async feed(log: Log, bytes: Uint8Array, { run, pipeline, pulse }: Reading): Promise<void> {
    const { passes } = this;
    if (!this.checked.has(log)) this.check(log, run);
    const known = passes.get(log);
    const pass = known ?? new Pass(run, pipeline, [], () => undefined);
    passes.delete(log);
    if (passes.size >= MOST_READERS) passes.delete([...passes.keys()].find((other) => other.isClean) as Log);
    passes.set(log, pass);
    await pass.read(log.splitOf(bytes, !known));
    if (bytes.length > 0 && pulse?.isDue) await run.perform(pulse.beat());
  }

  /** A later file must be one that the query, as it was bound, can read. */
  private check(log: Log, run: Run): void {
    const { source, path } = log;
    const { fields } = schemaOfSources(
      [...this.bound, openedAs(source as SourceInfo)],
      this.options.declared,
    );
    const added = fields.slice(run.program.catalog.input.fields.length).map(({ name }) => name);
    const message = `${path}: The query was bound before this file came, and does not see its new columns: ${excerpt(added.join(', '))}.`;
    run.warnings.tell([
      ...notesOf((source as SourceInfo).layout, path),
      ...(added.length > 0 ? [{ code: 'NEW_COLUMNS', message }] : []),
    ]);
    this.checked.add(log);
  }
}

/** For binding the query. The bytes are read through the log. */
function openedAs({ name, layout, options, partition }: SourceInfo): OpenedSource {
  const source = { name, partition, size: undefined, live: true, bytesRead: 0, async *read() {}, close() {} };
  return { source, layout, options };
}

function reading<Result>(action: () => Result, path?: string): Result {
  try {
    return action();
  } catch (error) {
    return rethrow(error, path);
  }
}

function rethrow(error: unknown, path?: string): never {
  throw ioError(error, 'read', (error as NodeJS.ErrnoException).path ?? path);
}
