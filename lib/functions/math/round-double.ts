import { decimalToDouble, EXACT_POWERS_OF_TEN, type Rounding, rescale } from '../../values/decimal.js';
import { doubleToDecimal } from '../../values/floating.js';

export type ToNearest = Extract<Rounding, 'halfUp' | 'halfEven'>;

/** Four times the relative error that printing a DOUBLE and scaling it can add up to. */
const DOUBT = 2 ** -50;

/** Rounds the digits that a DOUBLE prints as, so 1.005 goes up although it is held as 1.00499…. */
export function roundDigits(value: number, scale: number, rounding: ToNearest): number {
  if (!Number.isFinite(value)) return value;
  const exact = doubleToDecimal(value);
  if (exact.scale <= scale) return value + 0;
  return decimalToDouble(rescale(exact.unscaled, exact.scale, scale, rounding), scale);
}

/** Gives what `roundDigits` gives, but looks at the digits only near a tie. */
export function doubleRounder(scale: number, rounding: ToNearest): (value: number) => number {
  if (scale < 0 || scale >= EXACT_POWERS_OF_TEN.length) return (value) => roundDigits(value, scale, rounding);
  const factor = EXACT_POWERS_OF_TEN[scale];
  return (value) => {
    const scaled = value * factor;
    const nearest = Math.round(scaled);
    const clearOfTie = 0.5 - Math.abs(scaled - nearest) > Math.abs(scaled) * DOUBT;
    return clearOfTie ? nearest / factor + 0 : roundDigits(value, scale, rounding);
  };
}
