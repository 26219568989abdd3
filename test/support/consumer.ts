// A strict program that uses the package as its declarations describe it. It is compiled, and never run.
import { createReadStream } from 'node:fs';
import type { Transform } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Kafka } from 'kafkajs';
import { compile, type Options, type Query, SqlxError, sqlx } from 'sqlx-stream';
import { type KafkaOptions, runOnKafka } from 'sqlx-stream/kafka';

interface Fruit {
  name: string;
}

const options: Options = {
  input: 'csv',
  functions: { twice: { parameters: ['INT'], returns: 'INT', call: (n: number) => 2 * n } },
  onError: async (error) => console.error(error.code, error.line, error.record),
  onWarning: ({ message }) => console.error(message),
  signal: AbortSignal.timeout(1000),
};
const transform: Transform = sqlx('SELECT name', options);
await pipeline(createReadStream('fruit.csv'), transform, process.stdout);

const query: Query<Fruit> = compile<Fruit>('SELECT name');
query.apply('{}')?.name satisfies string | undefined;
for await (const row of query.run([{}])) row.name satisfies string;
// @ts-expect-error: a row has the type that was named.
for await (const row of sqlx<Fruit>('SELECT name')) row.price;
// @ts-expect-error: there is no such format.
sqlx('SELECT name', { input: 'xml' });

export const codeOf = (error: unknown): string | undefined =>
  error instanceof SqlxError ? error.code : undefined;

const kafka = new Kafka({ brokers: [] });
const route: KafkaOptions = {
  consumer: kafka.consumer({ groupId: 'g' }),
  producer: kafka.producer(),
  to: 'out',
};
await runOnKafka('SELECT name', route);
await runOnKafka('SELECT name', {
  ...route,
  to: ({ name }) => `${name}`,
  fromEnd: { admin: kafka.admin(), groupId: 'g' },
  state: { scope: 'topic', store: { load: async () => undefined, save: async () => undefined } },
  decode: ({ value }) => value.subarray(5),
  encode: async (row) => JSON.stringify(row),
  onStats: ({ lag }) => lag satisfies number,
});
