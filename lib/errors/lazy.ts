import { createRequire } from 'node:module';

/** Loads a package at its first use. Each one costs 10 to 30 ms, which most runs need not pay. */
export function lazyPackage<Exports>(name: string): () => Exports {
  let loaded: Exports | undefined;
  return () => {
    loaded ??= createRequire(import.meta.url)(name) as Exports;
    return loaded;
  };
}
