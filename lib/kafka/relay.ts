import type { BatchPayload, Partition } from './client.js';
import { Delivery } from './delivery.js';
import { Heartbeats } from './heartbeats.js';
import type { Listener, Member } from './member.js';
import { markEnds } from './new-group.js';
import type { MessageQuery } from './query.js';
import { Tally } from './stats.js';
import { Turns } from './turns.js';

/** Takes batches from the consumer to the producer. It does one thing at a time, in the order that it hears of them. */
export abstract class Relay implements Listener {
  readonly finished: Promise<void>;
  readonly tally = new Tally();
  failure: { readonly error: unknown } | undefined = undefined;

  protected readonly delivery: Delivery;
  protected readonly turns = new Turns();
  protected isStopped = false;
  private finish!: () => void;

  constructor(
    protected readonly query: MessageQuery,
    protected readonly member: Member,
  ) {
    this.delivery = new Delivery(member, query.options.producer);
    this.finished = new Promise((resolve) => {
      this.finish = resolve;
    });
  }

  /** Frees what the query holds, once the member has left. */
  abstract close(): void;
  protected abstract takeOver(partitions: readonly Partition[]): Promise<void>;
  /** `isWanted` says whether to go on with the batch. */
  protected abstract relay(
    payload: BatchPayload,
    heartbeats: Heartbeats,
    isWanted: () => boolean,
  ): Promise<void>;

  stop(): void {
    this.isStopped = true;
    void this.turns.take(async () => this.finish());
  }

  failed(error: unknown): void {
    this.failure ??= { error };
    this.stop();
  }

  rebalancing(): void {
    void this.inTurn(async () => this.tally.assign([]));
  }

  assigned(partitions: readonly Partition[]): void {
    const { fromEnd, consumer } = this.query.options;
    if (this.isStopped) return;
    void this.inTurn(async () => {
      this.tally.assign(partitions);
      await this.takeOver(partitions);
      if (fromEnd && partitions.length > 0) await markEnds(partitions, fromEnd, this.member, consumer);
    });
  }

  async batch(payload: BatchPayload): Promise<void> {
    const heartbeats = new Heartbeats(payload);
    const isWanted = (): boolean => !this.isStopped && payload.isRunning() && heartbeats.isOurs;
    try {
      await this.turns.take(async () => {
        if (isWanted()) await this.relay(payload, heartbeats, isWanted);
      });
    } finally {
      heartbeats.end();
    }
  }

  /** For work of the relay's own. Its failure ends the run, and nothing is done after one. */
  protected inTurn(work: () => Promise<void>): Promise<void> {
    return this.turns.take(async () => {
      if (!this.failure) await work().catch((error) => this.failed(error));
    });
  }
}
