import { spawnSync } from 'node:child_process';
import { digestOf } from './agreement.js';
import { scratchFile } from './data.js';
import { LAUNCHER, NODE, program } from './tools.js';

/** Every command writes its result here. */
export const OUTPUT = scratchFile(`output-${process.pid}`);

export function shellWords(words) {
  return words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ');
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Runs a shell command, and gives its wall time and whatever JSON it reports on descriptor 3. */
export function measure(command) {
  // The `exit` makes bash fork. A command that replaced it would inherit this process's peak memory.
  const script = `set -o pipefail; ${command} > ${shellWords([OUTPUT])}; exit`;
  const start = performance.now();
  const { status, output } = spawnSync('bash', ['-c', script], {
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
    encoding: 'utf8',
  });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`${command.slice(0, 300)} ended with status ${status}:\n${output[2]}`);
  return { seconds, ...JSON.parse(output[3] || '{}') };
}

/** The sqlx command, made to report its peak memory. */
export function watchedSqlx(...args) {
  return shellWords([NODE, '--require', program('peak-memory.cjs'), LAUNCHER, ...args]);
}

export function medianOf(command, runs) {
  const results = Array.from({ length: runs }, () => measure(command));
  return Object.fromEntries(
    Object.keys(results[0]).map((key) => [key, median(results.map((result) => result[key]))]),
  );
}

/**
 * Gives each contender's median seconds, or undefined for one that cannot do the job. Their first runs
 * must give the same rows, and warm the file cache. The timed runs take turns, so that noise falls on all alike.
 */
export async function race(contenders, runs) {
  const times = contenders.map(() => []);
  let expected;
  for (const [index, contender] of contenders.entries()) {
    const first = firstRun(contender);
    if (!first) continue;
    const digest = await digestOf(OUTPUT);
    expected ??= digest;
    if (digest !== expected)
      throw new Error(
        `${contender.command} gives ${digest}, but ${contenders[0].command} gives ${expected}.`,
      );
    times[index].push(first.seconds);
  }
  const repeated = [...contenders.keys()].filter(
    (index) => times[index].length > 0 && !contenders[index].slow,
  );
  for (let run = 0; run < runs; run++)
    for (const index of repeated) times[index][run] = measure(contenders[index].command).seconds;
  return times.map((seconds) => (seconds.length > 0 ? median(seconds) : undefined));
}

function firstRun({ command, holdsAllRows }) {
  try {
    return command && measure(command);
  } catch (error) {
    if (holdsAllRows && /out of memory|status 137/.test(error.message)) return undefined;
    throw error;
  }
}
