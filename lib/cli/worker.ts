import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { Recipe } from '../api/prepare.js';
import { prepare } from '../api/prepare.js';
import type { WorkerSetup } from '../exec/threads/messages.js';
import { serve } from '../exec/threads/serve.js';
import { NODE_FILES } from '../hosts/node/host.js';

/** What a worker thread does. */
export function work(): void {
  const port = parentPort as MessagePort;
  const { recipe, setup } = workerData as { recipe: Recipe; setup: WorkerSetup };
  const statement = prepare(recipe.sql, recipe.options, recipe.extras);
  port.on(
    'message',
    serve(statement, setup, NODE_FILES, (reply) => port.postMessage(reply)),
  );
}
