import type {
  ConfluentConsumer,
  KafkaConsumer,
  OutgoingMessage,
  Position,
  Sender,
  Transaction,
} from './client.js';
import type { Listener, Member } from './member.js';
import { asTopicOffsets, nameOf } from './positions.js';

const LOOK_MS = 100;

/** It has `on` and `stop` too, but they only throw. */
export function isConfluent(consumer: KafkaConsumer): consumer is ConfluentConsumer {
  return 'assignment' in consumer;
}

export class ConfluentMember implements Member {
  constructor(private readonly consumer: ConfluentConsumer) {}

  async run(listener: Listener): Promise<void> {
    const { consumer } = this;
    let known = '';
    // The client has no events, and its callback for rebalances is set when the consumer is made.
    const lookAtAssignment = (): void => {
      try {
        const partitions = consumer.assignment();
        const names = partitions.map(nameOf).sort().join();
        if (names === known) return;
        known = names;
        if (partitions.length > 0) listener.assigned(partitions);
        else listener.rebalancing();
      } catch (error) {
        listener.failed(error);
      }
    };
    await consumer.run({
      eachBatchAutoResolve: false,
      eachBatch(payload) {
        lookAtAssignment();
        return listener.batch(payload);
      },
    });
    const timer = setInterval(lookAtAssignment, LOOK_MS);
    await listener.finished;
    clearInterval(timer);
    // It has no other way to stop.
    await consumer.disconnect();
  }

  commit(position: Position): Promise<void> {
    return this.consumer.commitOffsets([position]);
  }

  commitIn(transaction: Transaction, position: Position): Promise<void> {
    const offsets = { consumer: this.consumer, topics: asTopicOffsets(position) };
    return transaction.sendOffsets(offsets);
  }

  async send(sender: Sender, topic: string, messages: OutgoingMessage[]): Promise<boolean> {
    // It rewrites the messages that it is given, and an aborted transaction sends them again.
    await sender.send({ topic, messages: messages.map((message) => ({ ...message })) });
    return true;
  }
}
