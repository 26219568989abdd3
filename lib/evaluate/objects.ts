import type { Value } from '../values/value.js';
import { type Backend, compileFunction } from './compile.js';

// V8 makes `object[name]` fast only at a place in the code that always meets the same name, so each
// name gets a place of its own.

type Getter = (object: object) => unknown;
type Maker = (values: readonly Value[]) => object;

export function getterFor(name: string, backend: Backend): Getter {
  const generated =
    backend === 'generated' && compileFunction<Getter>('(object) => object[c0]', [interned(name)]);
  return generated || ((object) => Reflect.get(object, name));
}

/** Reads a property of the holder's record where it is text or a number, and else asks `slow`. */
export function primitiveGetterFor<Other>(
  holder: { readonly record: unknown },
  name: string,
  slow: () => Other,
): () => string | number | Other {
  const text = `() => {
    const value = c0.record[c1];
    return typeof value === 'string' || typeof value === 'number' ? value : c2();
  }`;
  return compileFunction<() => string | number | Other>(text, [holder, interned(name), slow]) ?? slow;
}

/** Gives what makes an object of converted values. Each name is an own property, `__proto__` too. */
export function objectMakerFor(
  names: readonly string[],
  converters: readonly ((value: Value) => unknown)[],
  backend: Backend,
): Maker {
  // A literal, unlike assignments, tells V8 the object's size, and lets it learn where rows end up.
  const properties = names.map((_, index) => `[c${2 * index}]: c${2 * index + 1}(values[${index}])`);
  const constants = names.flatMap((name, index) => [interned(name), converters[index]]);
  const generated =
    backend === 'generated' && compileFunction<Maker>(`(values) => ({ ${properties} })`, constants);
  return (
    generated ||
    ((values) => Object.fromEntries(names.map((name, index) => [name, converters[index](values[index])])))
  );
}

/** The copy of a name that V8 knows as a property key. A slice of the query's text would miss every cache. */
function interned(name: string): string {
  return Object.keys({ [name]: null })[0];
}
