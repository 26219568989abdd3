import { setImmediate, setTimeout } from 'node:timers/promises';
import { prepare, type Recipe, resolveRunOptions } from '../api/prepare.js';
import { counted, quoted } from '../errors/display.js';
import { FileTables } from '../exec/file-tables.js';
import type { StartThread } from '../exec/host.js';
import { Job } from '../exec/job.js';
import type { RunOptions } from '../exec/options.js';
import type { ByteSource } from '../exec/reading/source.js';
import type { Statement } from '../exec/statement.js';
import { inputOptionsOf } from '../formats/index.js';
import { NODE_HOST } from '../hosts/node/host.js';
import { sourcesAt } from '../hosts/node/source.js';
import { threadStarter, usableCores } from '../hosts/node/threads.js';
import { parseSchema } from '../parser/index.js';
import { Checkpoints } from './checkpoints.js';
import { nothingIsPiped, openSources, standsAlone, textSource } from './input.js';
import { checkLongRunFlags, followerOf, follows, outputTo, withoutOwnFiles } from './long-runs.js';
import { escapeLines, tell, warn } from './messages.js';
import { OutFile } from './out-file.js';
import { isClosedPipe, standardOutput, tableStyle } from './output.js';
import { refuseOverwrites } from './overwrite.js';
import { progressOf } from './progress.js';
import { Rejects, rejectsIn } from './rejects.js';
import type { Request } from './request.js';
import { statsOf } from './stats.js';
import { STATUS } from './usage.js';

/** How long `--explain` waits for a pipe to show whether it has a CSV header. */
const HEADER_WAIT_MS = 1000;

interface Prepared {
  readonly statement: Statement;
  readonly options: RunOptions;
  readonly tables: FileTables;
  readonly startThread: StartThread;
}

/** Finds every fault that it can before any input is waited for. */
async function prepareRequest({
  sql,
  query,
  flags,
  tables: files,
  options: given,
}: Request): Promise<Prepared> {
  const { tables: _, ...options } = given;
  const tables = new FileTables(NODE_HOST);
  const recipe: Recipe = {
    sql,
    options,
    extras: { cellParams: flags.param, now: Date.now(), fileTables: tables.facts },
  };
  const resolved = resolveRunOptions(options);
  const run: RunOptions = {
    ...resolved,
    writing: { ...resolved.writing, ...tableStyle(flags) },
    output: options.output ?? 'same',
    maxSpill: flags['max-spill'] ?? Infinity,
    threads: flags.threads ?? usableCores(),
    onWarning: warn,
  };
  for (const { name, path, options: own } of files) {
    const { reading, encoding } = resolveRunOptions(own);
    const declared = own.schema === undefined ? undefined : parseSchema(own.schema);
    await tables.add(name, sourcesAt(path, encoding), { ...reading, declared });
  }
  const statement = prepare(sql, options, recipe.extras, query);
  await tables.compiling(statement, () => statement.check());
  return {
    statement,
    options: run,
    tables,
    startThread: threadStarter(new URL('../bin/sqlx.js', import.meta.url), recipe),
  };
}

/** The plans, bound to the input's header if there is an input. */
export async function explainQuery(request: Request): Promise<string> {
  const { statement, options, tables } = await prepareRequest(request);
  const { files } = request;
  const sources = files.length === 0 && nothingIsPiped() ? [] : openSources(files, options.encoding);
  const job = new Job(statement, sources, options, { tables });
  // A program that starts sqlx may leave it a pipe that it never writes to.
  const silence = files.length === 0 ? [setTimeout(HEADER_WAIT_MS).then(() => statement.programFor())] : [];
  return escapeLines((await Promise.race([job.bind(), ...silence])).explain());
}

/** Runs the query, and gives the exit status. */
export async function runQuery(request: Request): Promise<number> {
  const { flags } = request;
  const started = performance.now();
  refuseOverwrites(request);
  checkLongRunFlags(request);
  const { statement, options, tables, startThread } = await prepareRequest(request);
  const alone = request.files.length === 0 && nothingIsPiped() && standsAlone(statement);
  const checkpoints =
    flags.checkpoint === undefined ? undefined : await Checkpoints.open(flags.checkpoint, request);
  const { declared } = statement.parts;
  const endless = follows(request)
    ? followerOf(request, { ...options.reading, declared }, checkpoints)
    : undefined;
  const given = endless ? [] : alone ? [textSource('{}')] : openSources(request.files, options.encoding);
  const sources = checkpoints ? withoutOwnFiles(given, request) : given;
  const file = flags.out === undefined || checkpoints ? undefined : new OutFile(flags.out);
  const rejects = rejectsFor(flags.rejects, checkpoints);
  const job: Job = new Job(
    statement,
    sources,
    {
      ...options,
      reading: alone ? inputOptionsOf({ input: 'ndjson' }) : options.reading,
      onError: rejects ? (error) => rejects.keep(error, job.layoutNamed(error.source)) : options.onError,
    },
    { tables, startThread, endless, keeper: checkpoints },
  );
  try {
    const status = await execute(job, sources, file, checkpoints);
    // A failure to keep the rejects fails the run, so they come first.
    await rejects?.close();
    if (status === STATUS.success) await file?.commit();
    return status;
  } finally {
    await rejects?.close();
    if (flags.stats && job.run) tell(statsOf(job, performance.now() - started));
  }
}

function rejectsFor(
  path: string | undefined,
  checkpoints: Checkpoints | undefined,
): Pick<Rejects, 'keep' | 'close'> | undefined {
  if (checkpoints?.rejects) return rejectsIn(checkpoints.rejects);
  return path === undefined ? undefined : new Rejects(path);
}

async function execute(
  job: Job,
  sources: readonly ByteSource[],
  file: OutFile | undefined,
  checkpoints: Checkpoints | undefined,
): Promise<number> {
  const output = file ?? (checkpoints?.out ? outputTo(checkpoints.out) : standardOutput());
  const progress = progressOf(job, sources);
  let interrupted: number | undefined;
  const abandoned = new Promise<void>((resolve) => {
    const interrupt = (status: number): void => {
      interrupted = status;
      progress?.stop();
      if (job.run && !file) job.interrupt();
      else resolve();
    };
    // With the listener gone, a second Ctrl-C ends the process at once.
    process.once('SIGINT', () => interrupt(STATUS.interrupted));
    if (checkpoints) process.on('SIGTERM', () => interrupt(STATUS.terminated));
  });
  try {
    await Promise.race([job.execute(progress?.guarding(output) ?? output), output.failure, abandoned]);
  } catch (error) {
    // Ctrl-C also ends the other commands of a pipeline.
    if (!interrupted || !isClosedPipe(error)) throw error;
  } finally {
    progress?.stop();
  }
  // Ctrl-C ends the pipe's writer too, and the end of the input can be noticed a moment before the signal.
  await setImmediate();
  if (!interrupted) return STATUS.success;
  if (file) tell(`Interrupted. ${quoted(file.path)} is left as it was.`);
  else if (job.run && checkpoints && !checkpoints.givesPartialResult(job.run))
    tell('Interrupted. The same command goes on from here.');
  else if (job.run?.program.waits)
    tell(`Interrupted. This result is partial: it covers ${counted(job.run.stats.records, 'record')}.`);
  return interrupted;
}
