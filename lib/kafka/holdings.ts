import { runError } from '../errors/error.js';
import type { Partition } from './client.js';
import { Holding } from './holding.js';
import type { StateOptions } from './options.js';
import { describePartition, nameOf } from './positions.js';
import type { MessageQuery } from './query.js';

/** The name of the one stream of scope `topic`. No partition has it. */
const WHOLE = 'all';

/** The state of a member's partitions, which follows them through rebalances. */
export class Holdings {
  private readonly byName = new Map<string, Holding>();

  constructor(
    private readonly query: MessageQuery,
    private readonly state: StateOptions,
  ) {}

  get all(): Holding[] {
    return [...this.byName.values()];
  }

  of(partition: Partition): Holding | undefined {
    return this.byName.get(this.nameFor(partition));
  }

  /** State that the member keeps through a rebalance stays in memory. */
  async assign(partitions: readonly Partition[], hasPeers = false): Promise<void> {
    // Another member may have all of another topic, which no gap would show.
    if (this.state.scope === 'topic' && hasPeers) throw notWhole('shares its group');
    if (this.state.scope === 'topic' && partitions.length === 0) throw notWhole('was given none');
    const names = new Set(partitions.map((partition) => this.nameFor(partition)));
    for (const name of this.byName.keys()) if (!names.has(name)) this.drop(name);
    for (const partition of partitions)
      (this.of(partition) ?? (await this.load(partition))).include(partition);
    if (this.state.scope === 'topic') checkWhole(partitions, this.all[0].partitions);
    for (const holding of this.all) holding.resume();
  }

  async save(): Promise<void> {
    for (const holding of this.all) {
      await holding.save();
      await holding.commit();
    }
  }

  close(): void {
    for (const name of this.byName.keys()) this.drop(name);
  }

  private nameFor(partition: Partition): string {
    return this.state.scope === 'topic' ? WHOLE : nameOf(partition);
  }

  private async load(partition: Partition): Promise<Holding> {
    const name = this.nameFor(partition);
    const holding = new Holding(this.query, this.state, name);
    this.byName.set(name, holding);
    await holding.restore();
    return holding;
  }

  private drop(name: string): void {
    this.byName.get(name)?.stream.close();
    this.byName.delete(name);
  }
}

/** Partitions are numbered from 0, so each shows that those below it exist. */
function checkWhole(given: readonly Partition[], known: readonly Partition[]): void {
  const names = new Set(given.map(nameOf));
  const implied = known.flatMap(({ topic, partition }) =>
    [partition, Math.max(0, partition - 1)].map((partition) => ({ topic, partition })),
  );
  const missing = implied.find((partition) => !names.has(nameOf(partition)));
  if (missing) throw notWhole(`was not given ${describePartition(missing)}`);
}

function notWhole(how: string): Error {
  const reason = `With the scope 'topic' one member must read every partition, but this one ${how}.`;
  return runError('KAFKA_PARTITIONS_SHARED', reason, {
    hint: "Run one member in the group, or use the scope 'partition' to share the work.",
  });
}
