import { isNested } from '../../types/traits.js';
import { type SqlType, VARIANT } from '../../types/types.js';
import { plainTextFor } from '../../values/json/write.js';
import { keyFor } from '../../values/key.js';
import { type Comparator, comparatorFor } from '../../values/order.js';
import type { Settings, Variant } from '../../values/value.js';
import { ownType, textIn } from '../../values/variant.js';
import { DistinctCount } from './distinct.js';

/** A glimpse of the values at one path. Where some are objects or arrays, there is only the example. */
export interface Glimpse {
  readonly distinct: number | null;
  readonly min: Variant | null;
  readonly max: Variant | null;
  readonly example: Variant | null;
}

/** Text is shown up to this many characters. */
const LONGEST_SHOWN = 40;
const SHOWN = new RegExp(`^.{0,${LONGEST_SHOWN}}`, 'su');
const keyOf = keyFor(VARIANT);

/** Learns a `Glimpse`, in bounded memory. */
export class Profile {
  private readonly distinct = new DistinctCount();
  /** Cells are ordered both ways, since only the last one settles whether they are all numbers or times. */
  private readonly asText: Range;
  private readonly asMeant: Range;
  private example: Variant | null = null;
  private hasNested = false;

  constructor(private readonly settings: Settings) {
    const compare = comparatorFor(VARIANT, settings);
    [this.asText, this.asMeant] = [new Range(compare), new Range(compare)];
  }

  /** `meaning` differs from the value only for a cell. */
  add(value: Variant, meaning: Variant): void {
    if (this.example === null || this.example === '')
      this.example = this.shown(meaning === value ? value : (textIn(value) ?? value));
    this.hasNested ||= isNested(ownType(value));
    if (this.hasNested) return;
    this.distinct.add(keyOf(value));
    const text = textIn(value);
    // Twice the length leaves room for characters of two units, and shows that there was more.
    const start = text?.slice(0, 2 * LONGEST_SHOWN + 1);
    if (start !== undefined) this.asText.add(start);
    this.asMeant.add(typeof meaning === 'string' ? (start as string) : meaning);
  }

  glimpse(type: SqlType, values: number): Glimpse {
    const { example } = this;
    if (this.hasNested) return { distinct: null, min: null, max: null, example };
    const { min, max } = type.kind === 'string' ? this.asText : this.asMeant;
    const distinct = Math.min(this.distinct.count, values);
    return {
      distinct,
      min: min === null ? null : this.shown(min),
      max: max === null ? null : this.shown(max),
      example,
    };
  }

  private shown(value: Variant): Variant {
    const type = ownType(value);
    if (type.kind !== 'string' && type.kind !== 'binary' && !isNested(type)) return value;
    const text = plainTextFor(VARIANT, this.settings)(value);
    const [start] = SHOWN.exec(text) as RegExpExecArray;
    return start === text ? text : `${start}…`;
  }
}

class Range {
  min: Variant | null = null;
  max: Variant | null = null;

  constructor(private readonly compare: Comparator) {}

  add(value: Variant): void {
    if (this.min === null || this.compare(value, this.min) < 0) this.min = value;
    if (this.max === null || this.compare(value, this.max) > 0) this.max = value;
  }
}
