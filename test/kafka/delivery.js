// Ways in which a client drops or blocks messages without a word.
import Encoder from 'kafkajs/src/protocol/encoder.js';
import { CLIENT, KAFKAJS } from './clients.js';
import { numbered, numbersIn, PARTITIONS, range, scenario, until } from './scene.js';

for (const [kind, key] of [
  ['with keys', (n) => `key-${n}`],
  ['with no keys', () => null],
]) {
  scenario(
    `a leader that moves during a send loses no rows ${kind}`,
    { failures: true },
    async (t, scene) => {
      for (const partition of range(PARTITIONS))
        await scene.cluster.moveLeader(scene.output, partition, 1 + (partition % 3));
      const [output] = await Promise.all([scene.watch(), scene.start('SELECT n')]);
      await scene.write(numbered([0]));
      await scene.untilCommitted(1);

      // The producer has yet to hear of this, and broker 1 has a partition already.
      await scene.cluster.moveLeader(scene.output, 1, 1);
      await scene.write(numbered(range(199, 1), (n) => ({ key: key(n) })));
      await scene.untilCommitted(200);
      t.strictSame(numbersIn(await output.all()), range(200));
    },
  );
}

scenario(
  'keepPartitions stops at a partition that the output lacks',
  { failures: true },
  async (t, scene) => {
    const to = await scene.topic('narrow', 2);
    await scene.write(numbered(range(20), (n) => ({ partition: n % PARTITIONS })));
    const run = await scene.start('SELECT n', { to, keepPartitions: true });
    const outcome = await Promise.race([
      run.done.catch((error) => error),
      scene.untilCommitted(20).catch(String),
    ]);
    t.match(outcome, { message: /no partition [23] of .*keepPartitions|Unknown partition/s });
    t.ok((await scene.committed()).slice(2).every((offset) => offset <= 0));
  },
);

scenario('odd headers do not block their partition', {}, async (t, scene) => {
  // KafkaJS cannot write a null header, so it is given one that has a length and is written as null.
  const { writeVarIntBytes } = Encoder.prototype;
  const nothing = Buffer.alloc(0);
  Encoder.prototype.writeVarIntBytes = function (value) {
    return writeVarIntBytes.call(this, value === nothing ? null : value);
  };
  t.teardown(() => Object.assign(Encoder.prototype, { writeVarIntBytes }));

  const headers = [
    { gone: nothing },
    { constructor: 'c' },
    { toString: ['a', 'b'] },
    { twice: [nothing, 'b'] },
  ];
  await scene.write([
    ...numbered(range(4), (n) => ({ headers: headers[n] })),
    { partition: 0, value: 'bad', headers: { gone: nothing, valueOf: 'v' } },
  ]);
  const deadLetters = await scene.topic('dead');
  const [output, dead] = [await scene.watch(), await scene.watch(deadLetters)];
  const run = await scene.start('SELECT n', { keepPartitions: true, deadLetters });
  await Promise.race([run.done, scene.untilCommitted(5)]);

  const valuesOf = (name, { headers }) => [headers[name]].flat().filter(Buffer.isBuffer).map(String);
  const sent = await output.all();
  // Confluent's client writes an empty value as null.
  const empty = CLIENT === KAFKAJS ? [''] : [];
  t.strictSame(
    headers.map((given, index) => valuesOf(Object.keys(given)[0], sent[index])),
    [empty, ['c'], ['a', 'b'], [...empty, 'b']],
  );
  t.strictSame(valuesOf('valueOf', (await dead.all())[0]), ['v']);
});

/** Each is called as the consumer is made to crash, and stops the run at its moment of the restart. */
const MOMENTS = {
  'as it crashes': (consumer, stop) => consumer.on(consumer.events.STOP, stop),
  'before it restarts': (consumer, stop) => consumer.on(consumer.events.CRASH, stop),
  'as it joins again': (consumer, stop) => consumer.on(consumer.events.CONNECT, stop),
};
for (const [moment, arrange] of Object.entries(MOMENTS)) {
  scenario(`a signal stops a consumer ${moment}`, { failures: true, client: KAFKAJS }, async (t, scene) => {
    const consumer = await scene.consumer({ retry: { retries: 0, initialRetryTime: 50 } });
    const run = await scene.start('SELECT n', { consumer });
    await scene.write(numbered([0]));
    await scene.untilCommitted(1);

    arrange(consumer, run.stop);
    await scene.cluster.failNext('Heartbeat', 'COORDINATOR_LOAD_IN_PROGRESS');
    await run.done;
    let requests = 0;
    consumer.on(consumer.events.REQUEST, ({ payload }) => {
      if (['JoinGroup', 'Fetch'].includes(payload.apiName)) requests++;
    });
    // By the time that another member has joined and read, one that restarted would have been heard from.
    await scene.start('SELECT n');
    await scene.write(numbered([1]));
    await until(async () => requests > 0 || (await scene.committed())[0] === 2);
    t.equal(requests, 0);
  });
}

scenario('a new group that fails at its first message starts there again', {}, async (t, scene) => {
  await scene.write(numbered([100]));
  const fromTheEnd = async (sql) =>
    scene.start(sql, { consumer: await scene.consumer({ fromBeginning: false }) });
  const output = await scene.watch();
  let error;
  (await fromTheEnd('SELECT n, 1 / (n - n)')).done.catch((thrown) => {
    error = thrown;
  });
  let written = 0;
  await until(async () => {
    await scene.write(numbered([written++]));
    return error;
  });
  const first = Number(/^offset (\d+)/.exec(error.message)[1]) - 1;

  await fromTheEnd('SELECT n');
  await until(async () => {
    await scene.write(numbered([written++]));
    return output.messages.length > 0;
  });
  await scene.untilCommitted(written + 1);
  t.strictSame(numbersIn(await output.all()), range(written - first, first));
});

scenario('with fromEnd, a new group that has read nothing keeps its start', {}, async (t, scene) => {
  await scene.write(numbered([100]));
  const output = await scene.watch();
  const fromTheEnd = async () =>
    scene.start('SELECT n', {
      consumer: await scene.consumer({ fromBeginning: false }),
      fromEnd: { admin: scene.admin, groupId: scene.group },
    });
  const first = await fromTheEnd();
  await scene.untilCommitted(1);
  await first.stop();

  await scene.write(numbered(range(8), (n) => ({ partition: n % PARTITIONS })));
  await fromTheEnd();
  await scene.untilCommitted(9);
  t.strictSame(numbersIn(await output.all()), range(8));
});
