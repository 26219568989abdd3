export function copyInto(target: Buffer, at: number, source: Uint8Array): void {
  target.set(source, at);
}
