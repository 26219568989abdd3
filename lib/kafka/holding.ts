import { runError } from '../errors/error.js';
import { option } from '../errors/option-names.js';
import { toInt64 } from '../values/int64.js';
import type { Int64 } from '../values/value.js';
import type { Batch, Partition, Position } from './client.js';
import type { StateOptions } from './options.js';
import { describePartition, nameOf, positionIn } from './positions.js';
import type { MessageQuery } from './query.js';
import { type Shelf, shelfIn } from './store.js';
import type { Stream } from './stream.js';

/** How long a partition may hold the watermark back before that is warned of. */
const PATIENCE_MS = 60_000;

/** What a snapshot has of each partition. The time is in microseconds. */
interface Saved extends Position {
  readonly time: string | null;
}

interface Input extends Partition {
  /** That of the next message to count. It is unknown until one has come. */
  offset: string | undefined;
  /** The newest event time of its rows. */
  time: Int64;
  quietMs: number;
  /** Whether the consumer has been sent back to `offset`, so that a gap after it is in the log itself. */
  isSought: boolean;
  /** Whether no message has come since the restore. */
  isResuming: boolean;
}

/**
 * A stream with state, and how far it has read each of its partitions. The two are saved as one, and
 * reading always goes on from there. So any snapshot is right, even an old one or a deposed member's.
 */
export class Holding {
  readonly stream: Stream;
  private readonly shelf: Shelf<Saved[]>;
  private readonly inputs = new Map<string, Input>();
  private hasChanged = false;
  private isCommitted = false;

  constructor(
    private readonly query: MessageQuery,
    private readonly state: StateOptions,
    name: string,
  ) {
    this.shelf = shelfIn(state.store, name, (warning) => query.warn(warning));
    this.stream = query.open();
    if (state.scope === 'topic') this.stream.run.clock.holdAt(-Infinity);
  }

  get partitions(): Partition[] {
    return [...this.inputs.values()];
  }

  get positions(): Position[] {
    return [...this.inputs.values()].flatMap(({ topic, partition, offset }) =>
      offset === undefined ? [] : { topic, partition, offset },
    );
  }

  async restore(): Promise<void> {
    for (const { offset, time, ...partition } of (await this.shelf.restore(this.stream.run)) ?? []) {
      const restored = { offset, time: time === null ? -Infinity : toInt64(BigInt(time)), isResuming: true };
      Object.assign(this.include(partition), restored);
    }
  }

  async save(): Promise<void> {
    if (!this.hasChanged) return;
    const saved = this.positions.map((position) => {
      const { time } = this.include(position);
      return { ...position, time: time === -Infinity ? null : String(time) };
    });
    await this.shelf.save(this.stream.run, saved);
    this.hasChanged = false;
    this.isCommitted = false;
  }

  /** Follows a save. It only shows the group's progress, so one that fails can wait for the next turn. */
  async commit(): Promise<void> {
    const { positions } = this;
    if (this.isCommitted || positions.length === 0) return;
    this.isCommitted = await this.query.options.consumer.commitOffsets(positions).then(
      () => true,
      () => false,
    );
  }

  include({ topic, partition }: Partition): Input {
    const name = nameOf({ topic, partition });
    const fresh = { offset: undefined, time: -Infinity, quietMs: 0, isSought: false, isResuming: false };
    const input = this.inputs.get(name) ?? { topic, partition, ...fresh };
    this.inputs.set(name, input);
    return input;
  }

  /** Sends the consumer to where the state has got to, whatever the group has committed. */
  resume(): void {
    this.isCommitted = false;
    for (const input of this.inputs.values()) input.isSought = false;
    for (const position of this.positions) this.query.options.consumer.seek(position);
  }

  /** Gives how many of a batch's messages the state has counted, or undefined where it may lack some before them. */
  async countedIn(batch: Batch): Promise<number | undefined> {
    const input = this.include(batch);
    if (input.offset === undefined) return this.begin(input, batch);
    const [next, first] = [BigInt(input.offset), BigInt(batch.messages[0].offset)];
    const end = BigInt(batch.highWatermark ?? -1);
    if (end >= 0n && next > end) throw pastTheEnd(input, end);
    if (first > next && !input.isSought) {
      input.isSought = true;
      this.query.options.consumer.seek({
        topic: input.topic,
        partition: input.partition,
        offset: input.offset,
      });
      return undefined;
    }
    // One offset is what a transaction's marker takes.
    if (input.isResuming && first > next + 1n) {
      const message = `The state has read ${describePartition(input)} up to offset ${next}, but the next message there is ${first}. Those between were deleted, compacted or aborted.`;
      this.query.warn({ code: 'KAFKA_OFFSETS_MISSING', message });
    }
    input.isResuming = false;
    const unread = batch.messages.findIndex(({ offset }) => BigInt(offset) >= next);
    return unread < 0 ? batch.messages.length : unread;
  }

  /** Notes that the stream has taken a partition's messages up to a position. */
  reach(position: Position): void {
    const input = this.include(position);
    const time = this.stream.run.clock.takeRecent();
    if (time > input.time) input.time = time;
    if (time > -Infinity) input.quietMs = 0;
    input.offset = position.offset;
    input.isSought = false;
    this.hasChanged = true;
    this.holdBack();
  }

  /** Counts time in which the member has waited for messages. */
  waited(ms: number): void {
    const { clock, options } = this.stream.run;
    if (clock.newest === -Infinity) return;
    for (const input of this.inputs.values()) input.quietMs += ms;
    if (options.idle !== undefined) clock.waited(ms, options.idle);
    else this.warnOfSilence();
    this.holdBack();
  }

  /** Notes that rows have left the state with no message behind them. */
  touch(): void {
    this.hasChanged = true;
  }

  /** The first snapshot is saved at once, so that a stop before the next loses nothing. */
  private async begin(input: Input, batch: Batch): Promise<number> {
    input.offset = positionIn(batch, 0).offset;
    if (input.offset !== '0') {
      const message = `The store has nothing of ${describePartition(input)}, so the state lacks what came before offset ${input.offset}.`;
      this.query.warn({ code: 'KAFKA_STATE_STARTED', message });
    }
    this.touch();
    await this.save();
    return 0;
  }

  /** A topic's event time is the least of its active partitions'. */
  private holdBack(): void {
    if (this.state.scope !== 'topic') return;
    const { clock, options } = this.stream.run;
    let least: Int64 = Infinity;
    for (const { time, quietMs } of this.inputs.values())
      if (quietMs < (options.idle ?? Infinity) && time < least) least = time;
    clock.holdAt(least);
  }

  private warnOfSilence(): void {
    const inputs = [...this.inputs.values()];
    const silent = inputs.find(({ quietMs }) => quietMs >= PATIENCE_MS);
    if (!silent || inputs.every(({ quietMs }) => quietMs >= PATIENCE_MS / 2)) return;
    const message = `No row has come from ${describePartition(silent)} for a minute, and it holds the watermark back. To go on without it, set ${option('idle')}.`;
    this.query.warn({ code: 'KAFKA_PARTITION_SILENT', message });
  }
}

function pastTheEnd(input: Input, end: bigint): Error {
  const reason = `The state has read ${describePartition(input)} up to offset ${input.offset}, but it ends at ${end}.`;
  return runError('CHECKPOINT_MISMATCH', reason, {
    hint: 'If the topic was made anew, start afresh with an empty store.',
  });
}
