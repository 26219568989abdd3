import { invalidOption } from '../api/check-options.js';
import type { KafkaConsumer, Partition } from './client.js';
import type { Member } from './member.js';
import type { FromEnd } from './options.js';
import { nameOf } from './positions.js';

/**
 * Commits the end of each partition in which the group has no offset. Only a message shows where a client has
 * started, so the ends must be asked for. So must the offsets: Confluent's consumer gives 0 as none.
 */
export async function markEnds(
  partitions: readonly Partition[],
  { admin, groupId }: FromEnd,
  member: Member,
  consumer: KafkaConsumer,
): Promise<void> {
  if ((member.groupId ?? groupId) !== groupId)
    throw invalidOption(
      `The option fromEnd names the group ${groupId}, but the consumer is in ${member.groupId}.`,
    );
  const topics = [...new Set(partitions.map(({ topic }) => topic))];
  const fresh = new Set(partitions.map(nameOf));
  for (const { topic, partitions: offsets } of await admin.fetchOffsets({ groupId, topics }))
    for (const { partition, offset } of offsets)
      if (Number(offset) >= 0) fresh.delete(nameOf({ topic, partition }));
  if (fresh.size === 0) return;

  const ends = await Promise.all(
    topics.map(async (topic) =>
      (await admin.fetchTopicOffsets(topic)).map(({ partition, high }) => ({
        topic,
        partition,
        offset: high,
      })),
    ),
  );
  // It is refused if the group is rebalancing again, and then the next assignment does it.
  await consumer.commitOffsets(ends.flat().filter((end) => fresh.has(nameOf(end)))).catch(() => undefined);
}
