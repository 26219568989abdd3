import { isUtf8 } from 'node:buffer';
import type { Options } from '../api/options.js';
import { prepare, resolveRunOptions } from '../api/prepare.js';
import { rowError } from '../errors/error.js';
import { byteResult } from '../exec/result.js';
import { refuseState, SingleRecords } from '../exec/single-records.js';
import { BIGINT, INT, type SqlType, STRING, TIMESTAMP } from '../types/types.js';
import { exactProduct, toInt64 } from '../values/int64.js';
import { LINE_FEED } from '../values/json/characters.js';
import type { Value } from '../values/value.js';
import type { IncomingMessage, Partition } from './client.js';

interface Fact {
  readonly type: SqlType;
  read(message: IncomingMessage, from: Partition): Value;
}

/** The columns that describe a message. They are no part of `*`. */
const FACTS: Readonly<Record<string, Fact>> = {
  _topic: { type: STRING, read: (_, { topic }) => topic },
  _partition: { type: INT, read: (_, { partition }) => partition },
  _offset: { type: BIGINT, read: ({ offset }) => toInt64(BigInt(offset)) },
  _key: { type: STRING, read: ({ key }) => (key ? keyText(key) : null) },
  _timestamp: {
    type: TIMESTAMP,
    read: (message) => (hasTimestamp(message) ? exactProduct(Number(message.timestamp), 1000) : null),
  },
};

const IN_A_GROUP =
  'in a consumer group: a rebalance moves partitions between processes, and its state would be lost';

export function hasTimestamp({ timestamp }: IncomingMessage): boolean {
  return Number(timestamp) >= 0;
}

function keyText(key: Buffer): string {
  if (isUtf8(key)) return key.toString();
  throw rowError('INVALID_UTF8_STRING', "The message's key is not UTF-8 text, so _key cannot hold it.");
}

/** Gives the JSON of each row for one message, or throws its row error and gives none. */
export type MessageQuery = (message: IncomingMessage, from: Partition) => Buffer[];

export function compileForMessages(sql: string, options: Options): MessageQuery {
  const facts = Object.entries(FACTS).map(([name, { type }]) => ({ name, type }));
  const program = prepare(sql, options, { facts }).programFor();
  refuseState(program, IN_A_GROUP);
  let current: [IncomingMessage, Partition];
  let rows: Buffer[];
  const keep = (chunk: unknown): void => {
    const lines = Buffer.from(chunk as Uint8Array);
    for (let start = 0; start < lines.length; start += rows[rows.length - 1].length + 1)
      rows.push(lines.subarray(start, lines.indexOf(LINE_FEED, start)));
  };
  // The one other fact is the name of the input's file, and there is none.
  const fact = (name: string) => (): Value => (name in FACTS ? FACTS[name].read(...current) : '');
  const onError = (error: Error): never => {
    throw error;
  };
  const records = new SingleRecords(
    program,
    { ...resolveRunOptions(options), onError },
    byteResult('ndjson', { shape: program.shape, settings: program.settings }),
    keep,
    fact,
  );
  return (message, from) => {
    current = [message, from];
    rows = [];
    records.push(message.value);
    return rows;
  };
}
