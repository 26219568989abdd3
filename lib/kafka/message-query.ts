import { isUtf8 } from 'node:buffer';
import type { Options } from '../api/options.js';
import { prepare, resolveRunOptions } from '../api/prepare.js';
import { rowError } from '../errors/error.js';
import { ndjsonWriter } from '../formats/json/writer.js';
import { OutputBuffer } from '../formats/output-buffer.js';
import type { Row } from '../operators/operator.js';
import { RecordRunner } from '../stream/record-runner.js';
import { BIGINT, INT, type SqlType, STRING, TIMESTAMP } from '../types/types.js';
import { exactProduct, toInt64 } from '../values/int64.js';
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
  const statement = prepare(sql, options, { facts });
  const { shape, settings } = statement.programFor();
  const output = new OutputBuffer();
  const writer = ndjsonWriter({ shape, settings, output });
  let current: [IncomingMessage, Partition];
  let rows: Buffer[];

  const write = (row: Row): void => {
    writer.write(row);
    const line = output.take();
    rows.push(line.subarray(0, -1));
  };
  // The one other fact is the name of the input's file, and there is none.
  const fact = (name: string) => (): Value => (name in FACTS ? FACTS[name].read(...current) : '');
  const runner = new RecordRunner(
    statement,
    resolveRunOptions(options),
    { write, copiesFrom: 'json' },
    IN_A_GROUP,
    fact,
  );
  return (message, from) => {
    current = [message, from];
    rows = [];
    runner.push(message.value);
    return rows;
  };
}
