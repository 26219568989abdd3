import { DOUBTFUL, UNMATCHABLE } from '../batch/entry.js';
import type { Page } from '../batch/page.js';
import { decoded, JSON_TEXT, Verbatim } from '../formats/verbatim.js';
import type { OutputRow } from '../formats/writer.js';
import { UntypedComparison } from '../functions/predicate/untyped.js';
import { DATE, type SqlType, VARIANT } from '../types/types.js';
import { tryCastKernel } from '../values/cast/index.js';
import { SPACE, ZERO } from '../values/json/characters.js';
import { joinKeys, type Key, keyFor } from '../values/key.js';
import type { List, Present, Settings, Value, Variant } from '../values/value.js';
import { KeyWriter, writeBytesKey, writeNumberKey, writeTextKey } from './keys.js';

/** One side of an equality in a join's condition. */
export interface MatchPart {
  readonly index: number;
  /** The type that both sides are compared as. */
  readonly type: SqlType;
  readonly nullMatches: boolean;
  /** Whether either side is a DATE, so that text is read as one whatever its time of day. */
  readonly meetsDate: boolean;
}

const MOST_EXACT_DIGITS = 15;
/** No text that starts with a letter and is longer than `Infinity` spells a number, a time or a boolean. */
const LONGEST_WORD = 8;
const WORD_INITIALS = new Set(Buffer.from('tfynTFYNI'));
const DELETE = 0x7f;

/**
 * Writes join keys, which are equal wherever `=` holds, so that a JSON 7 finds the cell `7`. Untyped
 * `=` is not transitive: 7 equals both `7` and `007`. A key that does not settle the matter is DOUBTFUL.
 */
export class MatchKeyWriter {
  private readonly exact: KeyWriter;
  /** By part, unless its values are equal just where their keys are. */
  private readonly looseKeys: readonly (((value: Value) => Key) | undefined)[];

  constructor(
    private readonly parts: readonly MatchPart[],
    settings: Settings,
  ) {
    this.exact = new KeyWriter([], 'equality', settings);
    this.looseKeys = parts.map(({ type, meetsDate }) => {
      const asDate = meetsDate && tryCastKernel(VARIANT, DATE, settings);
      if (asDate) return (value) => asDate(value as Present) as Key;
      return holdsVariant(type) ? looseKeyFor(type, settings) : undefined;
    });
  }

  /** Gives the flags that the key's entry takes. */
  write(page: Page, row: OutputRow): number {
    const { parts } = this;
    let flags = 0;
    for (let part = 0; part < parts.length; part++) {
      const { index, type, nullMatches, meetsDate } = parts[part];
      const value = row[index];
      const looseKey = this.looseKeys[part];
      if (value === null) {
        page.word(0);
        if (!nullMatches) flags |= UNMATCHABLE;
      } else if (!looseKey) {
        this.exact.present(page, type, value);
      } else if (meetsDate || !writePlain(page, value)) {
        flags |= writeLoose(page, decoded(value), looseKey, meetsDate);
      }
    }
    return flags;
  }
}

/** Writes a number, the digits of a whole one, or text that spells nothing else, and says whether it was one. */
function writePlain(page: Page, value: Present | Verbatim): boolean {
  if (typeof value === 'number') {
    writeNumberKey(page, value);
    return true;
  }
  if (!(value instanceof Verbatim) || value.form === JSON_TEXT) return false;
  const whole = wholeNumberIn(value);
  if (whole >= 0) writeNumberKey(page, whole);
  else if (isMereText(value)) writeBytesKey(page, value);
  else return false;
  return true;
}

/** The number that digits with no leading zero spell, or else -1. */
function wholeNumberIn({ bytes, start, end }: Verbatim): number {
  if (end === start || end - start > MOST_EXACT_DIGITS || (bytes[start] === ZERO && end - start > 1))
    return -1;
  let whole = 0;
  for (let at = start; at < end; at++) {
    const digit = bytes[at] - ZERO;
    if (digit < 0 || digit > 9) return -1;
    whole = 10 * whole + digit;
  }
  return whole;
}

function isMereText({ bytes, start, end }: Verbatim): boolean {
  const [first, last] = [bytes[start], bytes[end - 1]];
  const isLetter = end > start && ((first | 0x20) - 0x61) >>> 0 < 26;
  return (
    isLetter && ((end - start > LONGEST_WORD && last > SPACE && last < DELETE) || !WORD_INITIALS.has(first))
  );
}

function writeLoose(page: Page, value: Value, looseKey: (value: Value) => Key, meetsDate: boolean): number {
  const key = looseKey(value);
  if (typeof key === 'number') writeNumberKey(page, key);
  else writeTextKey(page, String(key));
  return key === value && !meetsDate ? 0 : DOUBTFUL;
}

export function holdsVariant(type: SqlType): boolean {
  if (type.kind === 'array') return holdsVariant(type.element);
  return type.kind === 'struct'
    ? type.fields.some((field) => holdsVariant(field.type))
    : type.kind === 'variant';
}

function looseKeyFor(type: SqlType, settings: Settings): (value: Value) => Key {
  if (type.kind === 'variant') {
    const untyped = UntypedComparison.under(settings);
    return (value) => (value === null ? null : untyped.looseKey(value as Variant));
  }
  if (type.kind === 'array') {
    const elementKey = looseKeyFor(type.element, settings);
    return (value) => value && joinKeys((value as List).map(elementKey));
  }
  if (type.kind !== 'struct') return keyFor(type);
  const fieldKeys = type.fields.map((field) => looseKeyFor(field.type, settings));
  return (value) => value && joinKeys(fieldKeys.map((key, index) => key((value as List)[index])));
}
