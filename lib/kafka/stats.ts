import type { Stats } from '../exec/stats.js';
import type { Batch, Partition, Position } from './client.js';
import { nameOf } from './positions.js';

export interface PartitionStats extends Partition {
  /** The offset of the next message to read. It is absent, like the lag, until a message has come. */
  readonly offset?: string;
  /** How far that is from the partition's end, as of the last fetch. */
  readonly lag?: number;
}

type Counts = Pick<Stats, 'records' | 'rows' | 'skipped' | 'late'>;

/** The counts are since the run began, of what the brokers have acknowledged. */
export interface KafkaStats extends Counts {
  /** The sum over `partitions`. */
  readonly lag: number;
  /** Those that this member has now. */
  readonly partitions: readonly PartitionStats[];
}

export class Tally {
  private readonly counts = { records: 0, rows: 0, skipped: 0, late: 0 };
  private partitions = new Map<string, PartitionStats>();

  get stats(): KafkaStats {
    const partitions = [...this.partitions.values()];
    return { ...this.counts, lag: partitions.reduce((sum, { lag = 0 }) => sum + lag, 0), partitions };
  }

  assign(partitions: readonly Partition[]): void {
    this.partitions = new Map(
      partitions.map(({ topic, partition }) => {
        const name = nameOf({ topic, partition });
        return [name, this.partitions.get(name) ?? { topic, partition }];
      }),
    );
  }

  add(counts: Counts): void {
    for (const name of Object.keys(counts) as (keyof Counts)[]) this.counts[name] += counts[name];
  }

  reach(position: Position, { highWatermark = '-1' }: Batch): void {
    const lag = Math.max(0, Number(BigInt(highWatermark) - BigInt(position.offset)));
    if (this.partitions.has(nameOf(position))) this.partitions.set(nameOf(position), { ...position, lag });
  }
}
