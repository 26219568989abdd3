// sqlx beside its peers, on the same files.
import { statSync } from 'node:fs';
import { digestOf, lineCountOf } from '../agreement.js';
import { workloadFile } from '../data.js';
import { EVERYDAY, ORDERS } from '../everyday.js';
import { checkAgreement, race, shellWords } from '../measure.js';
import { megabytes, seconds, times, verdict } from '../table.js';
import { PEERS, SQLX } from '../tools.js';
import { WORKLOADS } from '../workloads.js';

/** Comparing rows takes far longer than making them, so at full size they are only counted. */
const COMPARED_PART = 0.05;

export function workloadNamed(name, scale) {
  const workload = WORKLOADS[name] ?? EVERYDAY[name] ?? ORDERS[name];
  return { name, ...workload, tables: workload.tables?.map((table) => workloadFile(table, scale)) };
}

/** `bars` gives, for each workload to run, how many times faster than the `rival` sqlx must be, or null. */
async function contest({ caption, bars, peers, rival, commandOf }, { scale, runs }) {
  const tools = [SQLX, ...peers];
  const labels = tools.map(({ label }) => label);
  const results = [];
  for (const [name, bar] of Object.entries(bars)) {
    const contendersAt = (size) => {
      const workload = workloadNamed(name, size);
      return tools.map((tool) => ({
        ...tool,
        command: commandOf(tool, workload, workloadFile(workload.file, size)),
      }));
    };
    await checkAgreement(contendersAt(scale * COMPARED_PART), digestOf);
    const medians = await race(contendersAt(scale), runs, lineCountOf);
    const file = workloadFile(workloadNamed(name, scale).file, scale);
    results.push({ name, bar, medians, size: statSync(file).size / 1e6 });
  }
  const rows = results.map(({ name, bar, medians, size }) => {
    const ratio = medians[tools.indexOf(rival)] / medians[0];
    const held = bar ? verdict(`${bar}×`, ratio >= bar) : '–';
    const judged = tools.includes(rival) ? [times(ratio), held] : ['–', '–'];
    return [name, megabytes(size), ...medians.map(seconds), ...judged];
  });
  return {
    caption,
    head: ['Workload', 'Input', ...labels, `Speed against ${rival.label}`, 'Bar'],
    rows,
    labels,
    results,
  };
}

export function files(settings) {
  return contest(
    {
      caption: 'From a file, on every core. Peers other than DuckDB run once.',
      bars: { filter: 1.5, needle: 1.5, nested: 1.5, compute: 1.2, group: 1.2, csv: 1.2 },
      peers: settings.peers,
      rival: PEERS.duckdb,
      commandOf(tool, workload, file) {
        const words = tool.command(workload, file);
        return words && shellWords(words);
      },
    },
    settings,
  );
}

/** Adds the geometric mean of the ratios as a last row. */
async function againstDuckDB(caption, workloads, bar, meanBar, settings) {
  const table = await contest(
    {
      caption,
      bars: Object.fromEntries(Object.keys(workloads).map((name) => [name, bar])),
      peers: settings.peers.filter((peer) => peer === PEERS.duckdb),
      rival: PEERS.duckdb,
      commandOf: (tool, workload, file) =>
        workload.pipe
          ? `${shellWords(['cat', file])} | ${shellWords(tool.command(workload, '-'))}`
          : shellWords(tool.command(workload, file)),
    },
    settings,
  );
  if (table.labels.length < 2) return table;
  const logs = table.results.map(({ medians: [ours, theirs] }) => Math.log(theirs / ours));
  const mean = Math.exp(logs.reduce((sum, log) => sum + log) / logs.length);
  table.rows.push([
    'Geometric mean',
    '',
    '',
    '',
    times(mean),
    meanBar ? verdict(`${meanBar}×`, mean >= meanBar) : '–',
  ]);
  return table;
}

export function everyday(settings) {
  return againstDuckDB('Everyday queries, on every core.', EVERYDAY, 1, 1.4, settings);
}

export function orders(settings) {
  return againstDuckDB('Queries over records of another shape.', ORDERS, null, null, settings);
}

export function oneCore(settings) {
  return contest(
    {
      caption: 'From a file, with each tool pinned to one core.',
      bars: { filter: 1, needle: 1 },
      peers: settings.peers.filter((peer) => peer === PEERS.duckdb),
      rival: PEERS.duckdb,
      commandOf: (tool, workload, file) =>
        shellWords(['taskset', '--cpu-list', '0', ...tool.command({ ...workload, oneCore: true }, file)]),
    },
    settings,
  );
}

export function pipe(settings) {
  return contest(
    {
      caption: 'Through a pipe from `cat`. jq runs once.',
      bars: { filter: 8, needle: 8 },
      peers: settings.peers.filter((peer) => peer === PEERS.jq),
      rival: PEERS.jq,
      commandOf: (tool, workload, file) =>
        `${shellWords(['cat', file])} | ${shellWords(tool.command(workload, '-'))}`,
    },
    settings,
  );
}
