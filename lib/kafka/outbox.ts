import type { KafkaProducer, OutgoingMessage } from './client.js';

/** Half of what a broker takes in one request by default. */
const REQUEST_BYTES = 512 * 1024;
const ALL_REPLICAS = -1;
/** A generous allowance for the lengths, offset and time that go with each message. */
const FRAME_BYTES = 32;

/** Messages that wait to go to one topic, in requests that a broker will take. */
export class Outbox {
  private readonly requests: OutgoingMessage[][] = [];
  private room = 0;

  constructor(readonly topic: string) {}

  get isFull(): boolean {
    return this.requests.length > 1;
  }

  add(message: OutgoingMessage): void {
    const size = sizeOf(message);
    if (size > this.room) {
      this.requests.push([]);
      this.room = REQUEST_BYTES;
    }
    this.requests[this.requests.length - 1].push(message);
    this.room -= size;
  }

  /** One request at a time, so that none overtakes another. */
  async sendWith(producer: KafkaProducer): Promise<void> {
    for (const messages of this.requests)
      await producer.send({ topic: this.topic, acks: ALL_REPLICAS, messages });
  }
}

function sizeOf({ key, value, headers = {} }: OutgoingMessage): number {
  const parts = [key, value, ...Object.entries(headers).flat(2)];
  return parts.reduce((size, part) => size + Buffer.byteLength(part ?? ''), FRAME_BYTES);
}
