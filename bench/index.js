import { rmSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { OUTPUT } from './measure.js';
import { publishChart, publishSection } from './publish.js';
import { kafka } from './suites/kafka.js';
import { logs } from './suites/logs.js';
import { checkpoints, watermarks } from './suites/long-runs.js';
import { memory } from './suites/memory.js';
import { objects } from './suites/objects.js';
import { parquet } from './suites/parquet.js';
import { predicates } from './suites/predicates.js';
import { latency, startup } from './suites/response.js';
import { rules } from './suites/rules.js';
import { scaling } from './suites/scaling.js';
import { everyday, files, oneCore, orders, pipe } from './suites/speed.js';
import { spill } from './suites/spill.js';
import { markdownOf } from './table.js';
import { PEERS } from './tools.js';

const SUITES = {
  files,
  'one-core': oneCore,
  everyday,
  orders,
  spill,
  pipe,
  parquet,
  logs,
  objects,
  memory,
  watermarks,
  checkpoints,
  startup,
  latency,
  predicates,
  rules,
  scaling,
  kafka,
};

const USAGE = `usage: npm run bench -- [SUITE...] [options]

Suites: ${Object.keys(SUITES).join(' ')} (default: all)

  --runs N      Timed runs, of which the median is shown (default: 5)
  --peers LIST  Some of ${Object.keys(PEERS)}, or none (default: all that are installed)
  --scale X     A factor on the size of each input (default: 1, which writes about 3.5 GB to bench/data/)
  --write       Put the tables in docs/performance.md, and the chart beside it`;

const OPTIONS = {
  runs: { type: 'string', default: '5' },
  peers: { type: 'string', default: Object.keys(PEERS).join() },
  scale: { type: 'string', default: '1' },
  write: { type: 'boolean' },
  help: { type: 'boolean' },
};

function pick(table, names) {
  const unknown = names.find((name) => !Object.hasOwn(table, name));
  if (unknown !== undefined) throw new Error(`There is no ${unknown}.\n\n${USAGE}`);
  return names.map((name) => [name, table[name]]);
}

function settingsOf(flags) {
  const [runs, scale] = [Number(flags.runs), Number(flags.scale)];
  if (!(Number.isInteger(runs) && runs > 0 && scale > 0))
    throw new Error(`--runs and --scale must be positive.\n\n${USAGE}`);
  const wanted = pick(PEERS, flags.peers === 'none' ? [] : flags.peers.split(',')).map(([, peer]) => peer);
  const peers = wanted.filter((peer) => peer.version());
  for (const { label } of wanted.filter((peer) => !peers.includes(peer)))
    console.error(`${label} is not on PATH, and is left out.`);
  return { runs, scale, peers };
}

function describeMachine({ runs, scale, peers }) {
  const machine = `${availableParallelism()} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB of memory`;
  const versions = [
    `Node ${process.versions.node}`,
    ...peers.map((peer) => `${peer.label} ${peer.version()}`),
  ];
  const method = `Times are wall-clock medians of ${runs}${scale === 1 ? '' : `, on inputs scaled by ${scale}`}`;
  return `${machine}. ${versions.join(', ')}. ${method}.\n`;
}

async function main() {
  const { values: flags, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  if (flags.help) return console.log(USAGE);
  const suites = pick(SUITES, positionals.length > 0 ? positionals : Object.keys(SUITES));
  const settings = settingsOf(flags);
  const machine = describeMachine(settings);
  console.log(machine);

  for (const [name, suite] of suites) {
    const table = await suite(settings);
    console.log(`## ${name}\n\n${markdownOf(table)}`);
    if (!flags.write) continue;
    if (suite === files) {
      publishSection('machine', machine);
      publishChart(table);
    }
    publishSection(name, markdownOf(table));
  }
}

try {
  await main();
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  rmSync(OUTPUT, { force: true });
}
