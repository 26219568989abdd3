import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { WorkerData } from '../stream/threads/pool.js';
import { serve } from '../stream/threads/serve.js';
import { prepare, type Recipe } from './prepare.js';

/** What a worker thread does. Kernels cannot be sent between threads, so it compiles the query again. */
export function work(): void {
  const { recipe, input } = workerData as WorkerData;
  const { sql, options, extras } = recipe as Recipe;
  serve(parentPort as MessagePort, prepare(sql, options, extras).programFor(input));
}
