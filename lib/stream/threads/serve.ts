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
    // A small Buffer shares its memory with others, so only one that has its own is moved.
    const movable = result && result.output.length === result.output.buffer.byteLength;
    port.postMessage(
      { split: request.split, result } satisfies Reply,
      movable ? [result.output.buffer as ArrayBuffer] : [],
    );
  });
  port.postMessage('ready' satisfies Reply);
}
