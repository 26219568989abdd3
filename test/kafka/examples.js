// The examples name their own topics, so they run only on the mock.
import { once } from 'node:events';
import { createServer } from 'node:http';
import avro from 'avsc';
import { KAFKAJS } from './clients.js';
import { scenario, until } from './scene.js';

const ON_THE_MOCK = { failures: true, client: KAFKAJS };
const textsOf = ({ messages }) => messages.map(({ key, value }) => `${key} ${value}`).sort();

/** Runs an example until each topic has as many messages as `counts` says. */
async function runExample(t, scene, [name, ...args], counts) {
  const watchers = await Promise.all(Object.keys(counts).map((topic) => scene.watch(topic)));
  const example = scene.program(`examples/${name}.js`, ...args, ...scene.brokers);
  await until(() => Object.values(counts).every((count, index) => watchers[index].messages.length >= count));
  t.strictSame(await example.end('SIGTERM'), [0, null]);
  return watchers;
}

scenario('the example of a filter', ON_THE_MOCK, async (t, scene) => {
  const values = ['{"id": 1, "total": 5}', '{"id": 2, "total": 100.50}', 'oops'];
  await scene.write(
    values.map((value) => ({ partition: 1, key: 'ann', value })),
    'orders',
  );
  const [large, bad] = await runExample(t, scene, ['kafka-filter'], { 'large-orders': 1, 'bad-orders': 1 });
  t.strictSame(textsOf(large), ['ann {"id":2,"total":100.50,"_partition":1,"_offset":1}']);
  t.strictSame(textsOf(bad), ['ann oops']);
});

scenario('the example of state', ON_THE_MOCK, async (t, scene) => {
  const order = (key, second, total) => ({
    partition: 0,
    key,
    timestamp: String(1000 * second),
    value: JSON.stringify({ total }),
  });
  await scene.write(
    [
      order('ann', 1, 1.1),
      order('bob', 2, 5),
      order('ann', 59, 2.2),
      order('bob', 70, 1),
      order('ann', 3, 9),
    ],
    'orders',
  );
  const [totals, late] = await runExample(t, scene, ['kafka-windows', scene.folder()], {
    'order-totals': 2,
    'bad-orders': 1,
  });
  t.strictSame(textsOf(totals), [
    'ann {"customer":"ann","minute":"1970-01-01T00:00:00.000Z","orders":2,"total":3.30}',
    'bob {"customer":"bob","minute":"1970-01-01T00:00:00.000Z","orders":1,"total":5.00}',
  ]);
  t.strictSame(textsOf(late), ['ann {"total":9}']);
});

scenario('the example of Avro', ON_THE_MOCK, async (t, scene) => {
  const fields = { id: 'long', country: ['null', 'string'], total: 'double' };
  const schema = {
    type: 'record',
    name: 'Order',
    fields: Object.entries(fields).map(([name, type]) => ({ name, type })),
  };
  const registry = createServer(({ url }, response) => {
    response.statusCode = url === '/schemas/ids/7' ? 200 : 404;
    response.end(JSON.stringify({ schema: JSON.stringify(schema) }));
  });
  await once(registry.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => registry.close());

  const framed = (schemaId, id, country, total) => ({
    partition: 0,
    value: Buffer.concat([
      Buffer.from([0, 0, 0, 0, schemaId]),
      avro.Type.forSchema(schema).toBuffer({ id, country, total }),
    ]),
  });
  await scene.write(
    [framed(7, 1, 'DE', 5), framed(7, 2, 'DE', 100.5), framed(8, 3, 'DE', 200), framed(7, 4, null, 300)],
    'avro-orders',
  );
  const [german, unknown, bad] = await runExample(
    t,
    scene,
    ['kafka-avro', `http://127.0.0.1:${registry.address().port}`],
    { 'orders-de': 1, 'orders-unknown': 1, 'bad-orders': 1 },
  );
  t.strictSame(textsOf(german), ['2 {"id":2,"country":"de","total":100.5}']);
  t.strictSame(textsOf(unknown), ['4 {"id":4,"country":null,"total":300}']);
  t.match(String(bad.messages[0].headers['sqlx-error-message']), /no schema 8/);
});
