// How long a person waits: for the command to start, and for a row on a live pipe.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, mediansOf, shellWords } from '../measure.js';
import { count, milliseconds, verdict } from '../table.js';
import { LAUNCHER, NODE } from '../tools.js';
import { WORKLOADS } from '../workloads.js';

const { sql } = WORKLOADS.filter;
const recordNamed = (name) => JSON.stringify({ name, price: 3 });

export function startup({ runs }) {
  const fed = (...args) => `${shellWords(['echo', recordNamed('pear')])} | ${shellWords([NODE, ...args])}`;
  const commands = [fed(LAUNCHER, sql), shellWords([NODE, '-e', '0'])];
  const [ours, bare] = mediansOf(commands, runs * 5).map(({ seconds }) => seconds);
  return {
    caption: 'A one-line input, from start to exit.',
    head: ['sqlx', '`node -e 0`', 'Difference', 'Bar'],
    rows: [
      [
        milliseconds(ours),
        milliseconds(bare),
        milliseconds(ours - bare),
        verdict('within 120 ms in all', ours <= 0.12),
      ],
    ],
  };
}

export async function latency({ scale }) {
  const child = spawn(NODE, [LAUNCHER, sql], { stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const roundTrip = async (name) => {
    const start = performance.now();
    child.stdin.write(`${recordNamed(name)}\n`);
    const { value } = await lines.next();
    if (value !== JSON.stringify({ name })) throw new Error(`The row ${name} came out as ${value}.`);
    return (performance.now() - start) / 1000;
  };

  await roundTrip('the first, which waits for start-up');
  const delays = [];
  while (delays.length < Math.max(100, 1000 * scale)) {
    await sleep(2);
    delays.push(await roundTrip(`row ${delays.length}`));
  }
  child.stdin.end();
  await once(child, 'close');

  const typical = median(delays);
  const slow = delays.toSorted((a, b) => a - b)[Math.floor(delays.length * 0.99)];
  return {
    caption: `${count(delays.length)} rows on a live pipe, one at a time, from in to out.`,
    head: ['Median', '99th percentile', 'Bar'],
    rows: [[milliseconds(typical, 2), milliseconds(slow, 2), verdict('median under 2 ms', typical < 0.002)]],
  };
}
