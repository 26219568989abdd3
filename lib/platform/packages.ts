import { createRequire } from 'node:module';

/**
 * Loads a package, or one of Node's modules, at its first use. Each costs 10 to 30 ms, which most runs
 * need not pay. The name must be a literal: for the library, scripts/packages.js finds each call and
 * replaces this module with one that bundlers can follow.
 */
export function lazyPackage<Exports>(name: string): () => Exports {
  let loaded: Exports | undefined;
  return () => {
    loaded ??= createRequire(import.meta.url)(name) as Exports;
    return loaded;
  };
}
