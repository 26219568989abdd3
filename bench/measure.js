import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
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
  // Emptying the last output would otherwise be timed too.
  rmSync(OUTPUT, { force: true });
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

/** For each command, the median of each thing that is measured. The commands take turns. */
export function mediansOf(commands, runs) {
  const turns = Array.from({ length: runs }, () => commands.map(measure));
  return commands.map((_, index) =>
    Object.fromEntries(
      Object.keys(turns[0][index]).map((key) => [key, median(turns.map((turn) => turn[index][key]))]),
    ),
  );
}

export function medianOf(command, runs) {
  return mediansOf([command], runs)[0];
}

/** Runs each contender once, and gives its seconds, or undefined for one that cannot do the job. Their outputs must agree. */
export async function checkAgreement(contenders, summaryOf) {
  const times = [];
  let expected;
  for (const contender of contenders) {
    const first = firstRun(contender);
    times.push(first?.seconds);
    if (!first) continue;
    const summary = await summaryOf(OUTPUT);
    expected ??= summary;
    if (summary !== expected)
      throw new Error(
        `${contender.command} gives ${summary}, but ${contenders[0].command} gives ${expected}.`,
      );
  }
  return times;
}

/**
 * Gives each contender's median seconds. Their first runs must agree, and warm the file cache. The timed
 * runs take turns, so that noise falls on all alike.
 */
export async function race(contenders, runs, summaryOf = digestOf) {
  const times = (await checkAgreement(contenders, summaryOf)).map((first) =>
    first === undefined ? [] : [first],
  );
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
