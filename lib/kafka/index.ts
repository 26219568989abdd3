import { compileForMessages } from './message-query.js';
import { checkKafkaOptions, type KafkaOptions } from './options.js';
import { Relay } from './relay.js';

export type { KafkaConsumer, KafkaProducer } from './client.js';
export type { KafkaOptions } from './options.js';

/**
 * Runs a query on each JSON message that a consumer reads, and sends the rows to a topic. An offset is
 * committed only after its output is acknowledged, so each row is delivered at least once.
 *
 * It resolves when `signal` stops it. It rejects for a wrong query or option, a query with state, a bad
 * record with no `deadLetters`, a failed send, or a crash that the consumer does not itself restart from.
 * Either way the consumer is stopped, and both clients are left for the caller to disconnect.
 *
 * @example
 * await consumer.subscribe({ topics: ['orders'] });
 * await runOnKafka('WHERE total > 100', { consumer, producer, to: 'large-orders', signal });
 */
export async function runOnKafka(sql: string, options: KafkaOptions): Promise<void> {
  checkKafkaOptions(options);
  const { consumer, producer, to, deadLetters, tombstones, keepPartitions, signal, ...forQuery } = options;
  const query = compileForMessages(sql, forQuery);
  if (signal?.aborted) return;

  const failures: unknown[] = [];
  let wake = (): void => undefined;
  const stopping = new Promise<void>((resolve) => {
    wake = resolve;
  });
  const stop = (): void => {
    relay.stop();
    wake();
  };
  const fail = (error: unknown): void => {
    failures.push(error);
    stop();
  };
  const relay = new Relay(query, options, fail);
  const stopListening = consumer.on('consumer.crash', ({ payload }) => {
    if (!payload.restart) fail(payload.error);
  });
  signal?.addEventListener('abort', stop);
  try {
    // A consumer that is still joining its group cannot be stopped, so this is awaited first.
    await consumer.run({
      autoCommit: false,
      eachBatchAutoResolve: false,
      eachBatch: (batch) => relay.handle(batch),
    });
    await stopping;
  } finally {
    signal?.removeEventListener('abort', stop);
    stopListening();
    await consumer.stop();
  }
  if (failures.length > 0) throw failures[0];
}
