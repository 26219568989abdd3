// Copies large orders to a topic of their own. Start it again and the copies share the partitions.
//
//   node examples/kafka-filter.js BROKER
import kafkajs from 'kafkajs';
import { runOnKafka } from 'sqlx-stream/kafka';

const brokers = process.argv.slice(2);
if (brokers.length === 0) {
  console.error('Usage: node examples/kafka-filter.js HOST:PORT...');
  process.exit(2);
}

const kafka = new kafkajs.Kafka({ brokers, logLevel: kafkajs.logLevel.ERROR });
const consumer = kafka.consumer({
  groupId: 'large-orders',
  sessionTimeout: 6000,
  heartbeatInterval: 1000,
  maxWaitTimeInMs: 500,
});
const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
consumer.on(consumer.events.GROUP_JOIN, ({ payload }) =>
  console.log(`Reading partitions ${payload.memberAssignment.orders ?? 'none'}`),
);

const stop = new AbortController();
for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => stop.abort());

try {
  await Promise.all([consumer.connect(), producer.connect()]);
  await consumer.subscribe({ topics: ['orders'], fromBeginning: true });
  await runOnKafka('SELECT id, total, _partition, _offset WHERE total > :min', {
    consumer,
    producer,
    params: { min: 100 },
    to: 'large-orders',
    deadLetters: 'bad-orders',
    signal: stop.signal,
  });
} finally {
  await Promise.all([consumer.disconnect(), producer.disconnect()]);
}
