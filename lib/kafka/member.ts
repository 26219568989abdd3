import type { BatchPayload, OutgoingMessage, Partition, Position, Sender, Transaction } from './client.js';

/** What a member of a consumer group hears. */
export interface Listener {
  /** Throws only the consumer's own errors: that is how the consumer learns of a rebalance. */
  batch(payload: BatchPayload): Promise<void>;
  /** The partitions may go to others. `assigned` will say. */
  rebalancing(): void;
  assigned(partitions: readonly Partition[]): void;
  failed(error: unknown): void;
  /** Resolves when the member is to leave the group. */
  readonly finished: Promise<void>;
}

/** A place in a consumer group. All that differs between the clients is behind it. */
export interface Member {
  /** Known once it has joined, if the client tells. */
  readonly groupId?: string | undefined;
  /** True if the group is known to have another member. */
  readonly hasPeers?: boolean;
  /** Joins the group, and resolves once it has left. */
  run(listener: Listener): Promise<void>;
  /** Commits from within a batch, where a failure is the consumer's to deal with. */
  commit(position: Position, payload: BatchPayload): Promise<void>;
  commitIn(transaction: Transaction, position: Position): Promise<void>;
  /** Gives false if some of the messages may not have been written. */
  send(sender: Sender, topic: string, messages: OutgoingMessage[]): Promise<boolean>;
}
