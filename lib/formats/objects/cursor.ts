import { rowError, withDetails } from '../../errors/error.js';
import { foldName, isUntyped } from '../../types/traits.js';
import { type SqlType, VOID } from '../../types/types.js';
import { declaredReader } from '../../values/declared.js';
import type { Settings, Value, Variant } from '../../values/value.js';
import { variantAt } from '../../values/variant.js';
import type { RecordCursor, WantedField } from '../reader.js';
import { fieldNames } from './fields.js';
import { fromHost } from './from-host.js';

/** How many records show which fields there are, for suggestions. */
const SAMPLED_RECORDS = 100;
const SAMPLED_DEPTH = 4;
const SAMPLED_PATHS = 2000;

/** Reads the fields of JavaScript objects, one record at a time. */
export class ObjectCursor implements RecordCursor {
  line = 0;
  private record: unknown;
  private unseen: number[];
  private readonly lookups: ((record: unknown) => unknown)[];
  private readonly sample = new Map<string, string[]>();

  constructor(
    private readonly fields: readonly WantedField[],
    private readonly settings: Settings,
  ) {
    this.lookups = fields.map(({ path }) => lookupOf(path));
    this.unseen = fields.map((_, index) => index);
  }

  moveTo(record: unknown): void {
    this.line++;
    this.record = record;
    if (typeof record !== 'object' || record === null || Array.isArray(record) || ArrayBuffer.isView(record))
      throw notAnObject(record);
    if (this.unseen.length > 0) this.observe(record);
  }

  raw(): unknown {
    return this.record;
  }

  field(index: number): () => Value {
    const { path, type } = this.fields[index];
    const lookup = this.lookups[index];
    const read = (): Variant | null => asVariant(lookup(this.record));
    return isUntyped(type) ? read : checked(read, type, path, this.settings);
  }

  /** The value in a box that only `toHost` opens: what is passed on is never converted. */
  verbatim(index: number): () => Value {
    const lookup = this.lookups[index];
    const box = { type: VOID, value: null, host: undefined as unknown };
    return () => {
      const found = lookup(this.record);
      if (found instanceof Converted) return found.variant;
      box.host = found;
      return found === undefined || found === null ? null : box;
    };
  }

  hasSeen(index: number): boolean {
    return !this.unseen.includes(index);
  }

  samplePaths(): Iterable<readonly string[]> {
    return this.sample.values();
  }

  private observe(record: object): void {
    const isPresent = (index: number): boolean => this.lookups[index](record) !== undefined;
    if (this.unseen.some(isPresent)) this.unseen = this.unseen.filter((index) => !isPresent(index));
    if (this.unseen.length > 0 && this.line <= SAMPLED_RECORDS) this.samplePathsOf(record, []);
  }

  /** Calls no getter: one that the query does not name may be costly, or throw. */
  private samplePathsOf(object: object, parent: readonly string[]): void {
    for (const name of fieldNames(object)) {
      if (this.sample.size >= SAMPLED_PATHS) return;
      const path = [...parent, name];
      const child: unknown = Object.getOwnPropertyDescriptor(object, name)?.value;
      this.sample.set(JSON.stringify(path), path);
      if (
        typeof child === 'object' &&
        child !== null &&
        !(Symbol.iterator in child) &&
        path.length < SAMPLED_DEPTH
      )
        this.samplePathsOf(child, path);
    }
  }
}

/** What a path gave when it had to go on through an array, a Map or the like. */
class Converted {
  constructor(readonly variant: Variant | null) {}
}

function asVariant(found: unknown): Variant | null {
  return typeof found === 'object' && found instanceof Converted ? found.variant : fromHost(found);
}

/** Gives what follows a path from a record: undefined where the path is absent. */
function lookupOf(path: readonly string[]): (record: unknown) => unknown {
  const getters = path.map(propertyGetter);
  if (path.length === 1)
    return (record) => (record instanceof Map ? viaVariant(record, path) : getters[0](record as object));
  return (record) => {
    let current = record;
    for (let depth = 0; depth < getters.length; depth++) {
      if (typeof current !== 'object' || current === null) return undefined;
      if (Symbol.iterator in current || current instanceof Date)
        return viaVariant(current, path.slice(depth));
      current = getters[depth](current);
    }
    return current;
  };
}

function viaVariant(host: object, path: readonly string[]): Converted | undefined {
  const variant = variantAt(fromHost(host), path);
  return variant === null ? undefined : new Converted(variant);
}

/** Own properties and a class's getters are fields. Methods, and what every object inherits, are not. */
function propertyGetter(name: string): (object: object) => unknown {
  const folded = foldName(name);
  const isInAnotherCase = (key: string): boolean =>
    key.length === name.length && key !== name && foldName(key) === folded;
  const inherited = name in Object.prototype;
  return (object) => {
    const properties = object as Record<string, unknown>;
    let value = inherited && !Object.hasOwn(object, name) ? undefined : properties[name];
    if (value === undefined) {
      const key = fieldNames(object).findLast(isInAnotherCase);
      if (key !== undefined) value = properties[key];
    }
    return typeof value === 'function' ? undefined : value;
  };
}

function checked(
  read: () => Variant | null,
  type: SqlType,
  path: readonly string[],
  settings: Settings,
): () => Value {
  const convert = declaredReader(type, settings);
  return () => {
    const variant = read();
    try {
      return variant === null ? null : convert(variant);
    } catch (error) {
      throw withDetails(error, { field: path.join('.') });
    }
  };
}

function notAnObject(record: unknown): Error {
  const isText = typeof record === 'string' || ArrayBuffer.isView(record);
  const kind =
    record === null
      ? 'null'
      : Array.isArray(record)
        ? 'an array'
        : isText
          ? 'text or bytes'
          : `a ${typeof record}`;
  return rowError('NOT_AN_OBJECT', `A record must be an object, but this is ${kind}.`, {
    hint: isText
      ? "To read a stream of bytes, name its format: { input: 'ndjson' } or { input: 'csv' }."
      : undefined,
  });
}
