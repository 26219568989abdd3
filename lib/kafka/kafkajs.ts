import { setTimeout as sleep } from 'node:timers/promises';
import { runError } from '../errors/error.js';
import { option } from '../errors/option-names.js';
import type {
  BatchPayload,
  KafkaJsConsumer,
  OutgoingMessage,
  Position,
  Sender,
  Transaction,
} from './client.js';
import type { Listener, Member } from './member.js';
import { asTopicOffsets, describePartition } from './positions.js';

const ALL_REPLICAS = -1;
/** KafkaJS's own pause before a restart, where the error names none. */
const RESTART_MS = 300;

export class KafkaJsMember implements Member {
  groupId: string | undefined = undefined;
  hasPeers = false;

  constructor(private readonly consumer: KafkaJsConsumer) {}

  /**
   * KafkaJS cannot stop a consumer that is joining, and nothing shows when its own restart has begun to.
   * So that restart is called off and made here, where it can be awaited.
   */
  async run(listener: Listener): Promise<void> {
    const { consumer } = this;
    const leaving = new AbortController();
    let wake: (restartMs: number) => void;
    void listener.finished.then(() => {
      leaving.abort();
      wake(0);
    });
    const subscriptions = [
      consumer.on('consumer.crash', ({ payload: { error, restart } }) => {
        if (!restart) return listener.failed(error);
        listener.rebalancing();
        wake(error.retryTime ?? RESTART_MS);
      }),
      consumer.on('consumer.rebalancing', () => listener.rebalancing()),
      consumer.on('consumer.group_join', ({ payload: { groupId, isLeader, memberAssignment } }) => {
        this.groupId = groupId;
        this.hasPeers = !isLeader;
        const topics = Object.entries(memberAssignment);
        listener.assigned(topics.flatMap(([topic, all]) => all.map((partition) => ({ topic, partition }))));
      }),
    ];
    try {
      do {
        const woken = new Promise<number>((resolve) => {
          wake = resolve;
        });
        await consumer.run({
          autoCommit: false,
          eachBatchAutoResolve: false,
          eachBatch: (payload) => listener.batch(payload),
        });
        const restartMs = await woken;
        await consumer.stop();
        await sleep(restartMs, undefined, leaving).catch(() => undefined);
      } while (!leaving.signal.aborted);
    } finally {
      for (const unsubscribe of subscriptions) unsubscribe();
      if (this.groupId !== undefined) this.keepStopped();
    }
  }

  commit(position: Position, payload: BatchPayload): Promise<void> {
    return payload.commitOffsetsIfNecessary({ topics: asTopicOffsets(position) });
  }

  commitIn(transaction: Transaction, position: Position): Promise<void> {
    const offsets = { consumerGroupId: this.groupId, topics: asTopicOffsets(position) };
    return transaction.sendOffsets(offsets);
  }

  async send(sender: Sender, topic: string, messages: OutgoingMessage[]): Promise<boolean> {
    const counted = countingAttempts(messages);
    const acknowledged = await sender.send({ topic, acks: ALL_REPLICAS, messages: counted.messages });
    const [{ partition }] = messages;
    // KafkaJS leaves out the messages for a partition that it does not know, and reports success.
    if (partition !== undefined && Array.isArray(acknowledged) && acknowledged.length === 0) {
      throw runError('KAFKA_SEND_FAILED', `There is no ${describePartition({ topic, partition })}.`, {
        hint: `With ${option('keepPartitions')}, the output needs as many partitions as the input.`,
      });
    }
    const hasOneBroker = partition !== undefined || messages.length === 1;
    return hasOneBroker || counted.attempts <= 1;
  }

  /** A crash that was under way at the stop sets its restart afterwards. This lasts until the consumer's next use. */
  private keepStopped(): void {
    const { consumer } = this;
    const subscriptions = [
      // The restart's timer is set just after the event.
      consumer.on('consumer.crash', () => queueMicrotask(() => void consumer.stop())),
      consumer.on('consumer.connect', () => {
        for (const unsubscribe of subscriptions) unsubscribe();
      }),
    ];
  }
}

/**
 * When KafkaJS retries a send it deals the messages out afresh, yet skips each broker that has answered.
 * So it loses those that now fall to such a broker, as after a leader's move, and reports success.
 * Its public API shows no retry. What does is that each attempt deals the messages with `reduce`.
 */
function countingAttempts(messages: OutgoingMessage[]): { messages: OutgoingMessage[]; attempts: number } {
  const counted = { messages: [...messages], attempts: 0 };
  Object.defineProperty(counted.messages, 'reduce', {
    get() {
      counted.attempts++;
      return Array.prototype.reduce;
    },
  });
  return counted;
}
