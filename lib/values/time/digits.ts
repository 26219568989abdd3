import { SECOND } from './micros.js';

const TWO_DIGITS = Array.from({ length: 100 }, (_, value) => String(value).padStart(2, '0'));

export function padded(value: number | bigint, width: number): string {
  return String(value).padStart(width, '0');
}

/** For a value from 0 to 99. */
export function twoDigits(value: number): string {
  return TWO_DIGITS[value];
}

/** `.5` for half a second, and nothing for none. */
export function shortestFraction(micros: number): string {
  return micros === 0 ? '' : `.${padded(micros, 6).replace(/0+$/, '')}`;
}

/** The microseconds that the digits after a decimal point stand for. Finer digits are dropped. */
export function fractionMicros(digits: string): number {
  return Number(digits.slice(0, 6).padEnd(6, '0'));
}

/** An offset from UTC as its sign, and two digits each of hours, minutes and seconds. */
export function offsetParts(offset: number): [sign: string, hours: string, minutes: string, seconds: string] {
  const seconds = Math.abs(offset) / SECOND;
  return [
    offset < 0 ? '-' : '+',
    twoDigits(Math.floor(seconds / 3600)),
    twoDigits(Math.floor(seconds / 60) % 60),
    twoDigits(seconds % 60),
  ];
}

/** `Z`, `+05:30` or `-04:56:02`. */
export function offsetText(offset: number): string {
  if (offset === 0) return 'Z';
  const [sign, hours, minutes, seconds] = offsetParts(offset);
  return `${sign}${hours}:${minutes}${seconds === '00' ? '' : `:${seconds}`}`;
}
