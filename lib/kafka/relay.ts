import { isRowError, rowError, type SqlxError } from '../errors/error.js';
import type { BatchPayload, IncomingMessage, OutgoingMessage, Partition } from './client.js';
import { hasTimestamp, type MessageQuery } from './message-query.js';
import type { KafkaOptions } from './options.js';
import { Outbox } from './outbox.js';

/** How long the query may compute, and a send may take, before the group hears from us. The client drops a heartbeat that is not due. */
const HEARTBEAT_MS = 250;

/** A stretch of a batch, whose output is sent and then committed as one. */
interface Slice {
  /** The index of the first message that is not in it. */
  end: number;
  readonly rows: Outbox;
  readonly deadLetters: Outbox | undefined;
  /** What the message at `end` threw, if that must stop the run. */
  failure?: { readonly error: unknown };
}

/** Takes batches from the consumer to the producer. */
export class Relay {
  private isStopped = false;

  constructor(
    private readonly query: MessageQuery,
    private readonly options: KafkaOptions,
    private readonly fail: (error: unknown) => void,
  ) {}

  stop(): void {
    this.isStopped = true;
  }

  /** Throws only the consumer's own errors: that is how it learns of a rebalance. */
  async handle(payload: BatchPayload): Promise<void> {
    const { batch } = payload;
    const isWanted = (): boolean => !this.isStopped && payload.isRunning() && !payload.isStale();
    for (let start = 0; start < batch.messages.length && isWanted(); ) {
      const slice = this.sliceFrom(batch, start);
      const isAcknowledged = await withHeartbeats(payload, this.send(slice));
      if (!isAcknowledged || payload.isStale()) return;
      if (slice.end > start) await commit(payload, batch.messages[slice.end - 1]);
      if (slice.failure) return this.fail(slice.failure.error);
      await payload.heartbeat();
      start = slice.end;
    }
  }

  private sliceFrom(batch: BatchPayload['batch'], start: number): Slice {
    const { to, deadLetters } = this.options;
    const slice: Slice = {
      end: start,
      rows: new Outbox(to),
      deadLetters: deadLetters === undefined ? undefined : new Outbox(deadLetters),
    };
    const deadline = performance.now() + HEARTBEAT_MS;
    const hasRoom = (): boolean =>
      !slice.rows.isFull && !slice.deadLetters?.isFull && performance.now() < deadline;
    do {
      const message = batch.messages[slice.end];
      try {
        for (const value of this.valuesFor(message, batch))
          slice.rows.add(this.outgoing(value, message, batch));
      } catch (error) {
        if (!isRowError(error)) return { ...slice, failure: { error } };
        if (!slice.deadLetters) return { ...slice, failure: { error: located(error, message, batch) } };
        slice.deadLetters.add(deadLetter(error, message, batch));
      }
    } while (++slice.end < batch.messages.length && hasRoom());
    return slice;
  }

  private valuesFor(message: IncomingMessage, from: Partition): (Buffer | null)[] {
    if (message.value !== null) return this.query(message, from);
    return this.options.tombstones === 'drop' ? [] : [null];
  }

  private outgoing(
    value: Buffer | null,
    message: IncomingMessage,
    { partition }: Partition,
  ): OutgoingMessage {
    const outgoing: OutgoingMessage = { key: message.key, value, headers: message.headers ?? {} };
    if (hasTimestamp(message)) outgoing.timestamp = message.timestamp;
    if (this.options.keepPartitions) outgoing.partition = partition;
    return outgoing;
  }

  /** The producer has made its own retries by the time that it fails. */
  private async send({ rows, deadLetters }: Slice): Promise<boolean> {
    try {
      await rows.sendWith(this.options.producer);
      await deadLetters?.sendWith(this.options.producer);
      return true;
    } catch (error) {
      this.fail(error);
      return false;
    }
  }
}

/** A failed heartbeat is thrown only once the work is done, so that no send outlives its batch. */
async function withHeartbeats<Result>(payload: BatchPayload, work: Promise<Result>): Promise<Result> {
  let timer: NodeJS.Timeout | undefined;
  const tick = (): Promise<'due'> =>
    new Promise((resolve) => {
      timer = setTimeout(resolve, HEARTBEAT_MS, 'due');
    });
  try {
    while ((await Promise.race([work, tick()])) === 'due') await payload.heartbeat();
  } finally {
    clearTimeout(timer);
    await work;
  }
  return work;
}

/** Kafka keeps the offset of the next message to read. */
async function commit(payload: BatchPayload, last: IncomingMessage): Promise<void> {
  const { topic, partition } = payload.batch;
  const offset = String(BigInt(last.offset) + 1n);
  payload.resolveOffset(last.offset);
  await payload.commitOffsetsIfNecessary({ topics: [{ topic, partitions: [{ partition, offset }] }] });
}

/** It gets a new timestamp, so that the topic's retention counts from the failure. */
function deadLetter(
  error: SqlxError,
  message: IncomingMessage,
  { topic, partition }: Partition,
): OutgoingMessage {
  const headers = {
    ...message.headers,
    'sqlx-error-code': error.code,
    'sqlx-error-message': error.message,
    'sqlx-topic': topic,
    'sqlx-partition': String(partition),
    'sqlx-offset': message.offset,
  };
  return { key: message.key, value: message.value, headers };
}

function located(
  { code, reason, details }: SqlxError,
  { offset }: IncomingMessage,
  { topic, partition }: Partition,
): SqlxError {
  const wayOut = 'To go on past bad records, name a topic for them with the option deadLetters.';
  return rowError(code, reason, {
    ...details,
    source: `offset ${offset} in partition ${partition} of ${topic}`,
    hint: details.hint ? `${details.hint}\n${wayOut}` : wayOut,
  });
}
