import { setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { runOnKafka } from '../dist/lib/kafka/index.js';
import { numbered, until } from './support/streams.js';

const messagesOf = (values) =>
  values.map((value, index) => ({
    key: Buffer.from(`k${index}`),
    value: value === null ? null : Buffer.from(typeof value === 'string' ? value : JSON.stringify(value)),
    headers: { trace: Buffer.from('t') },
    offset: String(10 + index),
    timestamp: '1000',
  }));

/** A consumer with one batch and a producer, which log what is asked of them. The run is stopped after the batch. */
function fakeKafka(messages, { onSend = () => undefined, onHeartbeat = () => undefined } = {}) {
  const controller = new AbortController();
  const fake = { controller, log: [], sent: [], heartbeats: 0, stale: false, listeners: new Set() };
  const payload = {
    batch: { topic: 'in', partition: 2, messages },
    resolveOffset: (offset) => fake.log.push(`resolve ${offset}`),
    commitOffsetsIfNecessary: async ({ topics: [{ topic, partitions }] }) =>
      fake.log.push(`commit ${topic} ${partitions[0].partition} ${partitions[0].offset}`),
    heartbeat: async () => onHeartbeat(++fake.heartbeats),
    isRunning: () => true,
    isStale: () => fake.stale,
  };
  let handling;
  const consumer = {
    async run({ eachBatch, ...config }) {
      fake.config = config;
      if (messages.length === 0) return;
      handling = sleep(0)
        .then(() => eachBatch(payload))
        .catch((error) => fake.log.push(`thrown ${error.message}`))
        .then(() => controller.abort());
    },
    async stop() {
      await handling;
      fake.log.push('stop');
    },
    on(_event, listener) {
      fake.listeners.add(listener);
      return () => fake.listeners.delete(listener);
    },
  };
  const producer = {
    async send({ topic, acks, messages }) {
      await onSend(fake);
      fake.sent.push(...messages.map((message) => ({ topic, acks, ...message })));
      fake.log.push(`acknowledged ${topic} ${messages.length}`);
    },
  };
  fake.values = () => fake.sent.map(({ value }) => value && String(value));
  fake.run = (sql, options) =>
    runOnKafka(sql, { consumer, producer, to: 'out', signal: controller.signal, ...options });
  return fake;
}

t.test('sends rows with their keys, headers and spelling, and then commits', async (t) => {
  const messages = messagesOf(['{"id": 9007199254740993, "p": 1.50}', '{"p":0}', '{\n"p":2e1\n}\n']);
  const kafka = fakeKafka(messages, { onSend: () => sleep(5) });
  await kafka.run('WHERE p > :min', { params: { min: 1 } });
  t.strictSame(kafka.values(), ['{"id":9007199254740993,"p":1.50}', '{"p":2e1}']);
  const { offset: _, value: __, ...kept } = messages[2];
  t.strictSame(kafka.sent[1], { ...kept, topic: 'out', acks: -1, value: Buffer.from('{"p":2e1}') });
  t.strictSame(kafka.log, ['acknowledged out 2', 'resolve 12', 'commit in 2 13', 'stop']);
  t.strictSame(kafka.config, { autoCommit: false, eachBatchAutoResolve: false });
  t.equal(kafka.listeners.size, 0);
});

t.test('commits a batch that gives no rows', async (t) => {
  const kafka = fakeKafka(messagesOf(numbered(2)));
  await kafka.run('WHERE n < 0');
  t.strictSame(kafka.log, ['resolve 11', 'commit in 2 12', 'stop']);
});

t.test('the query can read where a message is from', async (t) => {
  const [first, second, third] = messagesOf(numbered(3));
  const odd = { ...second, key: null, timestamp: '-1', offset: '9007199254740993' };
  const kafka = fakeKafka([first, odd, { ...third, key: Buffer.from([0xff]) }]);
  await kafka.run('SELECT *, _topic, _partition, _offset, _key, _timestamp', {
    deadLetters: 'dead',
    keepPartitions: true,
  });
  t.strictSame(kafka.values().slice(0, 2), [
    '{"n":0,"_topic":"in","_partition":2,"_offset":10,"_key":"k0","_timestamp":"1970-01-01T00:00:01.000Z"}',
    '{"n":1,"_topic":"in","_partition":2,"_offset":9007199254740993,"_key":null,"_timestamp":null}',
  ]);
  t.strictSame(
    kafka.sent.map(({ partition }) => partition),
    [2, 2, undefined],
  );
  t.equal(kafka.sent[2].headers['sqlx-error-code'], 'INVALID_UTF8_STRING');
});

t.test('forwards tombstones in their place, or drops them', async (t) => {
  for (const [tombstones, expected] of [
    [undefined, ['{"n":1}', null, '{"n":2}']],
    ['drop', ['{"n":1}', '{"n":2}']],
  ]) {
    const kafka = fakeKafka(messagesOf([{ n: 1 }, null, { n: 2 }]));
    await kafka.run('WHERE n > 0', { tombstones });
    t.strictSame(kafka.values(), expected);
  }
});

t.test('a dead letter keeps its bytes, and none of its rows is sent', async (t) => {
  const bad = ['{ "items": [2, 0] }', '{"items":', ''];
  const kafka = fakeKafka(messagesOf([{ items: [1] }, ...bad, { items: [4, 5] }]));
  await kafka.run(`SELECT 1 / n AS r FROM input LATERAL VIEW explode(items) AS n`, { deadLetters: 'dead' });
  t.strictSame(kafka.values(), ['{"r":1}', '{"r":0.25}', '{"r":0.2}', ...bad]);
  t.match(kafka.sent[3], {
    topic: 'dead',
    key: Buffer.from('k1'),
    headers: {
      trace: Buffer.from('t'),
      'sqlx-error-code': 'DIVIDE_BY_ZERO',
      'sqlx-error-message': /zero/,
      'sqlx-topic': 'in',
      'sqlx-partition': '2',
      'sqlx-offset': '11',
    },
  });
  t.strictSame(kafka.log, [
    'acknowledged out 3',
    'acknowledged dead 3',
    'resolve 14',
    'commit in 2 15',
    'stop',
  ]);
});

t.test('with no dead letters, a bad record stops the run after what came before', async (t) => {
  const kafka = fakeKafka(messagesOf([{ n: 1 }, { n: 0 }, { n: 2 }]));
  await t.rejects(kafka.run('SELECT 1 / n'), {
    code: 'DIVIDE_BY_ZERO',
    message: /^offset 11 in partition 2 of in.*deadLetters/s,
  });
  t.strictSame(kafka.log, ['acknowledged out 1', 'resolve 10', 'commit in 2 11', 'stop']);

  const atOnce = fakeKafka(messagesOf(['oops']));
  await t.rejects(atOnce.run('SELECT n'), { code: 'MALFORMED_JSON' });
  t.strictSame(atOnce.log, ['stop']);
});

t.test('a failed send commits nothing', async (t) => {
  const kafka = fakeKafka(messagesOf(numbered(2)), { onSend: () => Promise.reject(new Error('No leader')) });
  await t.rejects(kafka.run('SELECT n'), /No leader/);
  t.strictSame(kafka.log, ['stop']);
});

const BULKY = "SELECT n, repeat('x', 200000) AS padding";

t.test('a large output goes in order, in requests that a broker takes', async (t) => {
  const kafka = fakeKafka(messagesOf(numbered(10)));
  await kafka.run(BULKY);
  t.strictSame(
    kafka.values().map((value) => ({ n: JSON.parse(value).n })),
    numbered(10),
  );
  for (const entry of kafka.log.filter((entry) => entry.startsWith('ack'))) t.match(entry, / [12]$/);
});

t.test('keeps up heartbeats during a slow send and a slow query', async (t) => {
  const sending = fakeKafka(messagesOf(numbered(1)), {
    onSend: async (fake) => {
      await until(() => fake.heartbeats >= 2);
      t.pass('two heartbeats came during the send');
    },
  });
  await sending.run('SELECT n');

  const computing = fakeKafka(messagesOf(numbered(6)));
  const block = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 130);
  await computing.run('WHERE slow(n) IS NULL', {
    functions: { slow: { parameters: ['INT'], returns: 'STRING', call: block } },
  });
  t.ok(computing.heartbeats >= 3);
});

t.test('a rebalance reaches the consumer after the send, with nothing committed', async (t) => {
  const onHeartbeat = () => Promise.reject(new Error('Rebalancing'));
  const kafka = fakeKafka(messagesOf(numbered(1)), { onSend: () => sleep(400), onHeartbeat });
  await kafka.run('SELECT n');
  t.strictSame(kafka.log, ['acknowledged out 1', 'thrown Rebalancing', 'stop']);
});

t.test('a stale batch is dropped', async (t) => {
  const kafka = fakeKafka(messagesOf(numbered(10)), {
    onSend: (fake) => Object.assign(fake, { stale: true }),
  });
  await kafka.run(BULKY);
  t.strictSame(kafka.log, ['acknowledged out 2', 'acknowledged out 1', 'stop']);
});

t.test('a signal stops the run once what is being sent is committed', async (t) => {
  const kafka = fakeKafka(messagesOf(numbered(10)), { onSend: (fake) => fake.controller.abort() });
  await kafka.run(BULKY);
  t.strictSame(kafka.log.slice(2), ['resolve 12', 'commit in 2 13', 'stop']);

  const never = fakeKafka(messagesOf(numbered(1)));
  await never.run('SELECT n', { signal: AbortSignal.abort() });
  t.equal(never.config, undefined);
});

t.test('a crash rejects, unless the consumer restarts itself', async (t) => {
  const kafka = fakeKafka([]);
  const running = kafka.run('SELECT n');
  const [crash] = kafka.listeners;
  crash({ payload: { error: new Error('Passing'), restart: true } });
  crash({ payload: { error: new Error('Lasting'), restart: false } });
  await t.rejects(running, /Lasting/);
});

t.test('refuses a query with state, and a wrong option, before it reads', async (t) => {
  const kafka = fakeKafka([]);
  for (const sql of ['SELECT count(*)', 'SELECT DISTINCT n', 'SELECT n ORDER BY n', 'SELECT n LIMIT 1'])
    await t.rejects(kafka.run(sql), { code: 'STATEFUL_QUERY', message: /rebalance/ });
  const state = { scope: 'partition', store: t.testdir() };
  for (const options of [
    { to: undefined },
    { consumer: {} },
    { tombstones: 'keep' },
    { onError: 'skip' },
    { key: 'm' },
    { to: () => 'out', tombstones: 'forward' },
    { transactional: true },
    { state: { scope: 'partition' } },
    { state: { ...state, scope: 'key' } },
    { state: { ...state, store: { load() {} } } },
    { state, transactional: true },
  ])
    await t.rejects(kafka.run('SELECT n', options), { code: 'INVALID_OPTION' });
  await t.rejects(kafka.run('SELECT n ORDER BY n', { state }), {
    code: 'STATEFUL_QUERY',
    message: /has none/,
  });
  await t.rejects(kafka.run('WHERE n > (SELECT avg(n) FROM input)', { state }), { message: /twice/ });
  t.equal(kafka.config, undefined);
});

t.test('_headers has the last of each, and NULL for one that is not text', async (t) => {
  const [message] = messagesOf(numbered(1));
  const text = Buffer.from;
  // This is how KafkaJS gives them.
  const headers = {
    twice: [text('a'), text('b')],
    constructor: [Object, text('c')],
    gone: null,
    raw: text([0xff]),
  };
  const kafka = fakeKafka([{ ...message, headers }]);
  const warnings = [];
  await kafka.run('SELECT _headers', { onWarning: ({ code }) => warnings.push(code) });
  t.strictSame(kafka.values(), ['{"_headers":{"twice":"b","constructor":"c","gone":null,"raw":null}}']);
  t.strictSame(Object.values(kafka.sent[0].headers), [headers.twice, text('c'), text(''), headers.raw]);
  t.strictSame(warnings, ['KAFKA_BINARY_HEADER']);
});

t.test('a column keys each row exactly, and a function routes it', async (t) => {
  const records = [
    '{"id":9007199254740993,"to":"a","p":1.50}',
    '{"id":"é","to":"b"}',
    null,
    '{"to":"a"}',
    '{"to":"no good"}',
  ];
  for (const sql of ['SELECT *', 'SELECT id, `to`, p']) {
    const kafka = fakeKafka(messagesOf(records));
    await kafka.run(sql, { key: 'ID', to: (row) => row.to, deadLetters: 'dead' });
    t.strictSame(
      kafka.sent.map(({ topic, key }) => `${topic} ${key}`),
      ['a 9007199254740993', 'a null', 'b é', 'dead k4'],
    );
    t.strictSame(kafka.values()[0], records[0]);
    t.equal(kafka.sent[3].headers['sqlx-error-code'], 'KAFKA_ROUTING_FAILED');
  }
  const binary = fakeKafka(messagesOf(numbered(1)));
  await binary.run("SELECT X'00FF' AS id", { key: 'id' });
  t.strictSame(binary.sent[0].key, Buffer.from([0, 0xff]));
});

t.test('decode and encode may be async, and what they throw is a bad record', async (t) => {
  const kafka = fakeKafka(messagesOf(['3', 'x', '0', '1', 'text', 'nothing']));
  async function decode({ value, topic }) {
    if (String(value) === 'x') throw new Error('No number');
    await sleep(Number(value) || 0);
    return { text: '{"n":7}', nothing: undefined, [Number(value)]: { n: Number(value), topic } }[value];
  }
  const encode = async ({ n, topic, at }, to) => (n === 0 ? 0 : `${n} ${topic} ${to} ${at.getTime()}`);
  await kafka.run('SELECT n, topic, _timestamp AS at', { decode, encode, deadLetters: 'dead' });
  t.strictSame(kafka.values(), ['3 in out 1000', '1 in out 1000', '7 null out 1000', 'x', '0', 'nothing']);
  t.strictSame(
    kafka.sent.slice(3).map(({ headers }) => headers['sqlx-error-code']),
    ['KAFKA_DECODE_FAILED', 'KAFKA_ENCODE_FAILED', 'NOT_AN_OBJECT'],
  );
});

t.test('an outage in decode stops the run, and makes no dead letter', async (t) => {
  const kafka = fakeKafka(messagesOf(numbered(3)));
  const decode = ({ value, offset }) =>
    offset === '11' ? Promise.reject(Object.assign(new Error('Down'), { retriable: true })) : value;
  await t.rejects(kafka.run('SELECT n', { decode, deadLetters: 'dead' }), /Down/);
  t.strictSame(kafka.log, ['acknowledged out 1', 'resolve 10', 'commit in 2 11', 'stop']);
});

t.test('warns of a field that no message has had', async (t) => {
  const kafka = fakeKafka(messagesOf([{ total: 1 }]));
  const warnings = [];
  await kafka.run('WHERE totl > 0', { onWarning: (warning) => warnings.push(warning) });
  t.match(warnings, [{ code: 'FIELD_NEVER_SEEN', message: /Did you mean total/ }]);
});

t.test("an async function's rows and faults stay with their messages", async (t) => {
  const call = async (n) => {
    await sleep(3 - n);
    if (n === 1) throw new Error('No answer');
    return 10 * n;
  };
  const functions = { look: { parameters: ['INT'], returns: 'INT', async: true, concurrency: 4, call } };
  const kafka = fakeKafka(messagesOf(numbered(3)));
  await kafka.run('SELECT look(n) AS m', { functions, deadLetters: 'dead' });
  t.strictSame(
    kafka.sent.map(({ topic, key, value }) => `${topic} ${key} ${value}`),
    ['out k0 {"m":0}', 'out k2 {"m":20}', 'dead k1 {"n":1}'],
  );
});
