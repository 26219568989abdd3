// usage: node by-hand.js WORKLOAD FILE
import { pipeline } from 'node:stream/promises';
import { WORKLOADS } from '../workloads.js';
import { reading, stageOf, writing } from './streams.js';

const [name, file] = process.argv.slice(2);
await pipeline(...reading(file), stageOf(WORKLOADS[name].byHand()), ...writing(file));
