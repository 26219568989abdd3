import { rowError } from '../../errors/error.js';
import { MAX_RECORD_DEPTH } from '../../errors/limits.js';
import { BIGINT, BINARY, DOUBLE, MAX_PRECISION, type SqlType, TIMESTAMP } from '../../types/types.js';
import { exactProduct, toInt64 } from '../../values/int64.js';
import type { Boxed, Value, Variant } from '../../values/value.js';
import { ownType, ownValue, VARIANT_ARRAY, VARIANT_OBJECT } from '../../values/variant.js';
import { fieldNames } from './fields.js';

const TOO_MANY_DIGITS = 10n ** BigInt(MAX_PRECISION);

/** A JavaScript value as a VARIANT that remembers it, so that passing it on gives the very same value. */
export function fromHost(host: unknown, depth = 0): Variant | null {
  switch (typeof host) {
    case 'string':
    case 'number':
    case 'boolean':
      return host;
    case 'bigint':
      return fromBigint(host);
    case 'object':
      return host === null ? null : fromObject(host, depth);
    default:
      return null;
  }
}

function fromBigint(host: bigint): Variant {
  if (host >= TOO_MANY_DIGITS || -host >= TOO_MANY_DIGITS)
    return { type: DOUBLE, value: Number(host), spelling: String(host), host };
  const value = toInt64(host);
  return typeof value === 'bigint' ? value : { type: BIGINT, value, host };
}

function fromObject(host: object, depth: number): Variant | null {
  if (depth > MAX_RECORD_DEPTH) {
    throw rowError(
      'NESTING_TOO_DEEP',
      `The object is nested more than ${MAX_RECORD_DEPTH} levels deep, or contains itself.`,
    );
  }
  if (host instanceof Date)
    return Number.isNaN(host.getTime())
      ? null
      : { type: TIMESTAMP, value: exactProduct(host.getTime(), 1000), host };
  if (host instanceof Uint8Array) return { type: BINARY, value: host, host };
  if (!hasToJson(host)) return new HostContainer(host, depth);
  // An id or a decimal from a library, or a URL: it is what it says it is in JSON.
  const json = host.toJSON();
  const variant = json === host ? new HostContainer(host, depth) : fromHost(json, depth + 1);
  return variant === null ? null : { type: ownType(variant), value: ownValue(variant), host };
}

function hasToJson(host: object): host is { toJSON(): unknown } {
  return typeof (host as { toJSON?: unknown }).toJSON === 'function';
}

function isList(host: object): host is Iterable<unknown> {
  return Array.isArray(host) || host instanceof Set || (ArrayBuffer.isView(host) && Symbol.iterator in host);
}

/** An array or object, converted one level at a time and only if the query looks inside. */
class HostContainer implements Boxed {
  readonly type: SqlType;
  private converted: Value = null;

  constructor(
    readonly host: object,
    private readonly depth: number,
  ) {
    this.type = isList(host) ? VARIANT_ARRAY : VARIANT_OBJECT;
  }

  get value(): Value {
    const { host, depth } = this;
    if (this.converted !== null) return this.converted;
    if (isList(host)) this.converted = Array.from(host, (element) => fromHost(element, depth + 1));
    else
      this.converted = new Map(
        entriesOf(host).map(([key, value]) => [String(key), fromHost(value, depth + 1)]),
      );
    return this.converted;
  }
}

/** As in JSON, a property that is undefined or a function is no field. */
function entriesOf(host: object): [unknown, unknown][] {
  const entries =
    host instanceof Map
      ? [...host]
      : fieldNames(host).map((name): [string, unknown] => [name, Reflect.get(host, name)]);
  return entries.filter(
    ([, value]) => value !== undefined && typeof value !== 'function' && typeof value !== 'symbol',
  );
}
