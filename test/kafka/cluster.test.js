import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs from 'kafkajs';
import t from 'tap';
import { until } from '../support/streams.js';
import { startMockCluster } from './mock-cluster.js';

const PARTITIONS = 4;
const WAIT_MS = 60_000;
t.setTimeout(3 * WAIT_MS);

const cluster = await startMockCluster();
const children = [];
const clients = [];
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  cluster.stop();
});
for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => process.exit(1));

const kafka = new kafkajs.Kafka({ brokers: [cluster.broker], logLevel: kafkajs.logLevel.NOTHING });

async function connected(client) {
  clients.push(client);
  await client.connect();
  return client;
}

function startFilter() {
  const args = ['--import', './test/kafka/leader-syncs-last.js', 'examples/kafka-filter.js', cluster.broker];
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'pipe'] });
  const filter = { child, partitions: [] };
  children.push(child);
  createInterface({ input: child.stdout }).on('line', (line) => {
    filter.partitions = line.match(/\d+/g) ?? [];
  });
  createInterface({ input: child.stderr }).on('line', (line) => t.comment(line.slice(0, 200)));
  return filter;
}

/** Gives arrays that fill with the messages of each topic. */
async function watch(...topics) {
  const received = topics.map(() => []);
  const consumer = await connected(kafka.consumer({ groupId: 'watcher', maxWaitTimeInMs: 100 }));
  await consumer.subscribe({ topics, fromBeginning: true });
  await consumer.run({
    eachMessage: async ({ topic, message }) => received[topics.indexOf(topic)].push(message),
  });
  return received;
}

/** Of every ten orders, one is a tombstone, one is bad, four are small and four are large. */
function order(id) {
  const total = [undefined, '"lots"', '1', '2', '3', '4'][id % 10] ?? `${100 + id}.50`;
  const value = id % 10 === 0 ? null : `{"id": ${id}, "total": ${total}}`;
  return { key: `customer-${id % 7}`, partition: (id % 7) % PARTITIONS, value, headers: { id: String(id) } };
}

const idOf = ({ headers }) => Number(headers.id);
const distinctIds = (messages) => [...new Set(messages.map(idOf))];
const sorted = (ids) => ids.toSorted((a, b) => a - b);

t.test(
  'two consumers share a topic, one is killed, and nothing is lost',
  { timeout: 3 * WAIT_MS },
  async (t) => {
    t.teardown(async () => {
      for (const child of children) child.kill('SIGKILL');
      await Promise.all(clients.map((client) => client.disconnect()));
      cluster.stop();
    });
    const producer = await connected(
      kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner }),
    );
    const ids = [];
    const produceUntil = async (condition) => {
      const deadline = Date.now() + WAIT_MS;
      while (!condition() && Date.now() < deadline) {
        const next = Array.from({ length: 50 }, (_, index) => ids.length + index);
        ids.push(...next);
        await producer.send({ topic: 'orders', messages: next.map(order) });
        await sleep(20);
      }
    };
    await produceUntil(() => ids.length > 0);

    const [doomed, survivor] = [startFilter(), startFilter()];
    const [large, bad] = await watch('large-orders', 'bad-orders');
    await until(() => doomed.partitions.length === 2 && survivor.partitions.length === 2, WAIT_MS);

    const rowsFrom = ({ partitions }) =>
      large.filter(({ value }) => value && partitions.includes(String(JSON.parse(value)._partition)));
    await produceUntil(() => rowsFrom(doomed).length > 200 && rowsFrom(survivor).length > 200);
    const killedAt = ids.length;
    setTimeout(() => doomed.child.kill('SIGKILL'), 50);
    await produceUntil(() => ids.length >= killedAt + 1000);

    const wanted = ids.filter((id) => id % 10 === 0 || id % 10 > 5);
    const wantedBad = ids.filter((id) => id % 10 === 1);
    await until(
      () => distinctIds(large).length >= wanted.length && distinctIds(bad).length >= wantedBad.length,
      WAIT_MS,
    );
    t.equal(doomed.child.signalCode, 'SIGKILL');
    t.equal(survivor.partitions.length, PARTITIONS, 'the survivor takes over');
    t.strictSame(sorted(distinctIds(large)), wanted, 'every large order and tombstone is delivered');
    t.strictSame(sorted(distinctIds(bad)), wantedBad, 'every bad order is a dead letter');
    t.ok(large.length < 1.2 * wanted.length, 'the survivor resumes from the committed offsets');

    const isFaithful = (message) => {
      const id = idOf(message);
      const { key, value, partition } = order(id);
      const start = `{"id":${id},"total":${100 + id}.50,"_partition":${partition},"_offset":`;
      return (
        String(message.key) === key &&
        (value ? String(message.value).startsWith(start) : message.value === null)
      );
    };
    t.ok(large.every(isFaithful), 'keys, headers and spelling are kept');
    for (const key of new Set(large.map((message) => String(message.key)))) {
      const arrived = distinctIds(large.filter((message) => String(message.key) === key));
      t.strictSame(arrived, sorted(arrived), `${key} is in order`);
    }
    const isExplained = (message) =>
      String(message.value) === order(idOf(message)).value &&
      String(message.headers['sqlx-error-code']) === 'CAST_INVALID_INPUT';
    t.ok(bad.every(isExplained), 'dead letters have their bytes and their error');

    survivor.child.kill('SIGTERM');
    t.strictSame(await once(survivor.child, 'exit'), [0, null], 'a signal stops it cleanly');
  },
);
