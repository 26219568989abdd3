// A member of a group, in a process that a test can kill. It prints its stats, and ends with its parent.
import { runOnKafka } from 'sqlx-stream/kafka';
import { CLIENT } from './clients.js';

const { brokers, group, input, sql, options } = JSON.parse(process.argv[2]);
const stop = new AbortController();
process.once('SIGTERM', () => stop.abort());
process.stdin
  .on('end', () => process.exit(1))
  .resume()
  .unref();

const clients = CLIENT.on(brokers);
const [consumer, producer] = await Promise.all([
  clients.consumer({ topic: input, groupId: group }),
  clients.producer(),
]);
const onStats = (stats) => console.log(JSON.stringify(stats));
try {
  await runOnKafka(sql, { ...options, consumer, producer, onStats, signal: stop.signal });
} finally {
  await Promise.all([consumer.disconnect(), producer.disconnect()]);
}
