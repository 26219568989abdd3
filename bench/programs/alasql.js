// usage: node alasql.js WORKLOAD FILE
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import alasql from 'alasql';
import { WORKLOADS } from '../workloads.js';
import { reading, writing } from './streams.js';

const [name, file] = process.argv.slice(2);
const workload = WORKLOADS[name];

// AlaSQL queries arrays, so the whole input is loaded first.
const records = [];
await pipeline(...reading(file), async (source) => {
  for await (const record of source) records.push(record);
});
const rows = alasql((workload.alasql ?? workload.sql).replace('FROM t', 'FROM ?'), [records]);
await pipeline(Readable.from(rows), ...writing(file));
