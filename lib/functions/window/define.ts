import type { Described, WindowDefinition } from '../definition.js';

export function windowFunction(definition: Omit<WindowDefinition, 'kind'>): WindowDefinition {
  return { kind: 'window', ...definition };
}

/** One example: `call` over four rows, two of which tie. */
export function overOrdered(call: string, result: string): Described['examples'] {
  return [[`${call} OVER (ORDER BY x) FROM VALUES (10), (20), (20), (30) AS t(x)`, result]];
}
