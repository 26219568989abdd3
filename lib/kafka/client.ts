// The part of KafkaJS's interface that sqlx uses. Any client of this shape will do.

export type Headers = Record<string, Buffer | string | (Buffer | string)[] | undefined>;

export interface IncomingMessage {
  readonly key: Buffer | null;
  /** Null is a tombstone. */
  readonly value: Buffer | null;
  readonly headers?: Headers | undefined;
  readonly offset: string;
  /** In milliseconds, or -1 if there is none. */
  readonly timestamp: string;
}

export interface OutgoingMessage {
  key?: Buffer | string | null;
  value: Buffer | string | null;
  headers?: Headers;
  partition?: number;
  timestamp?: string;
}

export interface Partition {
  readonly topic: string;
  readonly partition: number;
}

export interface BatchPayload {
  readonly batch: Partition & { readonly messages: readonly IncomingMessage[] };
  resolveOffset(offset: string): void;
  commitOffsetsIfNecessary(offsets: {
    topics: { topic: string; partitions: { partition: number; offset: string }[] }[];
  }): Promise<void>;
  heartbeat(): Promise<void>;
  isRunning(): boolean;
  isStale(): boolean;
}

export interface KafkaConsumer {
  run(config: {
    autoCommit: boolean;
    eachBatchAutoResolve: boolean;
    eachBatch(payload: BatchPayload): Promise<void>;
  }): Promise<void>;
  stop(): Promise<void>;
  /** Gives what removes the listener. */
  on(
    event: 'consumer.crash',
    listener: (event: { payload: { error: Error; restart: boolean } }) => void,
  ): () => void;
}

export interface KafkaProducer {
  /** Resolves once the brokers have acknowledged the messages. */
  send(record: { topic: string; acks: number; messages: OutgoingMessage[] }): Promise<unknown>;
}
