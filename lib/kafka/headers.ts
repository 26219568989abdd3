import type { Headers, KafkaMessage } from './client.js';

const EMPTY = Buffer.alloc(0);

/** A message's headers, in a form that both clients can write. */
export function headersOf({ headers = {} }: KafkaMessage): Headers {
  if (Object.values(headers).every(Buffer.isBuffer)) return headers;
  return Object.fromEntries(
    headerEntries(headers).map(([name, values]) => {
      // Kafka allows a null value, but neither client takes one.
      const written = values.map((value) => value ?? EMPTY);
      return [name, written.length === 1 ? written[0] : written];
    }),
  );
}

/** Each name with its values. To those of a name such as `constructor`, KafkaJS adds what every object inherits. */
export function headerEntries(headers: Headers): [string, (Buffer | string | null)[]][] {
  return Object.entries(headers).map(([name, values]) => [
    name,
    [values ?? null]
      .flat()
      .filter((value) => value === null || typeof value === 'string' || Buffer.isBuffer(value)),
  ]);
}
