import { PARTITIONS, range, scenario } from './scene.js';

/** Each upsets a group while messages come. It gives the member that is left, which has every partition. */
const UPHEAVALS = {
  'members join, are killed and leave': {
    async cause({ start, flowUntil }) {
      const shares = (...members) =>
        flowUntil(() => members.every((member) => reads(member, PARTITIONS / members.length)));
      const first = start();
      await shares(first);
      const second = start();
      await shares(first, second);
      await first.end('SIGKILL');
      const third = start();
      await shares(second, third);
      const [status] = await second.end('SIGTERM');
      if (status !== 0) throw new Error(`A member that was asked to stop ended with ${status}.`);
      await shares(third);
      return third;
    },
  },

  'leaders move and a broker goes down': {
    failures: true,
    async cause({ start, flowUntil, scene: { cluster, topics, output, group } }) {
      const lead = async (brokerOf) => {
        for (const topic of topics)
          for (const partition of range(PARTITIONS))
            await cluster.moveLeader(topic, partition, brokerOf(partition));
      };
      const member = start();
      const progress = () => {
        const { records } = member.stats;
        return flowUntil(() => reads(member, PARTITIONS) && member.stats.records > records + 100);
      };
      for (const name of [group, `${output}-watcher`]) await cluster.moveCoordinator(name, 1);
      await lead((partition) => 1 + (partition % 3));
      await progress();
      await lead((partition) => 1 + ((partition + 1) % 3));
      await progress();
      // The mock elects no leaders by itself.
      await cluster.takeDown(3);
      await lead((partition) => 1 + (partition % 2));
      await progress();
      await cluster.bringUp(3);
      await lead((partition) => 3 - (partition % 3));
      await progress();
      return member;
    },
  },
};

function reads({ stats: { partitions } }, count) {
  return partitions.length === count && partitions.every(({ offset }) => offset !== undefined);
}

/** A test for each upheaval. `body` calls `endure` with what starts a member and what makes the nth message. */
export function throughUpheavals(name, body) {
  for (const [when, { failures, cause }] of Object.entries(UPHEAVALS)) {
    scenario(`${name} when ${when}`, { failures }, (t, scene) => {
      const endure = (start, messageFor) =>
        cause({ scene, start, flowUntil: (condition) => scene.writeUntil(messageFor, condition) });
      return body(t, scene, endure);
    });
  }
}
