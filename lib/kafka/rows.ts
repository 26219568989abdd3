import { invalidOption } from '../api/check-options.js';
import { didYouMean, excerpt } from '../errors/display.js';
import { rowError } from '../errors/error.js';
import { raiseWarning } from '../errors/warnings.js';
import type { RunOptions } from '../exec/options.js';
import type { Program } from '../exec/program.js';
import { type Result, resultOf } from '../exec/result.js';
import { ndjsonWriter } from '../formats/json/writer.js';
import { rowToHost } from '../formats/objects/to-host.js';
import { OutputBuffer } from '../formats/output-buffer.js';
import { decoded } from '../formats/verbatim.js';
import type { OutputRow } from '../formats/writer.js';
import { foldName } from '../types/traits.js';
import { type SqlType, VARIANT } from '../types/types.js';
import { plainTextFor } from '../values/json/write.js';
import type { Settings, Value, Variant } from '../values/value.js';
import { variantField } from '../values/variant.js';
import type { KafkaOptions } from './options.js';

type Key = Buffer | null;

/** A row of the result, with what its message needs. */
export interface Row {
  readonly topic: string;
  /** Undefined unless a column keys the output. */
  readonly key: Key | undefined;
  /** The row's JSON, or its object for `encode`. */
  readonly value: unknown;
}

/** Makes a `Row` of each row. One that has no topic is a row error. */
export function messageResult(program: Program, options: KafkaOptions, run: RunOptions): Result {
  const { shape, settings } = program;
  const { to, key, encode } = options;
  const toHost = rowToHost(shape, { settings, bigint: run.bigint, backend: run.tuning.backend });
  const keyOf = key === undefined ? undefined : keyFor(program, key);
  const jsonOf = encode ? undefined : jsonFor(program);
  const needsObject = !jsonOf || typeof to !== 'string';
  const messageOf = (row: OutputRow): Row => {
    const object = needsObject ? toHost(row.map(decoded)) : undefined;
    return {
      topic: typeof to === 'string' ? to : route(to, object),
      key: keyOf?.(row),
      value: jsonOf ? jsonOf(row) : object,
    };
  };
  return resultOf(messageOf, jsonOf ? 'bytes' : 'values');
}

function jsonFor({ shape, settings }: Program): (row: OutputRow) => Buffer {
  const output = new OutputBuffer();
  const writer = ndjsonWriter({ shape, settings, output });
  return (row) => {
    output.length = 0;
    writer.write(row);
    return Buffer.from(output.bytes.subarray(0, output.length - '\n'.length));
  };
}

function route(to: Exclude<KafkaOptions['to'], string>, row: unknown): string {
  let topic: unknown;
  try {
    topic = to(row as Record<string, unknown>);
  } catch (cause) {
    throw rowError('KAFKA_ROUTING_FAILED', `The function for the row's topic threw: ${cause}`, { cause });
  }
  if (typeof topic === 'string' && /^(?!\.\.?$)[\w.-]{1,249}$/.test(topic)) return topic;
  const reason = `The function for the row's topic gave ${excerpt(String(topic))}, which cannot name one.`;
  throw rowError('KAFKA_ROUTING_FAILED', reason);
}

function keyFor({ shape, settings }: Program, name: string): (row: OutputRow) => Key {
  if (shape.kind === 'records') {
    const bytesOf = keyBytesFor(VARIANT, settings);
    const missing = (): string => `A row has no value for ${excerpt(name)}, so its message has no key.`;
    return ([record]) => {
      const value = variantField(decoded(record) as Variant, name);
      if (value === null) raiseWarning('KAFKA_KEY_MISSING', missing);
      return bytesOf(value);
    };
  }
  const names = shape.columns.map((column) => column.name);
  const index = names.includes(name) ? names.indexOf(name) : names.map(foldName).indexOf(foldName(name));
  if (index < 0)
    throw invalidOption(`The key, ${excerpt(name)}, is no column of the result.`, didYouMean(name, names));
  const bytesOf = keyBytesFor(shape.columns[index].type, settings);
  return (row) => bytesOf(decoded(row[index]));
}

function keyBytesFor(type: SqlType, settings: Settings): (value: Value) => Key {
  const textOf = plainTextFor(type, settings);
  return (value) => {
    if (value === null) return null;
    return value instanceof Uint8Array ? Buffer.from(value) : Buffer.from(textOf(value));
  };
}
