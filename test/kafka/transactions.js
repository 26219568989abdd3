// The mock answers each request of a transaction, but neither hides aborted rows nor keeps a
// transaction's offsets. So these tests keep the ledger that a broker would, of what it has accepted.
import { CLIENT, KAFKAJS } from './clients.js';
import { distinctSorted, numbered, PARTITIONS, range, rowsOf, scenario, until } from './scene.js';

/** Starts a transactional member. `beforeEach` is awaited before each transaction. */
async function startWithLedger(scene, beforeEach) {
  const real = await scene.producer({ transactionalId: scene.group });
  const ledger = [];
  const producer = {
    send: () => Promise.reject(new Error('A send outside any transaction')),
    async transaction() {
      await beforeEach();
      const entry = { rows: [], offsets: [], outcome: 'open' };
      ledger.push(entry);
      const transaction = await real.transaction();
      const noting = (method, note) => async (given) => {
        const answer = await transaction[method](given);
        note(given);
        return answer;
      };
      return {
        send: noting('send', ({ messages }) => entry.rows.push(...rowsOf(messages).map(({ n }) => n))),
        sendOffsets: noting('sendOffsets', ({ topics }) =>
          entry.offsets.push(Number(topics[0].partitions[0].offset)),
        ),
        commit: noting('commit', () => Object.assign(entry, { outcome: 'committed' })),
        abort: noting('abort', () => Object.assign(entry, { outcome: 'aborted' })),
      };
    },
  };
  const run = await scene.start('SELECT n', { producer, transactional: true });
  /** What a reader of committed rows would see, and where the group would resume. */
  const visible = () => {
    const committed = ledger.filter(({ outcome }) => outcome === 'committed');
    return {
      rows: committed.flatMap(({ rows }) => rows).sort((a, b) => a - b),
      offset: Math.max(0, ...committed.flatMap(({ offsets }) => offsets)),
    };
  };
  return { ...run, ledger, visible };
}

const keyed = (numbers) => numbered(numbers, (n) => ({ key: `key-${n}` }));

/** Commits ten rows, then has `upset` spoil the transaction of the next ten. */
async function secondIsUpset(scene, upset) {
  const upsets = [];
  const run = await startWithLedger(scene, () => upsets.pop()?.());
  await scene.write(keyed(range(10)));
  await until(() => run.visible().offset === 10);
  upsets.push(upset);
  await scene.write(keyed(range(10, 10)));
  return run;
}

/** Confluent's client may first tell of the messages that it has dropped, or not taken, after the refusal. */
const REFUSED = /authoriz|purged|erroneous state/i;
const FATAL_STEPS = {
  AddOffsetsToTxn: 'GROUP_AUTHORIZATION_FAILED',
  TxnOffsetCommit: 'GROUP_AUTHORIZATION_FAILED',
  AddPartitionsToTxn: 'TOPIC_AUTHORIZATION_FAILED',
  Produce: 'TOPIC_AUTHORIZATION_FAILED',
  EndTxn: 'TRANSACTIONAL_ID_AUTHORIZATION_FAILED',
};
for (const [step, error] of Object.entries(FATAL_STEPS)) {
  scenario(
    `neither rows nor offsets commit when ${step} is refused`,
    { failures: true },
    async (t, scene) => {
      const run = await secondIsUpset(scene, () => scene.cluster.failNext(step, error));
      await t.rejects(run.done, REFUSED);
      t.strictSame(run.visible(), { rows: range(10), offset: 10 });
      t.equal(run.ledger.at(-1).outcome, step === 'EndTxn' ? 'open' : 'aborted');
      t.ok((await scene.committed())[0] <= 10, 'nor are the offsets committed outside the transaction');
    },
  );
}

// Confluent's producer takes this step when it connects.
scenario(
  'nothing is sent when InitProducerId is refused',
  { failures: true, client: KAFKAJS },
  async (t, scene) => {
    const refuse = () => scene.cluster.failNext('InitProducerId', 'TRANSACTIONAL_ID_AUTHORIZATION_FAILED');
    const run = await startWithLedger(scene, refuse);
    await scene.write(keyed(range(10)));
    await t.rejects(run.done, REFUSED);
    t.strictSame(run.ledger, [{ rows: [], offsets: [], outcome: 'open' }]);
    t.equal((await scene.committed())[0], 0);
  },
);

const PASSING = {
  'the last transaction is still closing': ({ cluster }) =>
    cluster.failNext('AddOffsetsToTxn', 'CONCURRENT_TRANSACTIONS'),
  'the group is rebalancing': ({ cluster }) => cluster.failNext('TxnOffsetCommit', 'ILLEGAL_GENERATION'),
  'a leader moves': ({ cluster, output }) => cluster.moveLeader(output, 1, 1),
};
for (const [when, upset] of Object.entries(PASSING)) {
  scenario(`each row commits once when ${when}`, { failures: true }, async (t, scene) => {
    for (const partition of range(PARTITIONS))
      await scene.cluster.moveLeader(scene.output, partition, 1 + (partition % 3));
    const output = await scene.watch();
    const run = await secondIsUpset(scene, () => upset(scene));
    await Promise.race([run.done, until(() => run.visible().offset === 20)]);
    t.strictSame(run.visible(), { rows: range(20), offset: 20 });
    t.strictSame(distinctSorted(rowsOf(await output.all()).map(({ n }) => n)), range(20));
    if (CLIENT === KAFKAJS) t.equal(run.ledger[1].outcome, 'aborted');
  });
}

scenario('rows and offsets commit together', {}, async (t, scene) => {
  const output = await scene.watch();
  const run = await secondIsUpset(scene, () => undefined);
  await Promise.race([run.done, until(() => run.visible().offset === 20 && output.messages.length >= 20)]);
  t.strictSame(run.visible(), { rows: range(20), offset: 20 });
  t.equal(output.messages.length, 20);
});
