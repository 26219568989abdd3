import type { BatchPayload, Partition, Position } from './client.js';
import type { Heartbeats } from './heartbeats.js';
import { nameOf, positionIn } from './positions.js';
import { Relay } from './relay.js';
import { Slice } from './slice.js';

/** For a query with no state: the group's offsets are all that there is to keep. */
export class StatelessRelay extends Relay {
  private readonly stream = this.query.open();
  /** The assigned partitions in which the group may have no offset yet. */
  private unmarked = new Set<string>();

  close(): void {
    this.stream.close();
  }

  protected async takeOver(partitions: readonly Partition[]): Promise<void> {
    this.unmarked = new Set(partitions.map(nameOf));
  }

  protected async relay(
    payload: BatchPayload,
    heartbeats: Heartbeats,
    isWanted: () => boolean,
  ): Promise<void> {
    const { batch } = payload;
    // A group with no offset starts at the end. Until it has one, a stop would skip all that comes meanwhile.
    if (this.unmarked.has(nameOf(batch))) {
      await this.member.commit(positionIn(batch, 0), payload);
      this.unmarked.delete(nameOf(batch));
    }
    for (let start = 0; start < batch.messages.length && isWanted(); ) {
      const slice = new Slice(this.query, batch);
      const end = await slice.fill(this.stream, batch, start);
      if (slice.failure) this.failed(slice.failure.error);
      if (end === start) return;
      const position = positionIn(batch, end);
      if (!(await this.deliver(slice, position, heartbeats))) return;
      payload.resolveOffset(batch.messages[end - 1].offset);
      this.tally.add(slice.counts);
      this.tally.reach(position, batch);
      if (!this.query.options.transactional) await this.member.commit(position, payload);
      await heartbeats.beat();
      start = end;
    }
  }

  /** Gives whether the slice is done with. */
  private async deliver({ outbox }: Slice, position: Position, heartbeats: Heartbeats): Promise<boolean> {
    try {
      if (this.query.options.transactional)
        return await this.delivery.transact(outbox, position, () => heartbeats.beat());
      await this.delivery.send(outbox);
      return heartbeats.isOurs;
    } catch (error) {
      this.failed(error);
      return false;
    }
  }
}
