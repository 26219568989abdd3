// Values as words. Each starts with a head: a tag in its low four bits, and above that a small integer,
// or the length in bytes of what follows. Checkpoints hold these, so a tag never changes its meaning.
import { rowError } from '../errors/error.js';
import { decodeAt, JSON_TEXT, PLAIN, TEXT, Verbatim } from '../formats/verbatim.js';
import { BIGINT, CELL, DOUBLE, STRING } from '../types/types.js';
import type { Boxed } from '../values/value.js';
import { hostSizeOf } from './heap-size.js';
import type { Page } from './page.js';

export const TAG_BITS = 4;
export const TAG_MASK = 15;

// The tags up to JSON_TEXT are the forms of a `Verbatim`.
const DOUBLE_BITS = 3;
const UTF16 = 4;
const BIG = 5;
const BINARY = 6;
const DOUBLES = 7;
const LIST = 8;
const MAP = 9;
const OBJECT = 10;
const BOX = 11;
/** From here on, the head is the whole value. */
const SMALL = 12;
const CONSTANT = 13;
const ATTACHED = 14;

const CONSTANTS = [null, false, true, undefined] as const;
export const NULL_HEAD = CONSTANT;
const COMMON_BOXES = [DOUBLE, CELL, STRING, BIGINT] as const;
const LONGEST = 2 ** (32 - TAG_BITS) - 1;
const SHORT_BYTES = 200;

/** Writes a value, or any plain data that a state is made of. */
export function writeValue(page: Page, value: unknown): void {
  if (typeof value === 'number') writeNumber(page, value);
  else if (value instanceof Verbatim) writeBytes(page, value, value.form);
  else if (typeof value === 'string') writeText(page, value);
  else if (value === null) page.word(NULL_HEAD);
  else if (typeof value === 'object') writeObject(page, value);
  else if (typeof value === 'bigint') writeBig(page, value);
  else page.word((CONSTANTS.indexOf(value as boolean) << TAG_BITS) | CONSTANT);
}

/** Writes bytes that need not be text. */
export function writeBinary(page: Page, bytes: Verbatim): void {
  writeBytes(page, bytes, BINARY);
}

/** Makes the words that a writer gives for a row one value, which is there to be compared and not read. */
export function writeWords<Row>(
  page: Page,
  writer: { write(page: Page, row: Row): unknown },
  row: Row,
): void {
  const head = openValue(page);
  writer.write(page, row);
  closeValue(page, head, BINARY);
}

/** The position after the value at `at`. */
export function skipValue(words: Int32Array, at: number): number {
  const head = words[at];
  return (head & TAG_MASK) >= SMALL ? at + 1 : at + 1 + (((head >>> TAG_BITS) + 3) >>> 2);
}

/** Reads the value at `at`, which is part of the entry at `entry`. */
export function readValue(page: Page, at: number, entry: number): unknown {
  const head = page.words[at];
  const tag = head & TAG_MASK;
  if (tag === SMALL) return head >> TAG_BITS;
  const start = 4 * at + 4;
  if (tag === DOUBLE_BITS) return page.view.getFloat64(start, true);
  if (tag <= JSON_TEXT) return decodeAt(page, start, start + (head >>> TAG_BITS), tag);
  return tag === CONSTANT ? CONSTANTS[head >>> TAG_BITS] : readRare(page, at, entry);
}

function writeNumber(page: Page, value: number): void {
  const shifted = value << TAG_BITS;
  if (shifted >> TAG_BITS === value && (value !== 0 || 1 / value > 0)) {
    page.word(shifted | SMALL);
    return;
  }
  page.reserve(12);
  page.words[page.end] = (8 << TAG_BITS) | DOUBLE_BITS;
  page.view.setFloat64(page.length + 4, value, true);
  page.length += 12;
}

function writeBytes(page: Page, bytes: Verbatim, tag: number): void {
  const { view, start, end } = bytes;
  if (end - start > SHORT_BYTES) {
    const head = openValue(page);
    page.copy(bytes);
    closeValue(page, head, tag);
    return;
  }
  page.reserve(end - start + 4);
  const { words } = page;
  let at = page.end;
  words[at++] = ((end - start) << TAG_BITS) | tag;
  for (let from = start; from < end; from += 4) words[at++] = view.getInt32(from, true);
  page.length = 4 * at;
}

function writeText(page: Page, text: string): void {
  const head = openValue(page);
  const start = page.length;
  const isUtf8 = page.wellFormedText(text);
  if (!isUtf8) page.length = start + page.bytes.write(text, start, 'utf16le');
  closeValue(page, head, isUtf8 ? TEXT : UTF16);
}

function writeBig(page: Page, whole: bigint): void {
  const head = openValue(page);
  const fits = BigInt.asIntN(64, whole) === whole;
  page.reserve(8);
  if (fits) page.view.setBigInt64(page.length, whole, true);
  // Beyond 64 bits its digits are more than eight, which tells the two apart.
  else page.text(String(whole));
  if (fits) page.length += 8;
  closeValue(page, head, BIG);
}

function writeObject(page: Page, value: object): void {
  if (page.keepsObjects && (value as Boxed).host !== undefined) {
    attach(page, value, hostSizeOf((value as Boxed).host));
    return;
  }
  const head = openValue(page);
  closeValue(page, head, writeContent(page, value));
}

/** Gives the tag for what it wrote. */
function writeContent(page: Page, value: object): number {
  if (ArrayBuffer.isView(value)) {
    page.append(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    return value instanceof Float64Array ? DOUBLES : BINARY;
  }
  if (Array.isArray(value)) {
    for (const element of value) writeValue(page, element);
    return LIST;
  }
  if ('type' in value && 'value' in value) {
    const box = value as Boxed;
    const common = COMMON_BOXES.indexOf(box.type as typeof DOUBLE);
    writeValue(page, common < 0 ? box.type : common);
    writeValue(page, box.value);
    writeValue(page, box.spelling);
    return BOX;
  }
  for (const [key, item] of value instanceof Map ? value : Object.entries(value)) {
    writeValue(page, key);
    writeValue(page, item);
  }
  return value instanceof Map ? MAP : OBJECT;
}

/** Writes a reference to an object that stays on the heap. */
export function attach(page: Page, object: unknown, bytes: number): void {
  const attachment = page.attachments.get(page.opened) ?? { objects: [], bytes: 0 };
  page.attachments.set(page.opened, attachment);
  attachment.bytes += bytes + 160;
  page.word(((attachment.objects.push(object) - 1) << TAG_BITS) | ATTACHED);
}

function openValue(page: Page): number {
  page.word(0);
  return page.length;
}

function closeValue(page: Page, start: number, tag: number): void {
  const length = page.length - start;
  if (length > LONGEST)
    throw rowError('COLLECTION_SIZE_LIMIT_EXCEEDED', 'A value that is held may take at most 256 MB.');
  page.words[(start >>> 2) - 1] = (length << TAG_BITS) | tag;
  page.length += -length & 3;
}

function readRare(page: Page, at: number, entry: number): unknown {
  const { words, bytes } = page;
  const tag = words[at] & TAG_MASK;
  const length = words[at] >>> TAG_BITS;
  const start = 4 * at + 4;
  switch (tag) {
    case ATTACHED:
      return page.attachments.get(entry)?.objects[length];
    case UTF16:
      return bytes.toString('utf16le', start, start + length);
    case BIG:
      return length === 8
        ? page.view.getBigInt64(start, true)
        : BigInt(decodeAt(page, start, start + length, PLAIN) as string);
    case BINARY:
      return Buffer.from(bytes.subarray(start, start + length));
    case DOUBLES:
      return new Float64Array(new Uint8Array(bytes.subarray(start, start + length)).buffer);
    default:
      return assemble(tag, readValues(page, at + 1, skipValue(words, at), entry));
  }
}

export function readValues(page: Page, start: number, end: number, entry: number): unknown[] {
  const values: unknown[] = [];
  for (let at = start; at < end; at = skipValue(page.words, at)) values.push(readValue(page, at, entry));
  return values;
}

function assemble(tag: number, parts: unknown[]): unknown {
  if (tag === LIST) return parts;
  if (tag === BOX) {
    const [given, value, spelling] = parts;
    const type = typeof given === 'number' ? COMMON_BOXES[given] : given;
    return spelling === undefined ? { type, value } : { type, value, spelling };
  }
  const pairs = new Map<unknown, unknown>();
  for (let index = 0; index < parts.length; index += 2) pairs.set(parts[index], parts[index + 1]);
  return tag === MAP ? pairs : Object.fromEntries(pairs);
}

/** Makes the value at `at` the positive zero, if it is the negative one. */
export function dropSignOfZero({ words, view }: Page, at: number): void {
  if ((words[at] & TAG_MASK) === DOUBLE_BITS && view.getFloat64(4 * at + 4, true) === 0)
    view.setFloat64(4 * at + 4, 0, true);
}
