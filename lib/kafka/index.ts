import { ConfluentMember, isConfluent } from './confluent.js';
import { KafkaJsMember } from './kafkajs.js';
import { checkKafkaOptions, type KafkaOptions } from './options.js';
import { MessageQuery } from './query.js';
import { StatefulRelay } from './stateful-relay.js';
import { StatelessRelay } from './stateless-relay.js';

export type { KafkaConsumer, KafkaProducer } from './client.js';
export type { KafkaOptions, StateStore } from './options.js';
export type { KafkaStats } from './stats.js';

const STATS_MS = 1000;

/**
 * Runs a query on each message that a consumer reads, and sends the rows to a topic. An offset is
 * committed only after its output is acknowledged, so each row is delivered at least once.
 *
 * It resolves when `signal` stops it. It rejects for a wrong query or option, a bad record with no
 * `deadLetters`, a failed send or save, or a crash that the consumer does not restart from. Either way
 * the consumer has left its group, and both clients are the caller's to disconnect.
 *
 * @example
 * await consumer.subscribe({ topics: ['orders'] });
 * await runOnKafka('WHERE total > 100', { consumer, producer, to: 'large-orders', signal });
 */
export async function runOnKafka(sql: string, options: KafkaOptions): Promise<void> {
  checkKafkaOptions(options);
  const { consumer, state, signal, onStats } = options;
  const query = new MessageQuery(sql, options);
  if (signal?.aborted) return;

  const member = isConfluent(consumer) ? new ConfluentMember(consumer) : new KafkaJsMember(consumer);
  const relay = state ? new StatefulRelay(query, member, state) : new StatelessRelay(query, member);
  const stop = (): void => relay.stop();
  const report = (): void => {
    try {
      onStats?.(relay.tally.stats);
    } catch (error) {
      relay.failed(error);
    }
  };
  const reporting = setInterval(report, STATS_MS);
  signal?.addEventListener('abort', stop);
  try {
    await member.run(relay);
    report();
  } finally {
    signal?.removeEventListener('abort', stop);
    clearInterval(reporting);
    relay.close();
  }
  if (relay.failure) throw relay.failure.error;
}
