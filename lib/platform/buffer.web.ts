// The web build puts this `Buffer` wherever the source names Node's global.
import { Buffer as PackagedBuffer } from 'buffer/index.js';

const methods = PackagedBuffer.prototype;
const asBuffer = (value: unknown): unknown =>
  value instanceof Uint8Array
    ? PackagedBuffer.from(value.buffer as ArrayBuffer, value.byteOffset, value.length)
    : value;

// Node's methods take any Uint8Array, and the package's only a Buffer.
for (const name of ['copy', 'equals', 'indexOf', 'lastIndexOf'] as const) {
  const method = methods[name];
  Object.assign(methods, {
    [name](first: unknown, ...rest: unknown[]) {
      return Reflect.apply(method, this, [asBuffer(first), ...rest]);
    },
  });
}

// The package codes UTF-8 in JavaScript, which is slow, and does not mend bad bytes as Node does.
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const encoder = new TextEncoder();
const isUtf8 = (encoding: unknown): boolean => encoding === undefined || encoding === 'utf8';
const view = (bytes: Uint8Array, start: number, end: number): Uint8Array =>
  new Uint8Array(bytes.buffer, bytes.byteOffset + start, Math.min(end, bytes.length) - start);

const { toString: decode, write } = methods;
Object.assign(methods, {
  toString(this: Uint8Array, encoding?: string, start = 0, end = this.length) {
    if (!isUtf8(encoding)) return decode.call(this, encoding, start, end);
    return start < Math.min(end, this.length) ? decoder.decode(view(this, start, end)) : '';
  },
  write(this: Uint8Array, text: string, ...rest: unknown[]) {
    const [offset, encoding] = rest;
    return typeof offset === 'number' && rest.length <= 2 && isUtf8(encoding)
      ? encoder.encodeInto(text, view(this, offset, this.length)).written
      : Reflect.apply(write, this, [text, ...rest]);
  },
});

export { PackagedBuffer as Buffer };
