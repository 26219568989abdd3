import type { Value } from '../values/value.js';
import { type Backend, compileFunction } from './compile.js';

// V8 makes `object[name]` fast only at a place in the code that always meets the same name, so each
// name gets a place of its own.

/** An object that is given more properties than this, by computed names, becomes a slow dictionary. */
const MOST_ASSIGNED = 16;

type Getter = (object: object) => unknown;
type Maker = (values: readonly Value[]) => object;

export function getterFor(name: string, backend: Backend): Getter {
  const generated =
    backend === 'generated' && compileFunction<Getter>('(object) => object[c0]', [interned(name)]);
  return generated || ((object) => Reflect.get(object, name));
}

/** Gives what makes an object of converted values. Each name is an own property, `__proto__` too. */
export function objectMakerFor(
  names: readonly string[],
  converters: readonly ((value: Value) => unknown)[],
  backend: Backend,
): Maker {
  const blank = Object.fromEntries(names.map((name) => [name, null]));
  const needsBlank = names.length > MOST_ASSIGNED || names.some((name) => name in Object.prototype);
  const stores = names.map((_, index) => `object[c${2 * index + 1}] = c${2 * index + 2}(values[${index}]);`);
  const generated =
    backend === 'generated' &&
    compileFunction<Maker>(
      `(values) => { const object = { ${needsBlank ? '...c0' : ''} }; ${stores.join(' ')} return object; }`,
      [blank, ...names.flatMap((name, index) => [interned(name), converters[index]])],
    );
  return (
    generated ||
    ((values) => Object.fromEntries(names.map((name, index) => [name, converters[index](values[index])])))
  );
}

/** The copy of a name that V8 knows as a property key. A slice of the query's text would miss every cache. */
function interned(name: string): string {
  return Object.keys({ [name]: null })[0];
}
