// Times one contender on objects in memory, and writes its rows. Each has its own process, so that none warms another.
// usage: node objects.js CONTENDER WORKLOAD RECORDS
import { writeFileSync } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { compile } from 'sqlx-stream';
import { recordMakers } from '../records.js';
import { WORKLOADS } from '../workloads.js';
import { stageOf } from './streams.js';

const [contender, name, count] = process.argv.slice(2);
const { sql, file, byHand } = WORKLOADS[name];
const query = compile(sql);
const make = recordMakers()[file.startsWith('fruit') ? 'fruit' : 'event'];
const records = Array.from({ length: Number(count) }, (_, index) => make(index));

async function through(stage) {
  const rows = [];
  const write = (row, _encoding, done) => {
    rows.push(row);
    done();
  };
  await pipeline(Readable.from(records), stage, new Writable({ objectMode: true, write }));
  return rows;
}

const run = {
  stream: () => through(query.transform()),
  'stream by hand': () => through(stageOf(byHand())),
  test: () => records.filter(query.test),
  'test by hand': () => records.filter(byHand().each),
}[contender];

await run();
const start = performance.now();
const rows = await run();
writeFileSync(3, JSON.stringify({ seconds: (performance.now() - start) / 1000 }));
process.stdout.write(rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
