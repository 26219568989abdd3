import { isUtf8 } from 'node:buffer';
import { excerpt } from '../errors/display.js';
import { rowError } from '../errors/error.js';
import { raiseWarning } from '../errors/warnings.js';
import { BIGINT, type Field, INT, mapType, type SqlType, STRING, TIMESTAMP } from '../types/types.js';
import { exactProduct, toInt64 } from '../values/int64.js';
import type { SqlMap, Value } from '../values/value.js';
import type { KafkaMessage, Partition } from './client.js';
import { headerEntries } from './headers.js';

interface Fact {
  readonly type: SqlType;
  read(message: KafkaMessage, from: Partition): Value;
}

/** The columns that describe a message. They are no part of `*`. */
export const FACTS: Readonly<Record<string, Fact>> = {
  _topic: { type: STRING, read: (_, { topic }) => topic },
  _partition: { type: INT, read: (_, { partition }) => partition },
  _offset: { type: BIGINT, read: ({ offset }) => toInt64(BigInt(offset)) },
  _key: { type: STRING, read: ({ key }) => (key ? keyText(key) : null) },
  _timestamp: {
    type: TIMESTAMP,
    read: (message) => (hasTimestamp(message) ? exactProduct(Number(message.timestamp), 1000) : null),
  },
  _headers: { type: mapType(STRING, STRING), read: headerMap },
};

export const FACT_FIELDS: readonly Field[] = Object.entries(FACTS).map(([name, { type }]) => ({
  name,
  type,
}));

export function hasTimestamp({ timestamp }: KafkaMessage): boolean {
  return timestamp !== '' && Number(timestamp) >= 0;
}

function keyText(key: Buffer): string {
  if (isUtf8(key)) return key.toString();
  throw rowError('INVALID_UTF8_STRING', "The message's key is not UTF-8 text, so _key cannot hold it.");
}

/** Of a repeated header the last counts, as with Kafka's own `lastHeader`. */
function headerMap({ headers = {} }: KafkaMessage): SqlMap {
  return new Map(
    headerEntries(headers).map(([name, values]) => [name, headerText(name, values.at(-1) ?? null)]),
  );
}

/** A binary header is common, and is no reason to refuse a query that reads another. */
function headerText(name: string, value: Buffer | string | null): string | null {
  if (value === null || typeof value === 'string') return value;
  if (isUtf8(value)) return value.toString();
  const message = (): string => `The header ${excerpt(name)} is not UTF-8 text, so it is NULL in _headers.`;
  raiseWarning('KAFKA_BINARY_HEADER', message);
  return null;
}
