import { lazyPackage } from '../../platform/packages.js';

const picocolors = lazyPackage<typeof import('picocolors')>('picocolors');

export type Role = 'name' | 'text' | 'string' | 'number' | 'null' | 'rule';
export type Paint = (role: Role, text: string) => string;

/** Colours text by its role, the same way in every format that people read. */
export function paintFor(color: boolean | undefined): Paint {
  if (!color) return (_, text) => text;
  const { bold, dim, cyan, green } = picocolors().createColors(true);
  const colors = { name: bold, text: String, string: green, number: cyan, null: dim, rule: dim };
  return (role, text) => colors[role](text);
}
