import { execFileSync, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

/** The protocol's numbers for the requests that the tests make fail, and for the errors. */
const REQUESTS = {
  Produce: 0,
  Heartbeat: 12,
  InitProducerId: 22,
  AddPartitionsToTxn: 24,
  AddOffsetsToTxn: 25,
  EndTxn: 26,
  TxnOffsetCommit: 28,
};
const ERRORS = {
  COORDINATOR_LOAD_IN_PROGRESS: 14,
  ILLEGAL_GENERATION: 22,
  TOPIC_AUTHORIZATION_FAILED: 29,
  GROUP_AUTHORIZATION_FAILED: 30,
  CONCURRENT_TRANSACTIONS: 51,
  TRANSACTIONAL_ID_AUTHORIZATION_FAILED: 53,
};

let program;

function compile() {
  const folder = mkdtempSync(join(tmpdir(), 'sqlx-kafka-'));
  process.on('exit', () => rmSync(folder, { recursive: true }));
  const source = fileURLToPath(new URL('cluster.c', import.meta.url));
  try {
    execFileSync('cc', [source, '-o', join(folder, 'cluster'), '-lrdkafka'], { stdio: 'pipe' });
  } catch (cause) {
    throw new Error("The mock cluster needs cc and librdkafka's headers (Debian's librdkafka-dev).", {
      cause,
    });
  }
  return join(folder, 'cluster');
}

/** Starts brokers 1, 2 and 3. They end with `stop`, or with this process however it dies. */
export async function startMockCluster() {
  program ??= compile();
  const child = spawn(program, { stdio: ['pipe', 'pipe', 'inherit'] });
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const answer = async () => {
    const { done, value } = await answers.next();
    if (done) throw new Error('The mock cluster has ended.');
    return value;
  };
  const order = async (...words) => {
    child.stdin.write(`${words.join(' ')}\n`);
    const result = await answer();
    if (result !== 'ok') throw new Error(`${words.join(' ')}: ${result}`);
  };
  return {
    brokers: (await answer()).split(','),
    createTopic: (name, partitions) => order('topic', name, partitions),
    moveLeader: (topic, partition, broker) => order('leader', topic, partition, broker),
    moveCoordinator: (group, broker) => order('coordinator', group, broker),
    takeDown: (broker) => order('down', broker),
    bringUp: (broker) => order('up', broker),
    failNext: (request, error) => order('fail', REQUESTS[request], ERRORS[error]),
    stop: () => void child.stdin.end(),
  };
}
