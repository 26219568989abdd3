import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import kafkajs from 'kafkajs';

/** The mock takes a second less than the session's timeout over each rebalance. */
const QUICK = { sessionTimeout: 6000, heartbeatInterval: 300, maxWaitTimeInMs: 100 };
const QUICKER = { ...QUICK, sessionTimeout: 3000 };
const timing = process.env.KAFKA_BROKERS ? QUICK : QUICKER;

/** Each gives connected clients for a list of brokers. */
export const KAFKAJS = {
  name: 'KafkaJS',
  on(brokers) {
    const retry = { initialRetryTime: 100, maxRetryTime: 1000, retries: 12 };
    const kafka = new kafkajs.Kafka({
      brokers,
      retry,
      connectionTimeout: 10_000,
      logLevel: kafkajs.logLevel.NOTHING,
    });
    return {
      async consumer({ topic, fromBeginning = true, ...settings }) {
        const consumer = await connected(kafka.consumer({ ...timing, retry, ...settings }));
        await consumer.subscribe({ topics: [topic], fromBeginning });
        return consumer;
      },
      producer: (settings) =>
        connected(
          kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner, retry, ...settings }),
        ),
      admin: () => connected(kafka.admin()),
    };
  },
};

/** It is a native add-on, and so no dependency: CONFLUENT_CLIENT is the folder of an installed copy. */
export const CONFLUENT = {
  name: 'Confluent',
  on(brokers) {
    const { KafkaJS } = createRequire(import.meta.url)(resolve(process.env.CONFLUENT_CLIENT));
    const kafka = new KafkaJS.Kafka({ kafkaJS: { brokers, logLevel: KafkaJS.logLevel.NOTHING } });
    return {
      async consumer({ topic, fromBeginning = true, groupId }) {
        const kafkaJS = { ...timing, groupId, fromBeginning, autoCommit: false };
        const consumer = await connected(kafka.consumer({ kafkaJS }));
        await consumer.subscribe({ topics: [topic] });
        return consumer;
      },
      producer: (settings) =>
        connected(kafka.producer({ kafkaJS: { retry: { retries: 100 }, ...settings } })),
    };
  },
};

/** The client under test. The tests' own reading and writing is always by KafkaJS. */
export const CLIENT = process.env.CONFLUENT_CLIENT ? CONFLUENT : KAFKAJS;

async function connected(client) {
  await client.connect();
  return client;
}
