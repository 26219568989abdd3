import { backticked } from './print-literal.js';

/** A name as it can be typed in a query, inside a shell's double quotes too. */
export function quoteName(name: string): string {
  if (/^[\p{L}_@$][\p{L}\p{N}_]*$/u.test(name)) return name;
  return /\]|^$|^['"\d]/.test(name) ? backticked(name) : `[${name}]`;
}

export function quotePath(path: readonly string[]): string {
  return path.map(quoteName).join('.');
}
