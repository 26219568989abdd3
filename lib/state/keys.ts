// Keys are words. Equal values have equal words, the unsigned order of the words is SQL's order, and no
// key starts with another. Checkpoints hold keys, so their encoding never changes.

import { Page } from '../batch/page.js';
import { decoded, JSON_TEXT, Verbatim } from '../formats/verbatim.js';
import type { OutputRow } from '../formats/writer.js';
import { isNumeric } from '../types/traits.js';
import { BINARY, BOOLEAN, DOUBLE, type SqlType, STRING } from '../types/types.js';
import { powerOfTen } from '../values/decimal.js';
import { comparatorFor, kindRank } from '../values/order.js';
import { numberSpelledBy } from '../values/spelled.js';
import { sortKeyCheck } from '../values/traps/misordered.js';
import type { List, Present, Settings, SqlMap, Value, Variant } from '../values/value.js';
import { ownType, ownValue } from '../values/variant.js';

export interface KeyPart {
  /** Where its value is in the rows that the writer is given. */
  readonly index: number;
  readonly type: SqlType;
  readonly descending?: boolean;
  readonly nullsFirst?: boolean;
}

/** The top byte of a value's first word. The odd ones are free for cells that spell numbers. */
const tagOf = (type: SqlType): number => (2 * kindRank(type) + 2) << 24;
const END = 0;
const NULL_FIRST = 1 << 24;
const NULL_LAST = -1;
const BOOLEAN_TAG = tagOf(BOOLEAN);
const NUMBER_TAG = tagOf(DOUBLE);
const TEXT_TAG = tagOf(STRING);
const NUMERAL_TAG = TEXT_TAG - (1 << 24);

/** How a number stands to the DOUBLE that it is written as. */
const [BELOW, EXACT, ABOVE] = [0, 1, 2];
/** How many words a DOUBLE takes. */
export const NUMBER_KEY_SIZE = 3;
const EACH_BYTE = 0x01010101;
/** The sign and exponent of 1, as they are written. */
const POSITIVE_ONE = 0x800 + 1023;
const SURE_DIGITS = 15;

const bits = new DataView(new ArrayBuffer(8));
const scratch = new Page();
const scratchText = new Verbatim();

/** Writes keys. Where they are for `order`, cells that spell numbers are those numbers. */
export class KeyWriter {
  private readonly cellsAreNumbers: boolean;
  private readonly checks: readonly ((key: Value) => void)[];

  constructor(
    private readonly parts: readonly KeyPart[],
    purpose: 'equality' | 'order',
    private readonly settings: Settings,
    ordersAllRows = false,
  ) {
    this.cellsAreNumbers = purpose === 'order';
    this.checks =
      purpose === 'order'
        ? parts.map(({ type }, part) => sortKeyCheck(type, ordersAllRows && part === 0, settings))
        : [];
  }

  /** Warns of an order that is surely not the one that was meant. */
  check(row: OutputRow): void {
    for (const [part, check] of this.checks.entries()) check(decoded(row[this.parts[part].index]));
  }

  /** Gives the flags that the key's entry takes. */
  write(page: Page, row: OutputRow): number {
    const { parts } = this;
    for (let part = 0; part < parts.length; part++) {
      const { index, type, descending, nullsFirst } = parts[part];
      const value = row[index];
      if (value === null) {
        page.word(nullsFirst === false ? NULL_LAST : NULL_FIRST);
        continue;
      }
      const start = page.end;
      this.present(page, type, value);
      if (descending) for (let at = start, { words, end } = page; at < end; at++) words[at] = ~words[at];
    }
    return 0;
  }

  present(page: Page, type: SqlType, value: Present | Verbatim): void {
    if (typeof value === 'number') writeNumberKey(page, value);
    else if (
      value instanceof Verbatim &&
      value.form !== JSON_TEXT &&
      !(this.cellsAreNumbers && type.kind === 'cell')
    )
      writeBytesKey(page, value);
    else this.decodedValue(page, type, decoded(value));
  }

  private decodedValue(page: Page, type: SqlType, value: Value): void {
    if (value === null) page.word(NULL_FIRST);
    else if (typeof value === 'string') this.text(page, type, value);
    else if (typeof value === 'number') writeNumberKey(page, value);
    else if (typeof value === 'bigint') writeExact(page, NUMBER_TAG, value, 0);
    else if (typeof value === 'boolean') page.word(BOOLEAN_TAG | Number(value));
    else if (type.kind === 'variant') this.variant(page, value as Variant);
    else if (value instanceof Uint8Array)
      writeTextKey(page, Buffer.from(value).toString('latin1'), tagOf(BINARY));
    else this.nested(page, type, value as List | SqlMap);
  }

  private text(page: Page, type: SqlType, text: string): void {
    const number =
      this.cellsAreNumbers && type.kind === 'cell'
        ? numberSpelledBy(text, this.settings.decimalComma)
        : undefined;
    if (number === undefined) writeTextKey(page, text);
    else writeVariantNumber(page, NUMERAL_TAG, number);
  }

  private variant(page: Page, variant: Variant): void {
    const [type, value] = [ownType(variant), ownValue(variant)];
    if (isNumeric(type)) {
      writeVariantNumber(page, NUMBER_TAG, variant);
      return;
    }
    // A date or an interval is held as a number, and is of another kind.
    if (value === null || typeof value === 'number' || typeof value === 'bigint') page.word(tagOf(type));
    if (value !== null) this.decodedValue(page, type, value);
  }

  private nested(page: Page, type: SqlType, value: List | SqlMap): void {
    page.word(tagOf(type));
    if (type.kind === 'map') {
      const compare = comparatorFor(type.key, this.settings);
      for (const [key, item] of [...(value as SqlMap)].sort(([left], [right]) => compare(left, right))) {
        this.decodedValue(page, type.key, key);
        this.decodedValue(page, type.value, item);
      }
    } else if (type.kind === 'array') {
      for (const element of value as List) this.decodedValue(page, type.element, element);
    } else if (type.kind === 'struct') {
      for (const [index, field] of type.fields.entries())
        this.decodedValue(page, field.type, (value as List)[index]);
    }
    page.word(END);
  }
}

/** The tag, the DOUBLE with its bits turned so that they sort, and how the number stands to it. */
export function writeNumberKey(page: Page, value: number, tag = NUMBER_TAG, standing = EXACT): void {
  // Adding zero turns -0 into 0.
  bits.setFloat64(0, value + 0, true);
  const isNumber = !Number.isNaN(value);
  const sign = value < 0 ? -1 : 0;
  const high = isNumber ? bits.getInt32(4, true) ^ (sign | 0x80000000) : -1;
  const low = isNumber ? bits.getInt32(0, true) ^ sign : -1;
  page.reserve(12);
  const { words, end } = page;
  words[end] = tag | (high >>> 8);
  words[end + 1] = (high << 24) | (low >>> 8);
  words[end + 2] = (low << 24) | standing;
  page.length += 12;
}

/** Whether the `size` words at `at` are one DOUBLE. */
export function isNumberKey(words: Int32Array, at: number, size: number): boolean {
  return size === NUMBER_KEY_SIZE && words[at] >>> 24 === NUMBER_TAG >>> 24;
}

/** The whole number from 2 to 2^31 that the words at `at` stand for, or else -1. */
export function smallWholeIn(words: Int32Array, at: number): number {
  // Below the tag come the sign, 11 bits of exponent, and the first 12 of the fraction.
  const exponent = ((words[at] - NUMBER_TAG) >> 12) - POSITIVE_ONE;
  if (exponent < 1 || exponent > 30) return -1;
  const fraction = (words[at] << 20) | (words[at + 1] >>> 12);
  const isWhole = ((fraction << exponent) | (words[at + 1] & 0xfff)) === 0 && words[at + 2] === EXACT;
  return isWhole ? (1 << exponent) | (fraction >>> (32 - exponent)) : -1;
}

function writeVariantNumber(page: Page, tag: number, number: Variant): void {
  const [type, value] = [ownType(number), ownValue(number)];
  if (typeof value === 'number') writeNumberKey(page, value, tag);
  else writeExact(page, tag, value as bigint, type.kind === 'decimal' ? type.scale : 0);
}

/** A number that a DOUBLE may not hold is the nearest DOUBLE, and then the rest, if there is any. */
function writeExact(page: Page, tag: number, unscaled: bigint, scale: number): void {
  const nearest = scale === 0 ? Number(unscaled) : Number(`${unscaled}e-${scale}`);
  const [taken, takenScale] = decimalFor(nearest);
  const common = Math.max(scale, takenScale);
  const rest = unscaled * 10n ** BigInt(common - scale) - taken * 10n ** BigInt(common - takenScale);
  writeNumberKey(page, nearest, tag, rest === 0n ? EXACT : rest < 0n ? BELOW : ABOVE);
  if (rest !== 0n) writeExact(page, tag, rest, common);
}

/** The decimal that a DOUBLE stands for: a whole one is itself, and 0.1 is a tenth. */
function decimalFor(value: number): [unscaled: bigint, scale: number] {
  if (Number.isInteger(value)) return [BigInt(value), 0];
  const [digits, exponent] = value.toExponential(SURE_DIGITS - 1).split('e');
  const scale = SURE_DIGITS - 1 - Number(exponent);
  const unscaled = BigInt(digits.replace('.', ''));
  return scale < 0 ? [unscaled * powerOfTen(-scale), 0] : [unscaled, scale];
}

export function writeTextKey(page: Page, text: string, tag = TEXT_TAG): void {
  scratch.length = 0;
  if (!scratch.wellFormedText(text)) writeWithSurrogates(text);
  writeBytesKey(page, scratchText.pointAt(scratch, 0, scratch.length, 0), tag);
}

/** UTF-8 has no place for half of a pair, so it is written as if it were a character. */
function writeWithSurrogates(text: string): void {
  scratch.length = 0;
  for (const character of text) {
    const unit = character.charCodeAt(0);
    if (!/\p{Cs}/u.test(character)) scratch.text(character);
    else scratch.append(Uint8Array.of(0xed, 0x80 | ((unit >> 6) & 0x3f), 0x80 | (unit & 0x3f)));
  }
}

/** The tag, each byte plus one, and zeros to the end of the word. UTF-8 has no byte 255, so nothing carries. */
export function writeBytesKey(page: Page, { view, start, end }: Verbatim, tag = TEXT_TAG): void {
  page.reserve(end - start + 8);
  const { words } = page;
  let at = page.end;
  let word = tag | (raised(view.getInt32(start), Math.min(end - start, 3)) >>> 8);
  for (let from = start + 3; from <= end; from += 4) {
    words[at++] = word;
    word = raised(view.getInt32(from), end - from);
  }
  words[at++] = word;
  page.length = 4 * at;
}

/** The first `count` bytes of a big-endian word, each plus one. */
function raised(word: number, count: number): number {
  if (count >= 4) return (word + EACH_BYTE) | 0;
  const mask = ~(-1 >>> (8 * count));
  return ((word & mask) + (EACH_BYTE & mask)) | 0;
}
