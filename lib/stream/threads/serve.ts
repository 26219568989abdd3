import type { MessagePort } from 'node:worker_threads';
import type { Program } from '../program.js';
import type { Reply, Request } from './pool.js';
import { SplitRunner } from './split-runner.js';

/** The body of a worker thread: it runs each split that it is sent. */
export function serve(port: MessagePort, program: Program): void {
  let runner: SplitRunner;
  port.on('message', (request: Request) => {
    if ('task' in request) {
      runner = new SplitRunner(program, request.task);
      return;
    }
    const result = runner.guess(request.from, request.stop);
    // The output is copied, not transferred: once any buffer is detached, V8 checks every typed array access.
    port.postMessage({ split: request.split, result } satisfies Reply);
  });
  port.postMessage('ready' satisfies Reply);
}
