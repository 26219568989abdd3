import type { OutgoingMessage } from './client.js';

/** Half of what a broker takes in one request by default. */
const REQUEST_BYTES = 512 * 1024;
/** A generous allowance for the lengths, offset and time that go with each message. */
const FRAME_BYTES = 32;

export interface Request {
  readonly topic: string;
  readonly messages: OutgoingMessage[];
  room: number;
}

/** Messages that wait to be sent, in requests that a broker will take. */
export class Outbox {
  /** To be sent one at a time, so that none overtakes another. */
  readonly requests: Request[] = [];
  private readonly open = new Map<string, Request>();

  get isFull(): boolean {
    return this.requests.length > this.open.size;
  }

  add(topic: string, message: OutgoingMessage): void {
    const size = sizeOf(message);
    let request = this.open.get(topic);
    if (!request || size > request.room) {
      request = { topic, messages: [], room: REQUEST_BYTES };
      this.requests.push(request);
      this.open.set(topic, request);
    }
    request.messages.push(message);
    request.room -= size;
  }
}

function sizeOf({ key, value, headers = {} }: OutgoingMessage): number {
  let size = FRAME_BYTES + Buffer.byteLength(key ?? '') + Buffer.byteLength(value ?? '');
  for (const [name, values = []] of Object.entries(headers))
    for (const part of Array.isArray(values) ? values : [values])
      size += Buffer.byteLength(name) + Buffer.byteLength(part);
  return size;
}
