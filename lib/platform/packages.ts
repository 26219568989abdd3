import { closeSync, openSync } from 'node:fs';
import { createRequire } from 'node:module';

/**
 * Loads a package, or one of Node's modules, at its first use. Each costs 10 to 30 ms, which most runs
 * need not pay. The name must be a literal: for the library, scripts/packages.js finds each call and
 * replaces this module with one that bundlers can follow.
 */
export function lazyPackage<Exports>(name: string): () => Exports {
  let loaded: Exports | undefined;
  return () => {
    loaded ??= load(name) as Exports;
    return loaded;
  };
}

function load(name: string): unknown {
  try {
    return createRequire(import.meta.url)(name);
  } catch (error) {
    // With no file handle to spare, Node says that the package is missing. This throws the true cause.
    closeSync(openSync(new URL(import.meta.url), 'r'));
    throw error;
  }
}
