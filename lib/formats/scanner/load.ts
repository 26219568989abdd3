import { COMPILED } from './compiled.js';

type ScannerName = keyof typeof COMPILED;

const modules = new Map<ScannerName, WebAssembly.Module>();
let isForbidden = false;

/** Starts a scanner on the given memory. It gives undefined where the host forbids WebAssembly, or has no SIMD. */
export function loadScanner<Exports>(name: ScannerName, memory: WebAssembly.Memory): Exports | undefined {
  const module = modules.get(name) ?? compile(name);
  return module && (new WebAssembly.Instance(module, { env: { memory } }).exports as Exports);
}

function compile(name: ScannerName): WebAssembly.Module | undefined {
  if (isForbidden) return undefined;
  try {
    modules.set(name, new WebAssembly.Module(Buffer.from(COMPILED[name], 'base64')));
  } catch (error) {
    if (!(error instanceof WebAssembly.CompileError)) throw error;
    isForbidden = true;
  }
  return modules.get(name);
}
