import type { Table } from '../analyzer/context.js';
import { SqlxError, withHint } from '../errors/error.js';
import { option } from '../errors/option-names.js';
import type { SourceLayout } from '../formats/format.js';
import { isParallel } from '../physical/explain.js';
import type { Pipeline } from '../physical/plan.js';
import { VARIANT } from '../types/types.js';
import { FileTables, notesOfSources, openSources, schemaOfSources } from './file-tables.js';
import type { StartThread } from './host.js';
import type { EndlessInput, Keeper } from './long-runs/parts.js';
import { Pulse } from './long-runs/pulse.js';
import type { RunOptions } from './options.js';
import type { Program } from './program.js';
import { READ_AS_CSV } from './reading/layout.js';
import { Pass } from './reading/pass.js';
import type { ByteSource } from './reading/source.js';
import type { OpenedSource } from './reading/split.js';
import { fieldsSeenIn } from './reading/survey.js';
import type { Outlet } from './result.js';
import { Run, tableOf } from './run.js';
import type { Statement } from './statement.js';
import { Pool } from './threads/pool.js';
import { Scheduler } from './threads/scheduler.js';
import { sortOnThreads } from './threads/slices.js';

export interface JobParts {
  readonly tables?: FileTables | undefined;
  /** Without it the job stays on this thread. */
  readonly startThread?: StartThread | undefined;
  /** Takes the place of the sources. */
  readonly endless?: EndlessInput | undefined;
  readonly keeper?: Keeper | undefined;
}

/** Runs a statement over files and pipes: it finds their formats, binds the query to them, and reads them. */
export class Job {
  /** Present once the query is bound. */
  run: Run | undefined = undefined;
  private input: readonly OpenedSource[] = [];
  private readonly tables: FileTables;
  private pool: Pool | undefined = undefined;
  private pass: Pass | undefined = undefined;
  private fileBytes = 0;

  constructor(
    private readonly statement: Statement,
    private readonly sources: readonly ByteSource[],
    private readonly options: RunOptions,
    private readonly parts: JobParts = {},
  ) {
    this.tables = parts.tables ?? new FileTables(options.host);
  }

  /** How much of the input has been read, over all passes. */
  get bytesRead(): number {
    const piped = this.sources.reduce((sum, source) => sum + (source.seekable ? 0 : source.bytesRead), 0);
    const isInFile = this.pass?.sources === this.input && this.sources.every((source) => source.seekable);
    return piped + this.fileBytes + (isInFile ? (this.pass?.position ?? 0) : 0);
  }

  /** Reads as much of each source as shows its columns, and binds the query to them. */
  async bind(): Promise<Program> {
    const { statement, options } = this;
    const { declared } = statement.parts;
    this.input = await (this.parts.endless?.open() ??
      openSources(this.sources, { ...options.reading, declared }, options.host));
    try {
      const input = { ...schemaOfSources(this.input, declared), size: this.sizeToPlanBy() };
      const compiled = (table: Table): Promise<Program> =>
        this.tables.compiling(statement, () => statement.programFor(table));
      const program = await compiled(input);
      const lacks = await this.outerNamesIn(program);
      return lacks.length > 0 ? await compiled({ ...input, lacks }) : program;
    } catch (error) {
      const [layout] = this.layouts(this.input);
      const lookalike = layout?.notes.find(({ code }) => code === READ_AS_CSV)?.message;
      const wasGuessed = !options.reading.input && !this.sources[0]?.name && layout?.columns;
      throw lookalike || wasGuessed ? withFormatHint(error, lookalike) : error;
    }
  }

  async execute(outlet: Outlet): Promise<void> {
    const { statement, tables, options } = this;
    try {
      // A query that reads no input does not wait for any.
      const readsInput = await tables.compiling(statement, () => statement.readsInput);
      const program = readsInput ? await this.bind() : statement.programFor();
      const run = new Run(
        program,
        options,
        options.output === 'same' ? this.usualOutput(program, outlet) : options.output,
        outlet,
      );
      this.run = run;
      this.input = this.parts.keeper?.begin(run, this.input) ?? this.input;
      await this.drive(run);
    } finally {
      this.pool?.close();
      this.parts.endless?.close();
      this.run?.close();
      tables.close();
      for (const source of this.sources) source.close();
    }
  }

  /** How the source of this name is written, once the query is bound. */
  layoutNamed(name: string | undefined): SourceLayout | undefined {
    const isNamed = ({ source }: OpenedSource): boolean => source.name === name;
    const opened = this.input.find(isNamed) ?? [...this.tables.sources.values()].flat().find(isNamed);
    return this.parts.endless?.layoutNamed(name) ?? (opened?.layout === 'empty' ? undefined : opened?.layout);
  }

  /** Stops reading. The job then ends as if the input had, with the rows that it has. */
  interrupt(): void {
    if (this.run) this.run.interrupted = true;
    for (const source of this.sources) if (source.live) source.close();
  }

  /**
   * In a subquery over the input, a name that an outer query has too is the outer one's if no record has it.
   * Such a query waits for the end of the input anyway, unless it is a long run.
   */
  private async outerNamesIn({ analysis, settings }: Program): Promise<string[]> {
    const { options, parts } = this;
    const doubts = analysis.watches.filter(({ table, hides }) => table === undefined && hides !== undefined);
    const names = [...new Set(doubts.map(({ path }) => path[0]))];
    if (names.length === 0 || parts.endless || parts.keeper || options.every !== undefined) return [];
    const fields = names.map((name) => ({ path: [name], type: VARIANT }));
    const seen = await fieldsSeenIn(
      this.input,
      { fields, settings, host: options.host },
      ({ size }) => size === names.length,
    );
    return names.filter((name) => !seen.has(name));
  }

  /** Only a join with a table goes by the input's size. With none, the query that was checked need not be compiled again. */
  private sizeToPlanBy(): number | undefined {
    const isKnown = this.sources.every(({ live, size }) => !live && size !== undefined);
    if (!isKnown || this.sources.length === 0 || this.statement.parts.tables.size === 0) return undefined;
    // A checkpoint must fit the plan though the files grow, and a result so far needs the input to stream.
    if (this.parts.keeper || this.options.every !== undefined) return undefined;
    return this.sources.reduce((sum, { size = 0 }) => sum + size, 0);
  }

  private async drive(run: Run): Promise<void> {
    run.execution.onThreads = (pipeline) => this.pool && sortOnThreads(run, this.pool, pipeline);
    await run.perform(
      run.begin(notesOfSources([...this.input, ...[...this.tables.sources.values()].flat()])),
    );
    try {
      for (let scan = await run.perform(run.advance()); scan; scan = await run.perform(run.advance())) {
        if (tableOf(scan) !== undefined) await this.read(run, scan);
        else if (!(await this.readInput(run, scan))) return await run.perform(run.end());
      }
    } catch (error) {
      // Every row before an error is delivered first.
      await run.perform(run.idle());
      throw error;
    }
  }

  /** Says whether the run is to go on to the rows that wait for the end. */
  private async readInput(run: Run, pipeline: Pipeline): Promise<boolean> {
    const { keeper, endless } = this.parts;
    run.stats.records = 0;
    const pulse = Pulse.of(run, keeper ? [keeper.resume(run)] : [], (copy, scan) => this.readFor(copy, scan));
    await (endless ? endless.read(run, pipeline, pulse) : this.read(run, pipeline, pulse));
    if (!keeper) return true;
    await run.perform(keeper.save(run));
    return !run.interrupted || keeper.givesPartialResult(run);
  }

  private async read(run: Run, pipeline: Pipeline, pulse?: Pulse): Promise<void> {
    const table = tableOf(pipeline);
    const sources = table === undefined ? this.input : (this.tables.sources.get(table) ?? []);
    const pass = new Pass(run, pipeline, sources, (bytes) => {
      if (table === undefined) this.fileBytes += bytes;
    });
    const isLive = sources.some(({ source }) => source.live);
    const stopWatching = isLive
      ? run.warnings.watch(
          () => pass.counts.records > 0,
          () => pass.noteSightings(),
        )
      : undefined;
    const pool = isParallel(pass.pipeline) ? this.poolFor(run) : undefined;
    this.pass = pass;
    pass.pulse = pulse;
    try {
      if (pass.isWanted) await (pool ? new Scheduler(pass, pool).run() : pass.readInOrder());
      pass.noteSightings();
    } finally {
      stopWatching?.();
      pass.close();
    }
  }

  /** Reads a table for a result so far, while the threads are busy with the input. */
  private async readFor(copy: Run, pipeline: Pipeline): Promise<void> {
    const pass = new Pass(
      copy,
      pipeline,
      this.tables.sources.get(tableOf(pipeline) as string) ?? [],
      () => undefined,
    );
    try {
      await pass.readInOrder();
    } finally {
      pass.close();
    }
  }

  private poolFor({ program, format, writesInOrder, options }: Run): Pool | undefined {
    const { startThread } = this.parts;
    const { threads, writing, tuning } = options;
    if (!startThread || threads < 2 || typeof format !== 'string' || format === 'objects') return undefined;
    this.pool ??= new Pool(startThread, {
      input: program.catalog.input,
      format,
      writesInOrder,
      writing,
      tuning,
    });
    return this.pool;
  }

  private layouts(sources: readonly OpenedSource[]): SourceLayout[] {
    return sources.flatMap(({ layout }) => (layout === 'empty' ? [] : [layout]));
  }

  private usualOutput(program: Program, { screen }: Outlet): string {
    if (screen && this.options.every && program.waits) return 'table';
    const [layout] = this.layouts(this.input);
    return (program.givesStar && layout?.outputOfStar) || layout?.output || 'ndjson';
  }
}

/** A JSON log that opens with a line of plain text looks like CSV. */
function withFormatHint(error: unknown, lookalike: string | undefined): unknown {
  if (!(error instanceof SqlxError) || error.code !== 'UNRESOLVED_COLUMN') return error;
  if (lookalike) return withHint(error, lookalike);
  if (error.hint?.startsWith('Did you mean')) return error;
  const asJson = `The input was read as CSV; if it is JSON, pass ${option('input', 'ndjson')}.`;
  return withHint(error, `${error.hint ?? ''} ${asJson}`.trim());
}
