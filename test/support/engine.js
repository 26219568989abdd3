// Runs a query in this process as the command does, with any fast path switched off.

import { Readable } from 'node:stream';
import { prepare, resolveRunOptions } from '../../dist/lib/api/prepare.js';
import { FileTables } from '../../dist/lib/exec/file-tables.js';
import { Job } from '../../dist/lib/exec/job.js';
import { PipeSource } from '../../dist/lib/exec/reading/pipe-source.js';
import { tableOptions } from '../../dist/lib/formats/options.js';
import { NODE_HOST } from '../../dist/lib/hosts/node/host.js';
import { sourcesAt } from '../../dist/lib/hosts/node/source.js';
import { threadStarter } from '../../dist/lib/hosts/node/threads.js';
import { SqlxError } from '../../dist/lib/index.js';
import { typeName } from '../../dist/lib/types/traits.js';

const WORKER = new URL('./worker.js', import.meta.url);
const NOW = Date.UTC(2026, 0, 1);

/** The options for a query of constants, which gives one row for each record. */
export const ONE_RECORD = { input: 'ndjson', chunks: ['{}\n'], onError: 'fail', tuning: { scanner: false } };

/**
 * The input is `files`, or else `chunks` on a pipe. Bad records are collected unless `onError` says otherwise.
 * Any other option is the library's. An exception that is no SqlxError is a fault of sqlx, and is thrown.
 */
export async function execute(
  sql,
  {
    chunks = [],
    files,
    tuning,
    threads = 1,
    onError,
    tableFiles = {},
    keeper,
    wrapThreads = (start) => start,
    ...options
  } = {},
) {
  const tables = new FileTables(NODE_HOST);
  const extras = { tuning, now: NOW, fileTables: tables.facts };
  const written = [];
  const outlet = { push: (bytes) => written.push(Buffer.from(bytes)) > 0 };
  const [rejects, warnings] = [[], []];
  const listeners = {
    onError: onError ?? ((error) => rejects.push(described(error))),
    onWarning: (warning) => warnings.push(warning),
  };
  const sources = files?.flatMap((path) => sourcesAt(path, options.encoding)) ?? [pipeOf(chunks)];
  let job;
  let failure;
  try {
    const runOptions = {
      ...resolveRunOptions({ output: 'ndjson', ...options, ...listeners }, extras),
      threads,
    };
    for (const [name, path] of Object.entries(tableFiles))
      await tables.add(name, sourcesAt(path), tableOptions(runOptions.reading));
    const startThread = wrapThreads(threadStarter(WORKER, { sql, options, extras }));
    job = new Job(prepare(sql, options, extras), sources, runOptions, { tables, startThread, keeper });
    await job.execute(outlet);
  } catch (error) {
    if (!(error instanceof SqlxError))
      throw new Error(`A raw exception came of: ${sql.slice(0, 500)}`, { cause: error });
    failure = described(error);
  }
  const outcome = { output: Buffer.concat(written).toString(), rejects, warnings, failure };
  return {
    outcome,
    bytes: Buffer.concat(written),
    program: job?.run?.program,
    records: job?.run?.stats.records,
    spilled: job?.run?.memory.spillSpace?.written,
  };
}

function pipeOf(chunks) {
  return new PipeSource(
    undefined,
    Readable.from(chunks.map((chunk) => Buffer.from(chunk))),
    undefined,
    NODE_HOST,
  );
}

function described({ kind, code, message, line, record }) {
  // A Buffer from another thread arrives as a plain Uint8Array.
  return { kind, code, message, line, record: record instanceof Uint8Array ? Buffer.from(record) : record };
}

export function resultTypes({ shape }) {
  return shape.columns.map(({ type }) => typeName(type)).join();
}

export function linesOf(text) {
  return text.split('\n').filter(Boolean);
}

export function chunked(text, size) {
  const bytes = Buffer.from(text);
  return Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
    bytes.subarray(index * size, (index + 1) * size),
  );
}
