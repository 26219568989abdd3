import type { Variant } from '../../values/value.js';
import { doubleVariant } from '../../values/variant.js';
import type { InputWindow } from '../input-window.js';

// A slot of either scanner begins as `Span` does in assembly/numbers.ts. These count 32-bit integers.
export const START = 0;
export const END = 1;
export const FORM = 3;
export const NUMBER = 4;

/** A slot's form. A plain number is `-?digits[.digits]` with at most 15 digits, and is not tiny or -0. */
export const UNREAD = 0;
export const WHOLE = 1;
export const FRACTION = 2;
/** Its fraction ends in a zero, which JavaScript would not print. */
export const PADDED_FRACTION = 3;

export interface NumberExports {
  readNumbers(first: number, end: number, stride: number): void;
}

/** The numbers that a batch's slots spell. A field's are read all at once, when the first is asked for. */
export class BatchNumbers {
  private exports: NumberExports | undefined = undefined;
  private batchEnd = 0;

  constructor(
    private readonly window: InputWindow,
    private readonly recordLength: number,
  ) {}

  begin(exports: NumberExports, batchEnd: number): void {
    this.exports = exports;
    this.batchEnd = batchEnd;
  }

  formAt(slot: number): number {
    const { ints } = this.window;
    if (ints[slot + FORM] === UNREAD) this.readFrom(slot);
    return ints[slot + FORM];
  }

  /** For a slot whose form is known to be plain. */
  valueAt(slot: number): number {
    return this.window.doubles[(slot + NUMBER) >> 1];
  }

  /** The slot's number without its spelling, or undefined if it spells no plain number. */
  variantAt(slot: number): Variant | undefined {
    const form = this.formAt(slot);
    if (form <= FRACTION) return this.valueAt(slot);
    return form === PADDED_FRACTION ? doubleVariant(this.valueAt(slot)) : undefined;
  }

  private readFrom(slot: number): void {
    this.exports?.readNumbers(4 * slot, 4 * this.batchEnd, 4 * this.recordLength);
  }
}
