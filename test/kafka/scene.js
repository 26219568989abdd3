import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { runOnKafka } from 'sqlx-stream/kafka';
import t from 'tap';
import { CLIENT, KAFKAJS } from './clients.js';
import './leader-syncs-last.js';
import { startMockCluster } from './mock-cluster.js';

export const PARTITIONS = 4;
const WAIT_MS = 90_000;
const OWN_BROKERS = process.env.KAFKA_BROKERS?.split(',');

// The tests spend their time waiting for groups to form, so several run at once.
t.jobs = 8;
t.setTimeout(0);
// A KafkaJS consumer that a test leaves in mid-restart would try its brokers for ever.
t.teardown(() => setTimeout(() => process.exit(), 5000).unref());

/** Nothing here waits for a time, only for what must come true. */
export async function until(condition) {
  const deadline = Date.now() + WAIT_MS;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${condition}`);
    await sleep(50);
  }
}

/** A test with a cluster, topics and a group of its own. `failures` says that it needs the mock's controls. */
export function scenario(name, { failures = false, client = CLIENT }, body) {
  const skip =
    (failures && OWN_BROKERS && 'needs the mock cluster') || (client !== CLIENT && `is about ${client.name}`);
  t.test(name, { skip, timeout: 2 * WAIT_MS }, async (t) => {
    const scene = new Scene(OWN_BROKERS ? undefined : await startMockCluster());
    try {
      await scene.open();
      await body(t, scene);
    } finally {
      await scene.close();
    }
  });
}

class Scene {
  #prefix = `sqlx-test-${randomUUID().slice(0, 8)}`;
  #endings = [];
  group = this.#prefix;
  topics = [];
  written = 0;

  constructor(cluster) {
    this.cluster = cluster;
    this.brokers = OWN_BROKERS ?? cluster.brokers;
    this.tools = KAFKAJS.on(this.brokers);
    this.clients = CLIENT.on(this.brokers);
  }

  async open() {
    this.admin = this.keep(await this.tools.admin());
    this.writer = this.keep(await this.tools.producer());
    [this.input, this.output] = [await this.topic('in'), await this.topic('out')];
  }

  async close() {
    for (const end of this.#endings.reverse()) await end();
    this.cluster?.stop();
  }

  /** Disconnects a client at the end of the test. */
  keep(client) {
    this.#endings.push(() => client.disconnect());
    return client;
  }

  async topic(name, partitions = PARTITIONS) {
    const topic = `${this.#prefix}-${name}`;
    if (this.cluster) await this.cluster.createTopic(topic, partitions);
    else await this.#createTopic(topic, partitions);
    this.topics.push(topic);
    return topic;
  }

  async #createTopic(topic, numPartitions) {
    try {
      await this.admin.createTopics({ topics: [{ topic, numPartitions }] });
      this.#endings.push(() => this.admin.deleteTopics({ topics: [topic] }));
    } catch {
      // A cluster that takes no such request may make a topic when it is first named.
      const { length } = await this.admin.fetchTopicOffsets(topic);
      if (length !== numPartitions) throw new Error(`Cannot make ${topic} with ${numPartitions} partitions.`);
    }
  }

  /** One request for each partition, since KafkaJS may lose messages in a wider one. */
  async write(messages, topic = this.input) {
    for (const wanted of new Set(messages.map(({ partition }) => partition)))
      await this.writer.send({ topic, messages: messages.filter(({ partition }) => partition === wanted) });
  }

  /** Follows a topic. `messages` grows as it does, and `all()` waits to have caught up with it. */
  async watch(topic = this.output) {
    const consumer = this.keep(await this.tools.consumer({ topic, groupId: `${topic}-watcher` }));
    const messages = [];
    const next = {};
    const eachMessage = async ({ partition, message }) => {
      if (Number(message.offset) >= (next[partition] ?? 0)) messages.push({ ...message, partition });
      next[partition] = Math.max(next[partition] ?? 0, Number(message.offset) + 1);
    };
    const running = consumer.run({ eachMessage, autoCommit: false });
    this.#endings.push(() => running);
    const all = async () => {
      const ends = await this.admin.fetchTopicOffsets(topic);
      await until(() => ends.every(({ partition, high }) => (next[partition] ?? 0) >= Number(high)));
      return messages;
    };
    return { messages, all };
  }

  /** The group's offset in each partition of the input, or -1. */
  async committed() {
    const [{ partitions }] = await this.admin.fetchOffsets({ groupId: this.group, topics: [this.input] });
    return partitions.toSorted((a, b) => a.partition - b.partition).map(({ offset }) => Number(offset));
  }

  async untilCommitted(total) {
    const sum = (offsets) => offsets.reduce((sum, offset) => sum + Math.max(offset, 0), 0);
    await until(async () => sum(await this.committed()) >= total);
  }

  async consumer(settings) {
    return this.keep(await this.clients.consumer({ topic: this.input, groupId: this.group, ...settings }));
  }

  async producer(settings) {
    return this.keep(await this.clients.producer(settings));
  }

  /** Starts a member of the group in this process. */
  async start(sql, options = {}) {
    const controller = new AbortController();
    const done = runOnKafka(sql, {
      to: this.output,
      signal: controller.signal,
      ...options,
      consumer: options.consumer ?? (await this.consumer()),
      producer: options.producer ?? (await this.producer()),
    });
    const ended = done.catch(() => undefined);
    this.#endings.push(() => {
      controller.abort();
      return ended;
    });
    const stop = () => {
      controller.abort();
      return done;
    };
    return { done, stop };
  }

  /** Starts a member in a process of its own, which can be killed. `stats` is the last that it reported. */
  spawn(sql, options = {}) {
    const { brokers, group, input, output } = this;
    const plan = { brokers, group, input, sql, options: { to: output, ...options } };
    const member = this.program('test/kafka/member.js', JSON.stringify(plan));
    member.stats = { records: 0, partitions: [] };
    member.lines.on('line', (line) => {
      member.stats = JSON.parse(line);
    });
    return member;
  }

  program(path, ...args) {
    const words = ['--import', './test/kafka/leader-syncs-last.js', path, ...args];
    const child = spawn(process.execPath, words, { stdio: ['pipe', 'pipe', 'inherit'] });
    const exit = once(child, 'exit');
    const end = (signal) => {
      child.kill(signal);
      return exit;
    };
    this.#endings.push(() => end('SIGKILL'));
    return { lines: createInterface({ input: child.stdout }), end };
  }

  /** A folder that is removed at the end of the test. */
  folder() {
    const path = mkdtempSync(join(tmpdir(), 'sqlx-kafka-'));
    this.#endings.push(() => rmSync(path, { recursive: true }));
    return path;
  }

  /** Writes more messages, `count` at a time, until a condition holds. `this.written` counts them all. */
  async writeUntil(messageFor, condition, count = 40) {
    await until(async () => {
      await this.write(range(count, this.written).map(messageFor));
      this.written += count;
      return condition();
    });
  }
}

export const rowsOf = (messages) => messages.map(({ value }) => JSON.parse(value));
export const distinctSorted = (numbers) => [...new Set(numbers)].sort((a, b) => a - b);
export const range = (count, from = 0) => Array.from({ length: count }, (_, index) => from + index);
export const numbered = (numbers, more = () => ({})) =>
  numbers.map((n) => ({ partition: 0, value: JSON.stringify({ n }), ...more(n) }));
export const numbersIn = (messages) => distinctSorted(rowsOf(messages).map(({ n }) => n));
