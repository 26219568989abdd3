const gettersByPrototype = new WeakMap<object, readonly string[]>();

/** The names of an object's fields: its own enumerable properties, then its class's getters. */
export function fieldNames(object: object): readonly string[] {
  const getters = gettersOf(Object.getPrototypeOf(object));
  return getters.length === 0 ? Object.keys(object) : [...new Set([...Object.keys(object), ...getters])];
}

function gettersOf(prototype: object | null): readonly string[] {
  // The root of the chain is Object.prototype, of this realm or another, and `__proto__` is its getter.
  if (prototype === null || Object.getPrototypeOf(prototype) === null) return [];
  let names = gettersByPrototype.get(prototype);
  if (!names) {
    const own = Object.entries(Object.getOwnPropertyDescriptors(prototype)).filter(([, { get }]) => get);
    names = [...gettersOf(Object.getPrototypeOf(prototype)), ...own.map(([name]) => name)];
    gettersByPrototype.set(prototype, names);
  }
  return names;
}
