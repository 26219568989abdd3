import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

/**
 * Starts librdkafka's mock cluster, which speaks Kafka's protocol on a loopback port. It lives inside a
 * kcat producer that waits for input, so it also ends if this process dies. kcat demands `-b`, but the
 * mock's address replaces it.
 */
export function startMockCluster() {
  const args = ['-b', '127.0.0.1:1', '-X', 'test.mock.num.brokers=1', '-P', '-t', 'keep'];
  const kcat = spawn('kcat', args, { stdio: ['pipe', 'ignore', 'pipe'] });
  return new Promise((resolve, reject) => {
    kcat.on('error', (cause) => reject(new Error('This test needs kcat on PATH.', { cause })));
    kcat.on('exit', () => reject(new Error('kcat ended before its mock cluster started.')));
    createInterface({ input: kcat.stderr }).on('line', (line) => {
      const broker = /replaced with (127\.0\.0\.1:\d+)/.exec(line)?.[1];
      if (broker) resolve({ broker, stop: () => kcat.kill('SIGKILL') });
    });
  });
}
