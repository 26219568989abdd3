import { PARTITIONS, range, rowsOf, scenario, until } from './scene.js';
import { throughUpheavals } from './upheaval.js';

const SECOND = 1000;
const reading = (n, partition, ms) => ({ partition, value: JSON.stringify({ n, ts: new Date(ms) }) });
/** Each second of event time has a hundred readings, spread over the partitions. */
const steady = (n) => reading(n, n % PARTITIONS, 10 * n);
const distinctRows = (messages) => [...new Set(messages.map(({ value }) => String(value)))].sort();

/** One window is open from the first message to the last, so it passes through every snapshot. */
const TOTALS = `
  SELECT _partition AS p, count(*) AS messages, sum(n) AS total
  GROUP BY window(ts, '1 day'), _partition`;

throughUpheavals('each message counts once in its partition', async (t, scene, endure) => {
  const output = await scene.watch();
  const state = { scope: 'partition', store: scene.folder(), saveEvery: '700ms' };
  await endure(() => scene.spawn(TOTALS, { state, watermark: '0s' }), steady);
  const nextDay = range(PARTITIONS).map((partition) => reading(0, partition, Date.UTC(1970, 0, 2)));
  await scene.write(nextDay);
  await scene.untilCommitted(scene.written + PARTITIONS);

  const expected = range(PARTITIONS).map((p) => {
    const numbers = range(scene.written).filter((n) => n % PARTITIONS === p);
    return JSON.stringify({ p, messages: numbers.length, total: numbers.reduce((sum, n) => sum + n) });
  });
  t.strictSame(distinctRows(await output.all()), expected);
});

const BY_SECOND = `SELECT unix_seconds(window.start) AS second, count(*) AS messages GROUP BY window(ts, '1 second')`;

scenario("a topic's windows wait for its slowest partition, through a kill", {}, async (t, scene) => {
  const output = await scene.watch();
  const options = { watermark: '0s', state: { scope: 'topic', store: scene.folder(), saveEvery: '1h' } };
  const messages = range(1000).map(steady);
  const isSlow = ({ partition }) => partition === PARTITIONS - 1;
  const slow = messages.filter(isSlow);
  await scene.write([...messages.filter((message) => !isSlow(message)), ...slow.slice(0, 60)]);
  const doomed = scene.spawn(BY_SECOND, options);
  await until(() => doomed.stats.records === 810);
  t.strictSame(
    rowsOf(await output.all())
      .map(({ second }) => second)
      .sort(),
    [0, 1],
  );
  await doomed.end('SIGKILL');

  await scene.write(slow.slice(60));
  await scene.start(BY_SECOND, options);
  await until(() => distinctRows(output.messages).length >= 9);
  t.strictSame(
    distinctRows(await output.all()),
    range(9).map((second) => JSON.stringify({ second, messages: 100 })),
  );
});

scenario('a quiet partition, and then a quiet topic, hold no window open', {}, async (t, scene) => {
  const output = await scene.watch();
  await scene.write(range(3).map((n) => reading(n, 0, n * SECOND)));
  await scene.start(BY_SECOND, {
    watermark: '0s',
    idle: '2s',
    state: { scope: 'topic', store: scene.folder() },
  });
  await until(() => output.messages.length === 3);
  t.strictSame(
    distinctRows(output.messages),
    range(3).map((second) => JSON.stringify({ second, messages: 1 })),
  );
});

scenario('a snapshot says where to read on, whatever the group has committed', {}, async (t, scene) => {
  const output = await scene.watch();
  const snapshots = new Map();
  const distinct = (kept) =>
    scene.start('SELECT DISTINCT n', {
      state: {
        scope: 'partition',
        saveEvery: '100ms',
        store: { load: (name) => kept.get(name), save: (name, bytes) => kept.set(name, bytes) },
      },
    });
  const write = (...numbers) => scene.write(numbers.map((n) => reading(n, 0, 0)));
  const first = await distinct(snapshots);
  await write(1, 2, 1);
  await scene.untilCommitted(3);
  const old = new Map(snapshots);
  await write(3, 2);
  await scene.untilCommitted(5);
  await first.stop();

  await write(1, 3, 4);
  await distinct(old);
  await scene.untilCommitted(8);
  t.strictSame(
    rowsOf(await output.all())
      .map(({ n }) => n)
      .sort(),
    [1, 2, 3, 3, 4],
    'the row after it comes again',
  );
});

scenario("a second member of the scope 'topic' is refused", {}, async (t, scene) => {
  const options = { state: { scope: 'topic', store: scene.folder() } };
  const members = await Promise.all([1, 2].map(() => scene.start('SELECT DISTINCT n', options)));
  await t.rejects(Promise.race(members.map(({ done }) => done)), { code: 'KAFKA_PARTITIONS_SHARED' });
});
