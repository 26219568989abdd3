/** To or from memory that threads share, `set` may copy a byte at a time, and `fill` never does. */
export function copyInto(target: Buffer, at: number, source: Uint8Array): void {
  if (source.length > 0) target.fill(source, at, at + source.length);
}
