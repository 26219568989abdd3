// Times one contender on objects in memory, and writes its rows. Each has its own process, so that none warms another.
// usage: node objects.js CONTENDER WORKLOAD RECORDS
import { writeFileSync } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { compile } from 'sqlx-stream';
import { median } from '../measure.js';
import { recordMakers } from '../records.js';
import { WORKLOADS } from '../workloads.js';
import { stageOf } from './streams.js';

const PASSES = 5;

const [contender, name, count] = process.argv.slice(2);
const { sql, file, byHand } = WORKLOADS[name];
const query = compile(sql);
const make = recordMakers()[file.startsWith('fruit') ? 'fruit' : 'event'];
const records = Array.from({ length: Number(count) }, (_, index) => make(index));

async function through(stage, take) {
  const write = (row, _encoding, done) => {
    take(row);
    done();
  };
  await pipeline(Readable.from(records), stage, new Writable({ objectMode: true, write }));
}

function tested(passes, take) {
  for (const record of records) if (passes(record)) take(record);
}

const run = {
  stream: (take) => through(query.transform(), take),
  'stream by hand': (take) => through(stageOf(byHand()), take),
  test: (take) => tested(query.test, take),
  'test by hand': (take) => tested(byHand().each, take),
}[contender];

// A timed pass only counts its rows. Keeping them would time the garbage collector.
const seconds = [];
let counted = 0;
for (let pass = 0; pass < PASSES; pass++) {
  const start = performance.now();
  await run(() => counted++);
  seconds.push((performance.now() - start) / 1000);
}

const lines = [];
await run((row) => lines.push(`${JSON.stringify(row)}\n`));
if (counted !== PASSES * lines.length) throw new Error('The passes gave different numbers of rows.');
writeFileSync(3, JSON.stringify({ seconds: median(seconds) }));
process.stdout.write(lines.join(''));
