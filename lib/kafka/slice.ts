import { isRowError, rowError, type SqlxError } from '../errors/error.js';
import type { Batch, KafkaMessage, OutgoingMessage, Partition } from './client.js';
import { hasTimestamp } from './facts.js';
import { headersOf } from './headers.js';
import { Outbox } from './outbox.js';
import { describePartition } from './positions.js';
import type { MessageQuery } from './query.js';
import type { Row } from './rows.js';
import type { Stream, Yield } from './stream.js';

/** How long the query may compute before its rows are sent, and the group hears from us. */
const SLICE_MS = 250;

/** A stretch of a batch, whose output is sent and then committed as one. */
export class Slice {
  readonly outbox = new Outbox();
  readonly counts = { records: 0, rows: 0, skipped: 0, late: 0 };
  /** What the message after the slice threw, if that must stop the run. */
  failure: { readonly error: unknown } | undefined = undefined;

  constructor(
    private readonly query: MessageQuery,
    private readonly from: Partition,
  ) {}

  /** Takes messages from `start` until it is full, and gives the index of the first that it has not taken. */
  async fill(stream: Stream, { messages }: Batch, start: number): Promise<number> {
    const deadline = performance.now() + SLICE_MS;
    let end = start;
    try {
      do {
        const message = messages[end];
        if (message.value === null) this.addTombstone(message);
        else if (this.query.mayWait) await this.addAwaited(stream, message);
        else this.add(stream.push(message.value, message, this.from), message);
        this.counts.records++;
      } while (++end < messages.length && !this.outbox.isFull && performance.now() < deadline);
    } catch (error) {
      this.failure = { error };
    }
    return end;
  }

  async addDue(stream: Stream): Promise<void> {
    this.add(await this.encoded(await stream.tick()), undefined);
  }

  private async addAwaited(stream: Stream, message: KafkaMessage): Promise<void> {
    const { decode } = this.query.options;
    const { topic, partition } = this.from;
    let record: unknown = message.value;
    try {
      if (decode) record = await decode({ ...message, value: message.value as Buffer, topic, partition });
    } catch (error) {
      return this.reject(codecError('decode', error), message);
    }
    this.add(await this.encoded(await stream.pushAndWait(record, message, this.from)), message);
  }

  private async encoded(given: Yield): Promise<Yield> {
    const { encode } = this.query.options;
    if (!encode) return given;
    const { faults } = given;
    const rows: Row[] = [];
    for (const row of given.rows) {
      try {
        const value = await encode(row.value as Record<string, unknown>, row.topic);
        rows.push({ ...row, value: messageValue(value) });
      } catch (error) {
        faults.push(codecError('encode', error));
      }
    }
    return { rows, faults };
  }

  /** `message` is the one that was just read. */
  private add({ rows, faults }: Yield, message: KafkaMessage | undefined): void {
    const { rowsHaveMessages, options } = this.query;
    // With no state, a bad message can be mended and sent again, so none of its rows goes out.
    if (faults.length > 0 && !options.state) {
      this.reject(faults[0], message);
      return;
    }
    for (const { topic, key, value } of rows) {
      const outgoing = this.outgoing(
        value as OutgoingMessage['value'],
        rowsHaveMessages ? message : undefined,
      );
      if (key !== undefined) outgoing.key = key;
      this.outbox.add(topic, outgoing);
    }
    this.counts.rows += rows.length;
    // The fault of a group's row names no record, and is not that of the message that closed its window.
    for (const fault of faults)
      this.reject(fault, rowsHaveMessages || fault.record !== undefined ? message : undefined);
  }

  private addTombstone(message: KafkaMessage): void {
    const { forwardsTombstones, options } = this.query;
    if (forwardsTombstones) this.outbox.add(options.to as string, this.outgoing(null, message));
  }

  private outgoing(value: OutgoingMessage['value'], message: KafkaMessage | undefined): OutgoingMessage {
    const outgoing: OutgoingMessage = message
      ? { key: message.key, value, headers: headersOf(message) }
      : { value };
    if (message && hasTimestamp(message)) outgoing.timestamp = message.timestamp;
    if (this.query.options.keepPartitions) outgoing.partition = this.from.partition;
    return outgoing;
  }

  private reject(error: SqlxError, message: KafkaMessage | undefined): void {
    const { deadLetters } = this.query.options;
    const isUntimely = error.code === 'LATE_ROW' || error.code === 'FUTURE_ROW';
    if (deadLetters !== undefined) this.outbox.add(deadLetters, deadLetter(error, message, this.from));
    else if (!isUntimely) throw located(error, message, this.from);
    this.counts[isUntimely ? 'late' : 'skipped']++;
  }
}

function messageValue(value: unknown): OutgoingMessage['value'] {
  if (value === null || typeof value === 'string' || Buffer.isBuffer(value)) return value;
  if (value instanceof Uint8Array) return Buffer.from(value);
  throw new TypeError('It must give bytes, text or null.');
}

/** An error that may pass, as when a schema registry is down, is no fault of the message: it ends the run. */
function codecError(codec: 'decode' | 'encode', cause: unknown): SqlxError {
  if (Object(cause).retriable === true) throw cause;
  if (isRowError(cause)) return cause;
  const code = codec === 'decode' ? 'KAFKA_DECODE_FAILED' : 'KAFKA_ENCODE_FAILED';
  return rowError(code, `The function ${codec} failed: ${Object(cause).message ?? cause}`, { cause });
}

/** It gets a new timestamp, so that the topic's retention counts from the failure. */
function deadLetter(
  error: SqlxError,
  message: KafkaMessage | undefined,
  { topic, partition }: Partition,
): OutgoingMessage {
  const why = { 'sqlx-error-code': error.code, 'sqlx-error-message': error.message };
  if (!message) return { value: '', headers: why };
  const where = { 'sqlx-topic': topic, 'sqlx-partition': String(partition), 'sqlx-offset': message.offset };
  return { key: message.key, value: message.value, headers: { ...headersOf(message), ...why, ...where } };
}

function located(
  { code, reason, details }: SqlxError,
  message: KafkaMessage | undefined,
  from: Partition,
): SqlxError {
  const wayOut = 'To go on past bad records, name a topic for them with the option deadLetters.';
  return rowError(code, reason, {
    ...details,
    source: message && `offset ${message.offset} in ${describePartition(from)}`,
    hint: details.hint ? `${details.hint}\n${wayOut}` : wayOut,
  });
}
