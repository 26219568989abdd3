// kafka.js CONTENDER BROKERS MESSAGES: filters the topic `orders`, and reports the time from its first batch.
import { writeSync } from 'node:fs';
import kafkajs from 'kafkajs';
import { runOnKafka } from 'sqlx-stream/kafka';

const [contender, brokers, messages] = process.argv.slice(2);
const kafka = new kafkajs.Kafka({ brokers: brokers.split(','), logLevel: kafkajs.logLevel.NOTHING });
const consumer = kafka.consumer({ groupId: crypto.randomUUID(), maxWaitTimeInMs: 10 });
const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
const done = new AbortController();
const finished = new Promise((resolve) => done.signal.addEventListener('abort', resolve));

const CONTENDERS = {
  async sqlx() {
    let rows;
    const onStats = (stats) => ({ rows } = stats);
    await runOnKafka('WHERE total > 900', { consumer, producer, to: 'large', onStats, signal: done.signal });
    return rows;
  },

  /** It makes the same promise: an offset is committed only once its rows are acknowledged. */
  async 'by hand'() {
    let rows = 0;
    const eachBatch = async ({ batch }) => {
      const large = batch.messages
        .filter(({ value }) => JSON.parse(value).total > 900)
        .map(({ key, value, headers, timestamp }) => ({ key, value, headers, timestamp }));
      if (large.length > 0) await producer.send({ topic: 'large', messages: large });
      rows += large.length;
    };
    await consumer.run({ eachBatch });
    await finished;
    await consumer.stop();
    return rows;
  },
};

let [start, end, read] = [undefined, undefined, 0];
consumer.on(consumer.events.START_BATCH_PROCESS, () => {
  start ??= performance.now();
});
consumer.on(consumer.events.END_BATCH_PROCESS, ({ payload }) => {
  read += payload.batchSize;
  if (read < Number(messages)) return;
  end = performance.now();
  done.abort();
});

await Promise.all([consumer.connect(), producer.connect()]);
await consumer.subscribe({ topics: ['orders'], fromBeginning: true });
const rows = await CONTENDERS[contender]();
await Promise.all([consumer.disconnect(), producer.disconnect()]);
writeSync(3, JSON.stringify({ rows, busy: (end - start) / 1000 }));
