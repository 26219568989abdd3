import { quoted } from '../../errors/display.js';
import { rowError, type SqlxError } from '../../errors/error.js';
import { isNested, isOrderable } from '../../types/traits.js';
import type { SqlType } from '../../types/types.js';
import { plainTextFor } from '../../values/json/write.js';
import { keyFor } from '../../values/key.js';
import type { List, Present, Settings, SqlMap, Value } from '../../values/value.js';
import { type CallSite, mismatch } from '../definition.js';
import { equalityFor } from '../predicate/equality.js';

/** Whether two keys of a type are equal exactly where a JavaScript `Map` holds them so. */
function isPrimitive(type: SqlType): boolean {
  return !isNested(type) && type.kind !== 'binary' && type.kind !== 'variant';
}

/** Finds the value under a key, or gives undefined. */
export function lookupFor(
  type: SqlType,
  settings: Settings,
): (map: SqlMap, key: Present) => Value | undefined {
  if (isPrimitive(type)) return (map, key) => map.get(key);
  const equal = equalityFor(type, settings);
  return (map, key) => {
    if (map.has(key)) return map.get(key);
    for (const [candidate, value] of map) if (equal(candidate, key)) return value;
    return undefined;
  };
}

/** Makes maps from `[key, value]` pairs, refusing a NULL key and a repeated one. */
export function mapBuilder(call: CallSite, keyType: SqlType): (entries: readonly List[]) => SqlMap {
  if (!isOrderable(keyType)) throw mismatch(call, 'keys that hold no map');
  const identify = keyFor(keyType);
  return (entries) => {
    const map = new Map<Present, Value>();
    const seen = isPrimitive(keyType) ? undefined : new Set<Value>();
    for (const [key, value] of entries) {
      if (key === null) throw nullKey(call);
      map.set(key, value);
      seen?.add(identify(key));
    }
    if ((seen ?? map).size < entries.length) throw repeatedKey(call, keyType, entries);
    return map;
  };
}

function nullKey(call: CallSite): SqlxError {
  const hint = 'Give it a stand-in with coalesce, or filter such entries out.';
  return rowError('NULL_MAP_KEY', `${call.name} got NULL as a key of a map.`, { hint });
}

function repeatedKey(call: CallSite, keyType: SqlType, entries: readonly List[]): SqlxError {
  const identify = keyFor(keyType);
  const seen = new Set<Value>();
  const [key] = entries.find(([candidate]) => seen.size === seen.add(identify(candidate)).size) as List;
  const text = plainTextFor(keyType, call.settings)(key as Present);
  const hint = 'Each key of a map must be different. Filter the repeats out first.';
  return rowError('DUPLICATED_MAP_KEY', `${call.name} got the key ${quoted(text)} twice.`, { hint });
}
