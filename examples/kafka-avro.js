// Reads Avro from a schema registry's topic, and writes each large order as JSON to its country's topic.
//
//   node examples/kafka-avro.js REGISTRY_URL BROKER
import avro from 'avsc';
import kafkajs from 'kafkajs';
import { runOnKafka } from 'sqlx-stream/kafka';

const [registry, ...brokers] = process.argv.slice(2);
if (brokers.length === 0) {
  console.error('Usage: node examples/kafka-avro.js REGISTRY_URL HOST:PORT...');
  process.exit(2);
}

const types = new Map();

async function fetchType(id) {
  // A registry that is down is no fault of the message. Marked so, it stops the run and makes no dead letter.
  const outage = (cause) => {
    throw Object.assign(new Error('The schema registry cannot be read.', { cause }), { retriable: true });
  };
  const response = await fetch(`${registry}/schemas/ids/${id}`).catch(outage);
  if (response.status === 404) throw new Error(`The registry has no schema ${id}.`);
  if (!response.ok) outage(response.status);
  const { schema } = await response.json().catch(outage);
  return avro.Type.forSchema(JSON.parse(schema));
}

/** A value is a zero byte, the schema's id in four bytes, and the Avro. */
async function decode({ value }) {
  if (value.length < 5 || value[0] !== 0) throw new Error('The value has no schema id.');
  const id = value.readInt32BE(1);
  if (!types.has(id)) types.set(id, await fetchType(id));
  return types.get(id).fromBuffer(value.subarray(5));
}

const kafka = new kafkajs.Kafka({ brokers, logLevel: kafkajs.logLevel.ERROR });
const consumer = kafka.consumer({ groupId: 'avro-orders', maxWaitTimeInMs: 500 });
const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });

const stop = new AbortController();
for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => stop.abort());

try {
  await Promise.all([consumer.connect(), producer.connect()]);
  await consumer.subscribe({ topics: ['avro-orders'], fromBeginning: true });
  await runOnKafka('SELECT id, lower(country) AS country, total WHERE total > 100', {
    consumer,
    producer,
    decode,
    key: 'id',
    to: ({ country }) => `orders-${country ?? 'unknown'}`,
    deadLetters: 'bad-orders',
    signal: stop.signal,
  });
} finally {
  await Promise.all([consumer.disconnect(), producer.disconnect()]);
}
