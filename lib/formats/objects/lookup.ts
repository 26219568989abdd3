import type { Backend } from '../../evaluate/index.js';
import { getterFor } from '../../evaluate/objects.js';
import { foldName } from '../../types/traits.js';
import type { Variant } from '../../values/value.js';
import { variantAt } from '../../values/variant.js';
import { fieldNames } from './fields.js';
import { fromHost } from './from-host.js';

/** Follows a path from an object. It gives undefined where the path is absent. */
export type Lookup = (object: object) => unknown;

/** What a path gave when it had to go on through an array, a Map or the like. */
export class Converted {
  constructor(readonly variant: Variant | null) {}
}

export function lookupOf(path: readonly string[], backend: Backend): Lookup {
  if (path.length === 0) return (object) => object;
  const [name, ...rest] = path;
  const get = fieldGetter(name, backend);
  if (rest.length === 0) return (object) => (object instanceof Map ? viaVariant(object, path) : get(object));

  const next = lookupOf(rest, backend);
  return (object) => {
    if (object instanceof Map) return viaVariant(object, path);
    const child = get(object);
    if (typeof child !== 'object' || child === null) return undefined;
    return Symbol.iterator in child || child instanceof Date ? viaVariant(child, rest) : next(child);
  };
}

function viaVariant(host: object, path: readonly string[]): Converted | undefined {
  const variant = variantAt(fromHost(host), path);
  return variant === null ? undefined : new Converted(variant);
}

/** Own properties and a class's getters are fields. Methods, and what every object inherits, are not. */
function fieldGetter(name: string, backend: Backend): Lookup {
  const get = getterFor(name, backend);
  const exact: Lookup =
    name in Object.prototype ? (object) => (Object.hasOwn(object, name) ? get(object) : undefined) : get;
  return (object) => {
    let value = exact(object);
    if (value === undefined) value = inAnotherCase(object, name);
    return typeof value === 'function' ? undefined : value;
  };
}

function inAnotherCase(object: object, name: string): unknown {
  const key = fieldNames(object).findLast(
    (key) => key.length === name.length && key !== name && foldName(key) === foldName(name),
  );
  return key === undefined ? undefined : Reflect.get(object, key);
}
