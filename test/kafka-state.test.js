import fc from 'fast-check';
import t from 'tap';
import { FakeGroup } from './support/fake-group.js';
import { until } from './support/streams.js';

const at = (second, n = 1) => ({ ts: new Date(1000 * second), n });
const BY_TEN =
  "SELECT unix_seconds(window.start) AS start, sum(n) AS total GROUP BY window(ts, '10 seconds')";
const PROMPT = { watermark: '0s' };

t.test('no message counts twice or is missed, whatever befalls the members', async (t) => {
  const sql = 'SELECT _partition AS p, n, sum(n) OVER (ROWS UNBOUNDED PRECEDING) AS total';
  const log = Array.from({ length: 24 }, (_, n) => (n % 5 === 3 ? undefined : { n }));
  const expected = [0, 1].flatMap((p) => {
    let total = 0;
    return log.filter(Boolean).map(({ n }) => {
      total += n;
      return JSON.stringify({ p, n, total });
    });
  });
  const bit = fc.nat(1);
  const kinds = ['fetch', 'fetch', 'fetch', 'assign', 'assign', 'rebalance', 'kill', 'stop', 'jump', 'reset'];
  const event = fc.tuple(fc.constantFrom(...kinds), bit, bit, fc.nat(23));

  const holds = async (events) => {
    const group = new FakeGroup([log, log]);
    const members = [await group.start(sql), await group.start(sql)];
    // Both may think that they own a partition, as a deposed member does.
    await Promise.all(members.map((member) => member.assign(0, 1)));
    for (const partition of [0, 1]) for (const member of members) await member.fetch(partition, 1);
    for (const [kind, who, partition, number] of events) {
      const member = members[who];
      if (kind === 'fetch') await member.fetch(partition, 1 + (number % 6));
      else if (kind === 'assign') await member.assign(...(number % 2 ? [partition] : [0, 1]));
      else if (kind === 'rebalance') await member.rebalance();
      else if (kind === 'reset') group.committed.set(partition, number);
      else if (kind === 'jump') {
        member.jump(partition, number);
        await member.fetch(partition, 2);
        await member.fetch(partition, 2);
      } else {
        await member[kind]();
        members[who] = await group.start(sql);
      }
    }
    await members[0].assign(0, 1);
    for (const partition of [0, 1]) await members[0].drain(partition);
    await Promise.all(members.map((member) => member.stop()));
    const rows = new Set(group.sent.map(({ value }) => String(value)));
    return rows.size === expected.length && expected.every((row) => rows.has(row));
  };
  const events = fc.array(event, { minLength: 10, maxLength: 30 });
  await t.resolves(fc.assert(fc.asyncProperty(events, holds), { seed: 1, numRuns: 40 }));
});

t.test('a partition that is handed over at a rebalance repeats no row', async (t) => {
  const group = new FakeGroup([[at(1), at(11), at(12), at(21)]]);
  const [first, second] = [await group.start(BY_TEN, PROMPT), await group.start(BY_TEN, PROMPT)];
  await first.assign(0);
  await first.fetch(0, 2);
  await first.rebalance();
  await first.assign();
  await second.assign(0);
  await second.fetch(0, 1);
  await second.stop();
  t.strictSame(second.stats, {
    records: 1,
    rows: 0,
    skipped: 0,
    late: 0,
    lag: 1,
    partitions: [{ topic: 'in', partition: 0, offset: '3', lag: 1 }],
  });
  await first.assign(0);
  await first.drain(0);
  await first.stop();
  t.strictSame(group.rows(), [
    { start: 0, total: 1 },
    { start: 10, total: 2 },
  ]);
  t.strictSame(group.warnings, []);
});

t.test("a topic's watermark is its slowest partition's, also after a restart", async (t) => {
  const group = new FakeGroup([
    [at(1), at(35)],
    [at(2), at(12), at(13), at(25), at(3)],
  ]);
  const options = { ...PROMPT, scope: 'topic', deadLetters: 'dead' };
  const first = await group.start(BY_TEN, options);
  await first.assign(0, 1);
  await first.drain(0);
  t.strictSame(group.rows(), []);
  await first.fetch(1, 2);
  t.strictSame(group.rows(), [{ start: 0, total: 2 }]);
  await first.stop();

  const second = await group.start(BY_TEN, options);
  await second.assign(0, 1);
  await second.drain(1);
  await second.stop();
  t.strictSame(group.rows().slice(1), [{ start: 10, total: 2 }]);
  t.match(group.sent.find(({ topic }) => topic === 'dead').headers, {
    'sqlx-error-code': 'LATE_ROW',
    'sqlx-offset': '4',
  });
  t.equal(second.stats.late, 1);
});

t.test('a window that idleness has closed stays closed', async (t) => {
  const sql = "SELECT count(*) AS n GROUP BY window(ts, '100 milliseconds')";
  const group = new FakeGroup([[at(0)], []]);
  const options = { ...PROMPT, scope: 'topic', idle: '100ms' };
  const first = await group.start(sql, options);
  await first.assign(0, 1);
  await first.drain(0);
  await until(() => group.sent.length > 0);
  await first.stop();

  group.logs[1].push(at(0));
  const second = await group.start(sql, options);
  await second.assign(0, 1);
  await second.drain(1);
  await second.stop();
  t.strictSame(group.rows(), [{ n: 1 }]);
  t.equal(second.stats.late, 1, 'and a late row does not stop the run');
  t.strictSame(group.warnings, ['LATE_ROWS']);
});

t.test("a group's bad row is blamed on no message, and costs no other row", async (t) => {
  const group = new FakeGroup([[at(1, 0), at(1, 2), { ts: 'never', n: 2 }, at(11)]]);
  const sql = "SELECT n, 1 / sum(n) AS r GROUP BY n, window(ts, '10 seconds')";
  const member = await group.start(sql, { ...PROMPT, key: 'n', deadLetters: 'dead' });
  await member.assign(0);
  await member.drain(0);
  await member.stop();
  t.strictSame(
    group.sent.map(({ topic, key, value, headers }) => [
      topic,
      key && `${key}`,
      `${value}`,
      headers?.['sqlx-offset'],
    ]),
    [
      ['dead', null, '{"ts":"never","n":2}', '2'],
      ['dead', undefined, '', undefined],
      ['out', '2', '{"n":2,"r":0.5}', undefined],
    ],
  );
});

t.test('no snapshot is saved past rows that were not sent', async (t) => {
  const group = new FakeGroup([[at(1), at(11)]]);
  const producer = { send: () => Promise.reject(new Error('No leader')) };
  const failing = await group.start(BY_TEN, { ...PROMPT, producer, saveEvery: '0s' });
  await failing.assign(0);
  await failing.fetch(0);
  await t.rejects(failing.done, /No leader/);

  const next = await group.start(BY_TEN, PROMPT);
  await next.assign(0);
  await next.drain(0);
  await next.stop();
  t.strictSame(group.rows(), [{ start: 0, total: 1 }]);
});

t.test('a snapshot that does not fit is refused, and a gap after one is warned of', async (t) => {
  const DISTINCT = 'SELECT DISTINCT n';
  const resumed = async (change, sql = DISTINCT) => {
    const group = new FakeGroup([[{ n: 1 }, { n: 2 }], []]);
    const first = await group.start(DISTINCT, { scope: 'topic' });
    await first.assign(0, 1);
    await first.drain(0);
    await first.stop();
    const second = await group.start(sql, { scope: 'topic' });
    await second.assign(...(change(group) ?? [0, 1]));
    for (let fetches = 0; fetches < 2; fetches++) await second.fetch(0);
    await second.stop();
    return group;
  };
  await t.rejects(
    resumed(() => undefined, 'SELECT DISTINCT n + 1'),
    { code: 'CHECKPOINT_MISMATCH' },
  );
  await t.rejects(
    resumed(({ snapshots }) => void snapshots.get('all').fill(0, 40, 44)),
    { code: 'CHECKPOINT_DAMAGED' },
  );
  await t.rejects(
    resumed(({ logs }) => void logs[0].pop()),
    { code: 'CHECKPOINT_MISMATCH', message: /made anew/ },
  );
  for (const partitions of [[], [1], [0, 2]])
    await t.rejects(
      resumed(() => partitions),
      { code: 'KAFKA_PARTITIONS_SHARED' },
    );

  const pruned = await resumed(({ logs }) => void logs[0].push(undefined, undefined, { n: 3 }));
  t.strictSame(pruned.warnings, ['KAFKA_OFFSETS_MISSING']);
  const emptied = await resumed(({ snapshots, logs }) => {
    snapshots.clear();
    logs[0].push({ n: 3 });
  });
  t.strictSame(emptied.warnings, ['KAFKA_STATE_STARTED']);
});

t.test('a running count sends what has changed, and all of it after a restore', async (t) => {
  const group = new FakeGroup([[{ k: 'a' }, { k: 'b' }, { k: 'a' }, { k: 'b' }]]);
  const start = async () => {
    const member = await group.start('SELECT k, count(*) AS n GROUP BY k', { every: '1ms', key: 'k' });
    await member.assign(0);
    return member;
  };
  const sent = (count) => until(() => group.sent.length >= count);
  const first = await start();
  await first.fetch(0, 2).then(() => sent(2));
  await first.fetch(0, 1).then(() => sent(3));
  await first.stop();
  const second = await start();
  await sent(5);
  await second.fetch(0).then(() => sent(6));
  await second.stop();
  t.strictSame(
    group.sent.map(({ key, value }) => `${key}${JSON.parse(value).n}`),
    ['a1', 'b1', 'a2', 'a2', 'b1', 'b2'],
  );
});

t.test('async functions, sessions and keys that are forgotten pass through a snapshot', async (t) => {
  const functions = { twice: { parameters: ['INT'], returns: 'INT', async: true, call: async (n) => 2 * n } };
  const marked = 'FROM input WATERMARK ts DELAY OF INTERVAL 0 SECONDS';
  const expectations = {
    [`SELECT twice(sum(twice(n))) AS n ${marked} GROUP BY session_window(ts, '5 seconds')`]: [12, 4],
    [`SELECT DISTINCT ON (n) twice(n) AS n ${marked}`]: [2, 4, 2],
  };
  for (const [sql, expected] of Object.entries(expectations)) {
    const group = new FakeGroup([[at(1, 1), at(3, 2), at(20, 1), at(40, 1)]]);
    for (const _ of group.logs[0]) {
      const member = await group.start(sql, { functions });
      await member.assign(0);
      await member.fetch(0, 1);
      await member.stop();
    }
    t.strictSame(
      group.rows().map(({ n }) => n),
      expected,
      sql,
    );
  }
});

t.test("the scope 'topic' is refused to a member that another leads", async (t) => {
  const member = await new FakeGroup([[]]).start('SELECT DISTINCT n', { scope: 'topic' });
  member.isLeader = false;
  await member.assign(0);
  await t.rejects(member.done, { code: 'KAFKA_PARTITIONS_SHARED', message: /shares its group/ });
});

t.test('a commit that fails is made again, though no message comes', async (t) => {
  const group = new FakeGroup([[{ n: 1 }]]);
  const member = await group.start('SELECT DISTINCT n', { saveEvery: '0s' });
  const { commitOffsets } = member.consumer;
  member.consumer.commitOffsets = async () => {
    member.consumer.commitOffsets = commitOffsets;
    throw new Error('Rebalancing');
  };
  await member.assign(0);
  await member.drain(0);
  await until(() => group.committed.size > 0);
  t.equal(group.committed.get(0), 1);
  await member.stop();
});
