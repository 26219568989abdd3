import { isRowError } from '../../errors/error.js';
import { closureFor } from '../../evaluate/closures.js';
import { constantValue } from '../../evaluate/index.js';
import type { Layout } from '../../evaluate/layout.js';
import { UntypedComparison } from '../../functions/predicate/untyped.js';
import { callOf, conjunctsOf, type Expr, type Literal, literal } from '../../tree/expression.js';
import { isNumeric, typeKey } from '../../types/traits.js';
import type { SqlType } from '../../types/types.js';
import { toVariant } from '../../values/cast/index.js';
import { exactKey, type Key } from '../../values/key.js';
import type { Present, Settings, Value, Variant } from '../../values/value.js';
import { ownType } from '../../values/variant.js';

/** The items that wait for one expression to have some value. */
interface Bucket<Item> {
  readonly keyOfRecord: () => Key | undefined;
  readonly items: Map<Key, Item[]>;
}

/** Where an item is filed. */
export interface Filing {
  readonly shape: string;
  readonly keys: readonly Key[];
}

const NO_ROW: readonly Value[] = [];

/** Finds the items whose conditions a record may meet, by one `=` or IN of each. It never misses one. */
export class EqualityIndex<Item> {
  private readonly buckets = new Map<string, Bucket<Item>>();
  private readonly untyped: UntypedComparison;

  constructor(
    private readonly layout: Layout,
    settings: Settings,
  ) {
    this.untyped = UntypedComparison.under(settings);
  }

  /** Files the item under the equality that the fewest others share. It gives undefined if there is none. */
  add(item: Item, condition: Expr): Filing | undefined {
    const choices = conjunctsOf(condition).flatMap((term) => {
      const { subject, values } = equalityIn(term) ?? {};
      const shape = subject && isKeyed(subject.type) && shapeOf(subject);
      if (!shape || !values?.every(hasKey)) return [];
      const keys = [
        ...new Set(values.flatMap(({ type, value }) => this.keyOf(toVariant(type), value) ?? [])),
      ];
      const items = this.buckets.get(shape)?.items;
      return [
        {
          subject,
          shape,
          keys,
          crowd: keys.reduce((sum: number, key) => sum + (items?.get(key)?.length ?? 0), 0),
        },
      ];
    });
    if (choices.length === 0) return undefined;
    const { subject, shape, keys } = choices.reduce((best, choice) =>
      choice.crowd < best.crowd ? choice : best,
    );
    const { items } = this.buckets.get(shape) ?? this.addBucket(shape, subject);
    for (const key of keys) items.set(key, [...(items.get(key) ?? []), item]);
    return { shape, keys };
  }

  remove(item: Item, { shape, keys }: Filing): void {
    const items = this.buckets.get(shape)?.items;
    for (const key of keys) {
      const others = items?.get(key)?.filter((other) => other !== item) ?? [];
      if (others.length > 0) items?.set(key, others);
      else items?.delete(key);
    }
    if (items?.size === 0) this.buckets.delete(shape);
  }

  /** Adds the candidates for the current record. */
  collect(into: Item[]): void {
    for (const { keyOfRecord, items } of this.buckets.values()) {
      try {
        for (const item of items.get(keyOfRecord() as Key) ?? []) into.push(item);
      } catch (error) {
        if (!isRowError(error)) throw error;
        // Each item must meet the error itself, or be spared it by an earlier term.
        for (const item of new Set([...items.values()].flat())) into.push(item);
      }
    }
  }

  private addBucket(shape: string, subject: Expr): Bucket<Item> {
    const [evaluate, box] = [closureFor(subject, this.layout), toVariant(subject.type)];
    const bucket = { keyOfRecord: () => this.keyOf(box, evaluate(NO_ROW)), items: new Map() };
    this.buckets.set(shape, bucket);
    return bucket;
  }

  private keyOf(box: (value: Present) => Value, value: Value): Key | undefined {
    return value === null ? undefined : this.untyped.looseKey(box(value) as Variant);
  }
}

function equalityIn(term: Expr): { subject: Expr; values: readonly Literal[] } | undefined {
  const list = callOf(term, 'in');
  if (list) return { subject: list.children[0], values: list.prepared };
  const sides = callOf(term, '=')?.children ?? [];
  for (const [index, side] of sides.entries()) {
    const value = constantValue(side);
    if (value !== undefined) return { subject: sides[1 - index], values: [literal(side.type, value)] };
  }
  return undefined;
}

/** Not times: a DATE equals texts that have other keys. */
function isKeyed(type: SqlType): boolean {
  return isNumeric(type) ? type.kind !== 'float' : ['variant', 'string', 'boolean'].includes(type.kind);
}

function hasKey({ type, value }: Literal): boolean {
  if (value === null) return true;
  const own = type.kind === 'variant' ? ownType(value as Variant) : type;
  return own.kind !== 'variant' && isKeyed(own);
}

/** The same text for expressions that compute the same, where that is plain to see. */
function shapeOf(expr: Expr): string | undefined {
  if (expr.kind === 'column') return `#${expr.id}`;
  if (expr.kind === 'literal') return JSON.stringify([typeKey(expr.type), exactKey(expr.value)]);
  if (expr.kind !== 'call' || expr.volatile) return undefined;
  const parts = [...expr.children, ...expr.prepared].map(shapeOf);
  return parts.includes(undefined) ? undefined : `${expr.name} ${typeKey(expr.type)}(${parts})`;
}
