import { type Backend, evaluatorFor } from '../evaluate/index.js';
import { layoutOf } from '../evaluate/layout.js';
import { UntypedComparison } from '../functions/predicate/untyped.js';
import {
  type Column,
  callOf,
  chain,
  columnsIn,
  type Expr,
  isVolatile,
  readsOnly,
} from '../tree/expression.js';
import { termsOf } from '../tree/traverse.js';
import { DATE, type SqlType, VARIANT } from '../types/types.js';
import { tryCastKernel } from '../values/cast/index.js';
import { joinKeys, type Key, keyFor } from '../values/key.js';
import type { List, Present, Settings, Value, Variant } from '../values/value.js';
import type { Row } from './operator.js';
import { conditionFor } from './stateless.js';

export interface JoinSides {
  readonly left: readonly Column[];
  readonly right: readonly Column[];
  readonly settings: Settings;
  readonly backend: Backend;
}

/** An equality between something of the left row and something of the right. */
interface KeyPair {
  readonly left: Expr;
  readonly right: Expr;
  readonly nullMatches: boolean;
}

/** Gives undefined for a row that can match nothing. */
type RowKey = (row: Row) => Key | undefined;

const NO_ROWS: readonly Row[] = [];

/** A join's right rows, hashed by the equalities in one condition. It narrows the search; the condition still decides. */
export class JoinIndex {
  private readonly buckets = new Map<Key, Row[]>();
  private readonly leftKey: RowKey;
  private readonly rightKey: RowKey;

  constructor(condition: Expr, sides: JoinSides) {
    const terms = termsOf('and', condition).filter((term) => !isVolatile(term));
    const pairs = terms.flatMap((term) => keyPair(term, sides) ?? []);
    this.leftKey = onlyWhere(terms, sides.left, sides.backend, rowKey(pairs, 'left', sides));
    this.rightKey = onlyWhere(terms, sides.right, sides.backend, rowKey(pairs, 'right', sides));
  }

  /** Computes what can fail, and gives the step that files the row. */
  prepare(row: Row): () => void {
    const key = this.rightKey(row);
    return () => {
      if (key === undefined) return;
      const bucket = this.buckets.get(key);
      if (bucket) bucket.push(row);
      else this.buckets.set(key, [row]);
    };
  }

  candidates(left: Row): readonly Row[] {
    const key = this.leftKey(left);
    return (key !== undefined && this.buckets.get(key)) || NO_ROWS;
  }
}

function keyPair(term: Expr, { left, right }: JoinSides): KeyPair | undefined {
  const equality = callOf(term, '=', 'equal_null');
  const sideOf = (columns: readonly Column[]): Expr | undefined =>
    equality?.children.find((side) => columnsIn(side).length > 0 && readsOnly(side, columns));
  const [ofLeft, ofRight] = [sideOf(left), sideOf(right)];
  return ofLeft && ofRight && { left: ofLeft, right: ofRight, nullMatches: equality?.name === 'equal_null' };
}

/** IN asks which rows of a side hold a NULL. Testing that first saves a look at every pair of rows. */
function onlyWhere(terms: readonly Expr[], side: readonly Column[], backend: Backend, key: RowKey): RowKey {
  const isNullTest = (term: Expr): boolean => termsOf('or', term).every((test) => callOf(test, 'isnull'));
  const tests = terms.filter((term) => isNullTest(term) && readsOnly(term, side));
  const admits = conditionFor(chain('and', tests), layoutOf(side), backend);
  return tests.length === 0 ? key : (row) => (admits(row) === true ? key(row) : undefined);
}

function rowKey(pairs: readonly KeyPair[], side: 'left' | 'right', sides: JoinSides): RowKey {
  const parts = pairs.map((pair) => {
    const compute = evaluatorFor(pair[side], layoutOf(sides[side]), sides.backend);
    const key = matchingKey(pair, sides.settings);
    return (row: Row): Key | undefined => {
      const value = compute(row);
      return value === null && !pair.nullMatches ? undefined : key(value);
    };
  });
  if (parts.length === 1) return parts[0];
  return (row) => {
    const keys = parts.map((part) => part(row));
    return keys.every((key) => key !== undefined) ? joinKeys(keys) : undefined;
  };
}

function matchingKey({ left, right }: KeyPair, settings: Settings): (value: Value) => Key {
  // Text that meets a DATE is read as one, whatever its time of day.
  const meetsDate =
    left.type.kind === 'variant' &&
    [left, right].some((side) => callOf(side, 'cast')?.children[0].type.kind === 'date');
  const asDate = meetsDate && tryCastKernel(VARIANT, DATE, settings);
  return asDate
    ? (value) => (value === null ? null : (asDate(value as Present) as Key))
    : looseKeyFor(left.type, settings);
}

/** Equal wherever `=` holds, so that a JSON 7 finds the cell `7`. */
function looseKeyFor(type: SqlType, settings: Settings): (value: Value) => Key {
  if (type.kind === 'variant') {
    const untyped = UntypedComparison.under(settings);
    return (value) => (value === null ? null : untyped.looseKey(value as Variant));
  }
  if (type.kind === 'array') {
    const elementKey = looseKeyFor(type.element, settings);
    return (value) => value && joinKeys((value as List).map(elementKey));
  }
  if (type.kind !== 'struct') return keyFor(type);
  const fieldKeys = type.fields.map((field) => looseKeyFor(field.type, settings));
  return (value) => value && joinKeys(fieldKeys.map((key, index) => key((value as List)[index])));
}
