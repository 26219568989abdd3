import { runError, SqlxError, withDetails } from '../errors/error.js';
import type { ByteSource } from '../exec/source.js';
import type { OutputFormat } from '../formats/index.js';
import { ioError } from '../hosts/node/io-error.js';
import type { ReadStep } from '../operators/pipeline.js';
import { BytePass } from './byte-pass.js';
import { type Dialect, dialectOf, headersOf } from './dialect.js';
import { notesOf } from './lookup.js';
import type { RunOptions } from './options.js';
import type { Program } from './program.js';
import { Run } from './run.js';
import { allNames, headerSchema, namedBySchema } from './schema.js';
import { ByteSink, ObjectSink, type Outlet, type Sink } from './sink.js';
import type { Statement } from './statement.js';
import { Pool, type WorkerRecipe } from './threads/pool.js';
import { SplitPass } from './threads/split-pass.js';

export function sinkFor(
  { shape, settings }: Program,
  format: OutputFormat | 'objects',
  options: RunOptions,
  outlet: Outlet,
): Sink {
  if (format === 'objects')
    return new ObjectSink(
      shape,
      { settings, bigint: options.bigint, backend: options.engine.backend },
      outlet,
    );
  return new ByteSink(format, { shape, settings, width: options.width, color: options.color }, outlet);
}

/** Runs a statement over files and pipes: it finds their formats, binds the query to them, and reads them. */
export class ByteJob {
  /** Present once the query is bound. */
  run: Run | undefined;
  private dialects: Dialect[] = [];
  private pool: Pool | undefined;
  private finishedBytes = 0;
  private currentBytes = (): number => 0;

  constructor(
    private readonly statement: Statement,
    private readonly sources: readonly ByteSource[],
    private readonly options: RunOptions,
    /** Without it the job stays on this thread. */
    private readonly workers?: WorkerRecipe,
  ) {}

  /** How much of the sources has been read, over all passes. */
  get bytesRead(): number {
    return this.finishedBytes + this.currentBytes();
  }

  /** Reads as much of each source as shows its columns, and binds the query to them. */
  async bind(): Promise<Program> {
    const { statement, options } = this;
    const { declared } = statement.parts;
    for (const source of this.sources.slice(this.dialects.length)) {
      this.dialects.push(namedBySchema(await dialectOf(source, options), declared, options.csv));
    }
    const headers = headersOf(this.dialects);
    if (headers.length === 0) return statement.programFor();
    const json = this.sources[this.dialects.findIndex(({ kind }) => kind === 'json')];
    if (json)
      throw runError('MIXED_INPUT_FORMATS', 'This is JSON, but other inputs are CSV.', {
        source: json.name,
        hint: 'To combine them, give one with --table.',
      });
    try {
      return statement.programFor(headerSchema(allNames(headers), declared, options.csv));
    } catch (error) {
      throw options.input || this.sources[0].name ? error : withFormatHint(error);
    }
  }

  async execute(outlet: Outlet): Promise<void> {
    try {
      // A query that reads no input does not wait for any.
      const program = this.statement.readsInput ? await this.bind() : this.statement.programFor();
      const { output } = this.options;
      const run = new Run(
        this.statement,
        program,
        this.options,
        sinkFor(program, output === 'same' ? this.inputFormat() : output, this.options, outlet),
      );
      this.run = run;
      const notes = this.dialects.flatMap((dialect, index) => notesOf(dialect, this.sources[index].name));
      await run.execute((step, last) => this.readSources(run, step, last), notes);
    } finally {
      this.pool?.close();
      for (const source of this.sources) source.close();
    }
  }

  /** How the source of this name is written, once the query is bound. */
  dialectNamed(name: string | undefined): Dialect | undefined {
    return this.dialects[this.sources.findIndex((source) => source.name === name)];
  }

  /** Stops reading. The job then ends as if the input had, with the rows that it has. */
  interrupt(): void {
    if (this.run) this.run.interrupted = true;
    for (const source of this.sources) if (source.live) source.close();
  }

  private inputFormat(): OutputFormat {
    const csv = this.dialects.find((dialect) => dialect.kind === 'csv');
    return csv ? (csv.layout.delimiter === '\t' ? 'tsv' : 'csv') : 'ndjson';
  }

  private async readSources(run: Run, step: ReadStep, last: boolean): Promise<void> {
    for (const [index, source] of this.sources.entries()) {
      if (step.demand.met || run.interrupted) return;
      const dialect = this.dialects[index];
      if (dialect.kind === 'empty') continue;
      const pass = this.splitPass(run, step, source, dialect) ?? new BytePass(run, step, source, dialect);
      this.currentBytes = () =>
        source.seekable ? Math.min(pass.position, source.seekable.size) : source.bytesRead;
      try {
        await pass.read(last ? 'last' : 'again');
      } catch (error) {
        throw error instanceof SqlxError ? error : ioError(error, 'read', source.name);
      }
      this.finishedBytes = this.bytesRead;
      this.currentBytes = () => 0;
    }
  }

  private splitPass(
    run: Run,
    step: ReadStep,
    { seekable }: ByteSource,
    dialect: Dialect,
  ): SplitPass | undefined {
    const { threads, engine } = this.options;
    const { sink, program } = run;
    const splits = (seekable?.size ?? 0) / engine.splitSize;
    if (
      !this.workers ||
      !seekable ||
      threads < 2 ||
      splits < engine.splitsForThreads ||
      !(sink instanceof ByteSink)
    )
      return undefined;
    if (program.parallel !== 'groups' && (program.parallel !== 'rows' || !sink.writer.independentRows))
      return undefined;
    this.pool ??= new Pool(
      Math.min(threads - 1, Math.ceil(splits / engine.splitsForThreads)),
      this.workers,
      program.catalog.input,
    );
    return new SplitPass(run, step, sink, this.pool, seekable, dialect);
  }
}

/** A JSON log that opens with a line of plain text looks like CSV. */
function withFormatHint(error: unknown): unknown {
  if (
    !(error instanceof SqlxError) ||
    error.code !== 'UNRESOLVED_COLUMN' ||
    error.hint?.startsWith('Did you mean')
  )
    return error;
  const hint = `${error.hint ?? ''} The input was read as CSV; if it is JSON, pass -i ndjson.`.trim();
  return withDetails(new SqlxError(error.kind, error.code, error.reason, { hint }), error.details);
}
