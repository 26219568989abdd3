import kafkajs from 'kafkajs';
import { startMockCluster } from '../../test/kafka/mock-cluster.js';
import { measure, median, shellWords } from '../measure.js';
import { count, times, verdict } from '../table.js';
import { NODE, program } from '../tools.js';

const BAR = 0.8;
const PER_REQUEST = 1000;
/** The mock keeps only the last 5 MB of a partition. */
const PER_PARTITION = 20_000;

function order(id) {
  const customer = `customer-${id % 5000}`;
  const record = {
    id,
    customer,
    country: ['DE', 'FR', 'US'][id % 3],
    items: [id % 97, id % 89],
    total: ((id * 7919) % 100_000) / 100,
  };
  return { key: customer, value: JSON.stringify(record), headers: { trace: `trace-${id}` } };
}

async function load(cluster, messages) {
  const partitions = Math.max(4, Math.ceil(messages / PER_PARTITION));
  await cluster.createTopic('orders', partitions);
  await cluster.createTopic('large', 4);
  const kafka = new kafkajs.Kafka({ brokers: cluster.brokers, logLevel: kafkajs.logLevel.NOTHING });
  const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
  await producer.connect();
  for (let first = 0; first < messages; first += PER_REQUEST) {
    const partition = (first / PER_REQUEST) % partitions;
    const length = Math.min(PER_REQUEST, messages - first);
    await producer.send({
      topic: 'orders',
      messages: Array.from({ length }, (_, index) => ({ ...order(first + index), partition })),
    });
  }
  await producer.disconnect();
}

export async function kafka({ scale, runs }) {
  const messages = Math.ceil(400_000 * scale);
  const cluster = await startMockCluster();
  try {
    await load(cluster, messages);
    const run = (name) =>
      measure(shellWords([NODE, program('kafka.js'), name, cluster.brokers.join(), `${messages}`]));
    const rounds = Array.from({ length: runs }, () => ['sqlx', 'by hand'].map(run));
    const counts = new Set(rounds.flat().map(({ rows }) => rows));
    if (counts.size > 1) throw new Error(`The runs sent different numbers of rows: ${[...counts]}.`);
    const [ours, byHand] = [0, 1].map((index) => messages / median(rounds.map((round) => round[index].busy)));
    const rates = [ours, byHand].map((rate) => count(Math.round(rate)));
    return {
      caption: `Messages a second, of ${count(messages)} on librdkafka's mock cluster. Both use KafkaJS, and commit each batch after its rows.`,
      head: ['Work', 'sqlx', 'By hand', 'Rate against it', 'Bar'],
      rows: [
        [
          'A filter that keeps a tenth',
          ...rates,
          times(ours / byHand),
          verdict(`at least ${BAR}×`, ours / byHand >= BAR),
        ],
      ],
    };
  } finally {
    cluster.stop();
  }
}
