// Sums each customer's orders by the minute. The orders are keyed by customer, so a partition has all of
// a customer's. Start it again, with the same folder, and the copies share the partitions and their state.
//
//   node examples/kafka-windows.js FOLDER BROKER
import kafkajs from 'kafkajs';
import { runOnKafka } from 'sqlx-stream/kafka';

const [folder, ...brokers] = process.argv.slice(2);
if (brokers.length === 0) {
  console.error('Usage: node examples/kafka-windows.js FOLDER HOST:PORT...');
  process.exit(2);
}

const SQL = `
  SELECT _key AS customer, window.start AS minute, count(*) AS orders, sum(total) AS total
  GROUP BY _key, window(_timestamp, '1 minute')`;

const kafka = new kafkajs.Kafka({ brokers, logLevel: kafkajs.logLevel.ERROR });
const consumer = kafka.consumer({ groupId: 'order-totals', maxWaitTimeInMs: 500 });
const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });

const stop = new AbortController();
for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => stop.abort());

try {
  await Promise.all([consumer.connect(), producer.connect()]);
  await consumer.subscribe({ topics: ['orders'], fromBeginning: true });
  await runOnKafka(SQL, {
    consumer,
    producer,
    schema: 'total DECIMAL(12,2)',
    watermark: '10 seconds',
    idle: '1 minute',
    state: { scope: 'partition', store: folder },
    to: 'order-totals',
    key: 'customer',
    deadLetters: 'bad-orders',
    onWarning: ({ message }) => console.error(message),
    onStats: ({ records, lag }) => console.log(`${records} orders read, ${lag} to go`),
    signal: stop.signal,
  });
} finally {
  await Promise.all([consumer.disconnect(), producer.disconnect()]);
}
