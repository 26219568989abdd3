import { rowError, withDetails } from '../../errors/error.js';
import type { Backend } from '../../evaluate/index.js';
import { primitiveGetterFor } from '../../evaluate/objects.js';
import { isUntyped } from '../../types/traits.js';
import { type SqlType, VOID } from '../../types/types.js';
import { declaredReader } from '../../values/declared.js';
import type { Settings, Value, Variant } from '../../values/value.js';
import type { RecordCursor, WantedField } from '../reader.js';
import { fieldNames } from './fields.js';
import { fromHost } from './from-host.js';
import { Converted, type Lookup, lookupOf } from './lookup.js';

/** How many records show which fields there are, for suggestions. */
const SAMPLED_RECORDS = 100;
const SAMPLED_DEPTH = 4;
const SAMPLED_PATHS = 2000;

/** Reads the fields of JavaScript objects, one record at a time. */
export class ObjectCursor implements RecordCursor {
  line = 0;
  record: unknown = undefined;
  private unseen: number[];
  private readonly lookups: Lookup[];
  private readonly sample = new Map<string, string[]>();

  constructor(
    private readonly fields: readonly WantedField[],
    private readonly settings: Settings,
    private readonly backend: Backend,
  ) {
    this.lookups = fields.map(({ path }) => lookupOf(path, backend));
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
    const read = this.shortcut(path, () => asVariant(lookup(this.record as object)));
    return isUntyped(type) ? read : checked(read, type, path, this.settings);
  }

  /** The value in a box that only `toHost` opens: what is passed on is never converted. */
  passOn(index: number): () => Value {
    const lookup = this.lookups[index];
    const box = { type: VOID, value: null, host: undefined as unknown };
    return this.shortcut(this.fields[index].path, () => {
      const found = lookup(this.record as object);
      if (typeof found === 'string' || typeof found === 'number') return found;
      if (found instanceof Converted) return found.variant;
      box.host = found;
      return found === undefined || found === null ? null : box;
    });
  }

  hasSeen(index: number): boolean {
    return !this.unseen.includes(index);
  }

  samplePaths(): Iterable<readonly string[]> {
    return this.sample.values();
  }

  /** Most fields are plain properties that hold text or a number. A Map's `size` only looks like one. */
  private shortcut(path: readonly string[], slow: () => Variant | null): () => Variant | null {
    const isPlain = path.length === 1 && !(path[0] in Map.prototype);
    return isPlain && this.backend === 'generated' ? primitiveGetterFor(this, path[0], slow) : slow;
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

function asVariant(found: unknown): Variant | null {
  return found instanceof Converted ? found.variant : fromHost(found);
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
