import { availableParallelism } from 'node:os';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { prepare, type Recipe, resolveRunOptions } from '../api/prepare.js';
import { counted } from '../errors/display.js';
import type { ByteSource } from '../exec/source.js';
import { ByteJob } from '../stream/byte-job.js';
import type { RunOptions } from '../stream/options.js';
import type { Statement } from '../stream/statement.js';
import { nothingIsPiped, openSources, standsAlone, textSource } from './input.js';
import { escapeLines, tell, warn } from './messages.js';
import { isClosedPipe, standardOutput, tableStyle } from './output.js';
import { refuseOverwrites } from './overwrite.js';
import { progressOf } from './progress.js';
import { Rejects } from './rejects.js';
import type { Request } from './request.js';
import { statsOf } from './stats.js';
import { STATUS } from './usage.js';

/** How long `--explain` waits for a pipe to show whether it has a CSV header. */
const HEADER_WAIT_MS = 1000;

interface Prepared {
  readonly statement: Statement;
  readonly options: RunOptions;
  readonly recipe: Recipe;
}

/** Finds every fault that it can before any input is waited for. */
function prepareRequest({ sql, flags, options }: Request): Prepared {
  const recipe = { sql, options, extras: { cellParams: flags.param, now: Date.now() } };
  const statement = prepare(sql, options, recipe.extras);
  const run: RunOptions = {
    ...resolveRunOptions(options),
    ...tableStyle(),
    output: flags.output ?? 'same',
    threads: flags.threads ?? availableParallelism(),
    onWarning: warn,
  };
  statement.check();
  return { statement, options: run, recipe };
}

/** The plans, bound to the input's header if there is an input. */
export async function explainQuery(request: Request): Promise<string> {
  const { statement, options } = prepareRequest(request);
  const { files } = request;
  const sources = files.length === 0 && nothingIsPiped() ? [] : openSources(files, options.encoding);
  const job = new ByteJob(statement, sources, options);
  // A program that starts sqlx may leave it a pipe that it never writes to.
  const silence = files.length === 0 ? [setTimeout(HEADER_WAIT_MS).then(() => statement.programFor())] : [];
  return escapeLines((await Promise.race([job.bind(), ...silence])).explain());
}

/** Runs the query, and gives the exit status. */
export async function runQuery(request: Request): Promise<number> {
  const { flags } = request;
  const started = performance.now();
  refuseOverwrites(request);
  const { statement, options, recipe } = prepareRequest(request);
  const alone = request.files.length === 0 && nothingIsPiped() && standsAlone(statement);
  const sources = alone ? [textSource('{}')] : openSources(request.files, options.encoding);
  const rejects = flags.rejects === undefined ? undefined : new Rejects(flags.rejects);
  const job: ByteJob = new ByteJob(
    statement,
    sources,
    {
      ...options,
      input: alone ? 'ndjson' : options.input,
      onError: rejects ? (error) => rejects.keep(error, job.dialectNamed(error.source)) : options.onError,
    },
    { script: new URL('../bin/sqlx.js', import.meta.url), data: recipe },
  );
  try {
    return await execute(job, sources);
  } finally {
    await rejects?.close();
    if (flags.stats && job.run) tell(statsOf(job, performance.now() - started));
  }
}

async function execute(job: ByteJob, sources: readonly ByteSource[]): Promise<number> {
  const output = standardOutput();
  const progress = progressOf(job, sources);
  let interrupted = false;
  const beforeAnyInput = new Promise<void>((resolve) => {
    // With the listener gone, a second Ctrl-C ends the process at once.
    process.once('SIGINT', () => {
      interrupted = true;
      progress?.stop();
      if (job.run) job.interrupt();
      else resolve();
    });
  });
  try {
    await Promise.race([job.execute(progress?.guarding(output) ?? output), output.failure, beforeAnyInput]);
  } catch (error) {
    // Ctrl-C also ends the other commands of a pipeline.
    if (!interrupted || !isClosedPipe(error)) throw error;
  } finally {
    progress?.stop();
  }
  // Ctrl-C ends the pipe's writer too, and the end of the input can be noticed a moment before the signal.
  await setImmediate();
  if (!interrupted) return STATUS.success;
  if (job.run?.program.waits)
    tell(`Interrupted. This result is partial: it covers ${counted(job.run.tally.records, 'record')}.`);
  return STATUS.interrupted;
}
