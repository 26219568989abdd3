import { durationOf } from '../api/durations.js';
import type { BatchPayload, Partition } from './client.js';
import type { Heartbeats } from './heartbeats.js';
import type { Holding } from './holding.js';
import { Holdings } from './holdings.js';
import type { Member } from './member.js';
import type { StateOptions } from './options.js';
import { positionIn } from './positions.js';
import type { MessageQuery } from './query.js';
import { Relay } from './relay.js';
import { Slice } from './slice.js';

const TICK_MS = 100;

/** For a query with state. A snapshot is saved only between turns, when every row that has left the state is acknowledged. */
export class StatefulRelay extends Relay {
  private readonly holdings: Holdings;
  private readonly saveEveryMs: number;
  private readonly ticker: NodeJS.Timeout;
  private savedAt = performance.now();
  private isTicking = false;
  /** During a rebalance no message can come, and another member may be taking over. So time stands still. */
  private isRebalancing = true;

  constructor(query: MessageQuery, member: Member, state: StateOptions) {
    super(query, member);
    this.holdings = new Holdings(query, state);
    this.saveEveryMs = Number(durationOf(state.saveEvery ?? '5s', 'state.saveEvery')) / 1000;
    this.ticker = setInterval(() => {
      if (this.isTicking || this.isStopped) return;
      this.isTicking = true;
      void this.inTurn(() => this.tick());
    }, TICK_MS);
  }

  close(): void {
    clearInterval(this.ticker);
    this.holdings.close();
  }

  override stop(): void {
    void this.inTurn(() => this.holdings.save());
    super.stop();
  }

  /** The next owner of a partition repeats the rows since its last snapshot, so that is brought up to date. */
  override rebalancing(): void {
    super.rebalancing();
    void this.inTurn(() => {
      this.isRebalancing = true;
      return this.holdings.save();
    });
  }

  protected async takeOver(partitions: readonly Partition[]): Promise<void> {
    await this.holdings.assign(partitions, this.member.hasPeers);
    this.isRebalancing = false;
    this.turns.takeFreeMs();
  }

  protected async relay(
    payload: BatchPayload,
    heartbeats: Heartbeats,
    isWanted: () => boolean,
  ): Promise<void> {
    const { batch } = payload;
    const holding = this.holdings.of(batch);
    try {
      let done = await holding?.countedIn(batch);
      if (!holding || done === undefined) return;
      while (done < batch.messages.length && isWanted()) {
        const slice = new Slice(this.query, batch);
        done = await slice.fill(holding.stream, batch, done);
        const position = positionIn(batch, done);
        holding.reach(position);
        await this.deliver(slice, holding);
        this.tally.reach(position, batch);
        await heartbeats.beat();
      }
      if (done > 0 && heartbeats.isOurs) payload.resolveOffset(batch.messages[done - 1].offset);
    } catch (error) {
      this.failed(error);
    }
  }

  private async tick(): Promise<void> {
    this.isTicking = false;
    // A process that was suspended has not seen that the input was quiet.
    const waitedMs = Math.min(this.turns.takeFreeMs(), 2 * TICK_MS);
    if (this.isRebalancing) return;
    for (const holding of this.holdings.all) {
      if (holding.positions.length === 0) continue;
      holding.waited(waitedMs);
      await this.deliver(new Slice(this.query, holding.partitions[0]), holding);
    }
    if (performance.now() < this.savedAt + this.saveEveryMs) return;
    await this.holdings.save();
    this.savedAt = performance.now();
  }

  /** Sends a slice, with the rows that the passing of time has made ready. */
  private async deliver(slice: Slice, holding: Holding): Promise<void> {
    if (!slice.failure) await slice.addDue(holding.stream);
    if (slice.outbox.requests.length > 0) holding.touch();
    await this.delivery.send(slice.outbox);
    this.tally.add(slice.counts);
    if (slice.failure) throw slice.failure.error;
  }
}
