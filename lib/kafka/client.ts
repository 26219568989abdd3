// What sqlx uses of KafkaJS and of Confluent's client. It depends on neither.

export type Headers = Record<string, Buffer | string | (Buffer | string)[] | undefined>;

export interface KafkaMessage {
  readonly key: Buffer | null;
  /** Null is a tombstone. */
  readonly value: Buffer | null;
  readonly headers?: Headers | undefined;
  readonly offset: string;
  /** In milliseconds. It is -1 or empty if there is none. */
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

/** As Kafka counts: the offset is that of the next message to read. */
export interface Position extends Partition {
  readonly offset: string;
}

export interface TopicOffsets {
  topic: string;
  partitions: { partition: number; offset: string }[];
}

export interface Batch extends Partition {
  readonly messages: readonly KafkaMessage[];
  /** The partition's end. It is negative while the client does not know it. */
  readonly highWatermark?: string;
  /** It can be past the last message, where a transaction's marker follows that. */
  lastOffset?(): string;
}

export interface BatchPayload {
  readonly batch: Batch;
  resolveOffset(offset: string): void;
  commitOffsetsIfNecessary(offsets?: { topics: TopicOffsets[] }): Promise<void>;
  heartbeat(): Promise<void>;
  isRunning(): boolean;
  isStale(): boolean;
}

interface RunConfig {
  eachBatchAutoResolve: boolean;
  eachBatch(payload: BatchPayload): Promise<void>;
}

interface EitherConsumer {
  commitOffsets(positions: Position[]): Promise<void>;
  seek(position: Position): void;
}

export interface KafkaJsEvents {
  'consumer.connect': unknown;
  'consumer.rebalancing': unknown;
  'consumer.crash': { error: Error & { retryTime?: number }; restart: boolean };
  'consumer.group_join': { groupId: string; isLeader: boolean; memberAssignment: Record<string, number[]> };
}

/** Gives what removes the listener. */
type On<Name extends keyof KafkaJsEvents> = (
  name: Name,
  listener: (event: { payload: KafkaJsEvents[Name] }) => void,
) => () => void;

export interface KafkaJsConsumer extends EitherConsumer {
  run(config: RunConfig & { autoCommit: boolean }): Promise<void>;
  stop(): Promise<void>;
  on: On<'consumer.connect'> & On<'consumer.rebalancing'> & On<'consumer.crash'> & On<'consumer.group_join'>;
}

export interface ConfluentConsumer extends EitherConsumer {
  run(config: RunConfig): Promise<void>;
  disconnect(): Promise<void>;
  assignment(): Partition[];
}

export type KafkaConsumer = KafkaJsConsumer | ConfluentConsumer;

export interface Sender {
  /** Resolves once the brokers have acknowledged the messages, with an entry for each partition. */
  send(record: { topic: string; acks?: number; messages: OutgoingMessage[] }): Promise<unknown>;
}

export interface Transaction extends Sender {
  /** KafkaJS also wants the group's id here, and Confluent's client the consumer. */
  sendOffsets(offsets: { topics: TopicOffsets[] }): Promise<void>;
  commit(): Promise<void>;
  abort(): Promise<void>;
}

export interface KafkaProducer extends Sender {
  transaction?(): Promise<Transaction>;
}

export interface KafkaAdmin {
  fetchTopicOffsets(topic: string): Promise<{ partition: number; high: string }[]>;
  fetchOffsets(query: { groupId: string; topics: string[] }): Promise<TopicOffsets[]>;
}
