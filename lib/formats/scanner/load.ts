import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const modules = new Map<string, WebAssembly.Module>();

/** Starts a scanner that the build made from `assembly/<name>.ts`, on the given memory. */
export function loadScanner<Exports>(name: 'json' | 'csv', memory: WebAssembly.Memory): Exports {
  let module = modules.get(name);
  if (!module) {
    // The library and the bundled command sit at different depths under the package's root.
    const root = dirname(createRequire(import.meta.url).resolve('sqlx-stream/package.json'));
    module = new WebAssembly.Module(readFileSync(join(root, 'dist', `${name}.wasm`)));
    modules.set(name, module);
  }
  return new WebAssembly.Instance(module, { env: { memory } }).exports as Exports;
}
