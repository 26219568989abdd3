import { setImmediate as nextTurn } from 'node:timers/promises';
import { runOnKafka } from '../../dist/lib/kafka/index.js';

/** A topic, a store and an output in memory, for members whose every batch and rebalance a test decides. */
export class FakeGroup {
  sent = [];
  warnings = [];
  snapshots = new Map();
  committed = new Map();

  /** Each log is a partition's records. An undefined one is a gap in its offsets. */
  constructor(logs) {
    this.logs = logs;
  }

  rows(topic = 'out') {
    return this.sent.filter((message) => message.topic === topic).map(({ value }) => JSON.parse(value));
  }

  async start(sql, { scope = 'partition', saveEvery = '1h', ...options } = {}) {
    const member = new FakeMember(this);
    const alive =
      (action) =>
      (...args) =>
        member.isKilled ? undefined : action(...args);
    const store = {
      load: async (name) => this.snapshots.get(name),
      save: alive((name, bytes) => this.snapshots.set(name, bytes)),
    };
    const send = alive(({ topic, messages }) =>
      this.sent.push(...messages.map((message) => ({ topic, ...message }))),
    );
    member.done = runOnKafka(sql, {
      consumer: member.consumer,
      producer: { send },
      to: 'out',
      state: { scope, saveEvery, store },
      signal: member.controller.signal,
      onWarning: ({ code }) => this.warnings.push(code),
      onStats: (stats) => Object.assign(member, { stats }),
      ...options,
    });
    member.done.catch(() => undefined);
    await nextTurn();
    return member;
  }
}

class FakeMember {
  controller = new AbortController();
  isKilled = false;
  isLeader = true;
  #listeners = new Map();
  #positions = new Map();
  #sought = new Set();
  #eachBatch;

  constructor(group) {
    this.group = group;
    this.consumer = {
      run: async ({ eachBatch }) => {
        this.#eachBatch = eachBatch;
      },
      stop: async () => undefined,
      on: (name, listener) => {
        this.#listeners.set(name, listener);
        return () => this.#listeners.delete(name);
      },
      seek: ({ partition, offset }) => {
        this.#positions.set(partition, Number(offset));
        this.#sought.add(partition);
      },
      commitOffsets: async (positions) => {
        for (const { partition, offset } of positions) group.committed.set(partition, Number(offset));
      },
    };
  }

  async rebalance() {
    this.#listeners.get('consumer.rebalancing')({});
    await nextTurn();
  }

  async assign(...partitions) {
    this.#positions = new Map(
      partitions.map((partition) => [partition, this.group.committed.get(partition) ?? 0]),
    );
    this.#listeners.get('consumer.group_join')({
      payload: { groupId: 'g', isLeader: this.isLeader, memberAssignment: { in: partitions } },
    });
    await nextTurn();
  }

  /** As a client may, with no word, after a rebalance that it has not shown. A seek wins over that. */
  jump(partition, offset) {
    if (this.#positions.has(partition) && !this.#sought.has(partition))
      this.#positions.set(partition, offset);
  }

  /** Gives whether there were messages to hand over. */
  async fetch(partition, most = Infinity) {
    const log = this.group.logs[partition];
    // An offset past the end is reset, as with `fromBeginning`.
    if (this.#positions.get(partition) > log.length) this.#positions.set(partition, 0);
    const messages = log
      .map(
        (record, offset) =>
          record && {
            key: null,
            value: Buffer.from(JSON.stringify(record)),
            offset: `${offset}`,
            timestamp: '0',
          },
      )
      .slice(this.#positions.get(partition) ?? log.length)
      .filter(Boolean)
      .slice(0, most);
    if (messages.length === 0) return false;
    this.#sought.delete(partition);
    await this.#eachBatch({
      batch: { topic: 'in', partition, messages, highWatermark: `${log.length}` },
      resolveOffset: (offset) => this.#positions.set(partition, Number(offset) + 1),
      heartbeat: async () => undefined,
      isRunning: () => true,
      isStale: () => false,
    });
    return true;
  }

  async drain(partition) {
    while (await this.fetch(partition));
  }

  stop() {
    this.controller.abort();
    return this.done;
  }

  kill() {
    this.isKilled = true;
    return this.stop();
  }
}
