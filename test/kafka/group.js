import { distinctSorted, PARTITIONS, range, until } from './scene.js';
import { throughUpheavals } from './upheaval.js';

/** Of every ten orders, one is a tombstone, one is bad, four are small and four are large. */
function order(id) {
  const total = [undefined, '"lots"', '1', '2', '3', '4'][id % 10] ?? `${100 + id}.50`;
  const value = id % 10 === 0 ? null : `{"id": ${id}, "total": ${total}}`;
  return { key: `customer-${id % 7}`, partition: (id % 7) % PARTITIONS, value, headers: { id: String(id) } };
}

const idOf = ({ headers }) => Number(headers.id);

throughUpheavals('a filter loses no row', async (t, scene, endure) => {
  const deadLetters = await scene.topic('dead');
  const [output, dead] = [await scene.watch(), await scene.watch(deadLetters)];
  const sql = 'SELECT id, total, _headers.id AS header WHERE total > 100';
  const survivor = await endure(() => scene.spawn(sql, { deadLetters }), order);
  await scene.untilCommitted(scene.written);

  const [large, bad] = [await output.all(), await dead.all()];
  const ids = range(scene.written);
  t.strictSame(
    distinctSorted(large.map(idOf)),
    ids.filter((id) => id % 10 === 0 || id % 10 > 5),
    'every large order and tombstone is delivered',
  );
  t.strictSame(
    distinctSorted(bad.map(idOf)),
    ids.filter((id) => id % 10 === 1),
    'every bad order is a dead letter',
  );

  const isFaithful = (message) => {
    const id = idOf(message);
    const { key, value } = order(id);
    const row = value && `{"id":${id},"total":${100 + id}.50,"header":"${id}"}`;
    return String(message.key) === key && (message.value && String(message.value)) === row;
  };
  t.ok(large.every(isFaithful), 'keys, headers and spelling are kept');
  for (const key of new Set(large.map((message) => String(message.key)))) {
    const arrived = [...new Set(large.filter((message) => String(message.key) === key).map(idOf))];
    t.strictSame(arrived, distinctSorted(arrived), `${key} is in order`);
  }

  await until(
    () => survivor.stats.partitions.reduce((sum, { offset }) => sum + Number(offset), 0) === scene.written,
  );
  t.equal(survivor.stats.lag, 0);
  t.strictSame(await survivor.end('SIGTERM'), [0, null], 'a signal stops it cleanly');
});
