import type { Batch, Partition, Position, TopicOffsets } from './client.js';

/** It is unique, since a partition's number has no dash, and fit for a file's name, as a topic's is. */
export function nameOf({ topic, partition }: Partition): string {
  return `${topic}-${partition}`;
}

export function describePartition({ topic, partition }: Partition): string {
  return `partition ${partition} of ${topic}`;
}

/** Where reading goes on once the first `count` messages of a batch are done. */
export function positionIn(batch: Batch, count: number): Position {
  const { topic, partition, messages } = batch;
  const offset =
    messages[count]?.offset ?? String(BigInt(batch.lastOffset?.() ?? messages[count - 1].offset) + 1n);
  return { topic, partition, offset };
}

export function asTopicOffsets({ topic, partition, offset }: Position): TopicOffsets[] {
  return [{ topic, partitions: [{ partition, offset }] }];
}
