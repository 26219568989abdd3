const INITIAL_SIZE = 16 * 1024;
/** Up to this length a loop beats a call into Node. */
const SHORT = 48;

/** Collects output bytes until the stream takes them. */
export class OutputBuffer {
  private bytes = Buffer.allocUnsafeSlow(INITIAL_SIZE);
  /** Set it back to drop what was written since. */
  length = 0;

  byte(byte: number): void {
    this.reserve(1);
    this.bytes[this.length++] = byte;
  }

  copy(source: Uint8Array, start: number, end: number): void {
    this.reserve(end - start);
    const { bytes } = this;
    let at = this.length;
    if (end - start > SHORT)
      bytes.set(new Uint8Array(source.buffer, source.byteOffset + start, end - start), at);
    else for (let index = start; index < end; index++) bytes[at++] = source[index];
    this.length += end - start;
  }

  text(text: string): void {
    this.reserve(text.length * 3);
    const { bytes, length } = this;
    let index = 0;
    if (text.length <= SHORT) {
      for (; index < text.length && text.charCodeAt(index) < 0x80; index++) {
        bytes[length + index] = text.charCodeAt(index);
      }
    }
    this.length += index === text.length ? index : bytes.write(text, length);
  }

  /** Gives a copy of what was written, and starts again. */
  take(): Buffer {
    const taken = Buffer.from(this.bytes.subarray(0, this.length));
    this.length = 0;
    return taken;
  }

  private reserve(size: number): void {
    if (this.length + size <= this.bytes.length) return;
    const larger = Buffer.allocUnsafeSlow(Math.max(this.length + size, 2 * this.bytes.length));
    this.bytes.copy(larger, 0, 0, this.length);
    this.bytes = larger;
  }
}
