import { excerpt } from '../errors/display.js';
import { queryError, type SqlxError } from '../errors/error.js';
import type { Span } from '../errors/span.js';
import type { LiteralSyntax } from '../tree/syntax.js';
import { typeLabel } from '../types/traits.js';
import {
  BIGINT,
  DOUBLE,
  decimalType,
  FLOAT,
  INT,
  MAX_PRECISION,
  SMALLINT,
  type SqlType,
  TINYINT,
} from '../types/types.js';
import { parseDecimal } from '../values/decimal.js';
import { nearestFloat } from '../values/floating.js';
import { toInt64 } from '../values/int64.js';
import type { TokenCursor } from './cursor.js';
import { syntaxError } from './diagnose.js';
import { literal } from './nodes.js';

interface Width {
  readonly type: SqlType;
  readonly bits: number;
}

const SUFFIX_WIDTHS: Readonly<Record<string, Width>> = {
  y: { type: TINYINT, bits: 8 },
  s: { type: SMALLINT, bits: 16 },
  l: { type: BIGINT, bits: 64 },
};
const PLAIN_WIDTHS: readonly Width[] = [{ type: INT, bits: 32 }, SUFFIX_WIDTHS.l];

/** A number, with its minus if it has one, typed by its suffix or else by its form and size. */
export function parseNumber(cursor: TokenCursor): LiteralSyntax {
  const { start } = cursor.token;
  const sign = cursor.accept('-') ? '-' : '';
  const text = sign + cursor.advance().text.toLowerCase();
  const span = cursor.spanFrom(start);
  const digits = text.replace(/[a-z]{1,2}$/, '');
  const suffix = text.slice(digits.length);
  const isWhole = !/[.e]/.test(digits);

  if (suffix === 'f') {
    const value = nearestFloat(Number(digits), () => parseDecimal(digits));
    return floating(FLOAT, value, digits, span);
  }
  if (suffix === 'd' || (!suffix && digits.includes('e')))
    return floating(DOUBLE, Number(digits), digits, span);
  if (suffix === 'bd' || (!suffix && !isWhole)) return decimal(digits, span);
  if (!isWhole) throw syntaxError(`Only a whole number can end in ${suffix.toUpperCase()}.`, span);

  const whole = BigInt(digits);
  const widths = suffix ? [SUFFIX_WIDTHS[suffix]] : PLAIN_WIDTHS;
  const width = widths.find(({ bits }) => BigInt.asIntN(bits, whole) === whole);
  if (width) return literal(width.type, toInt64(whole), span);
  if (suffix) throw outOfRange(widths[0].type, digits, span);
  return decimal(digits, span);
}

function floating(type: SqlType, value: number, digits: string, span: Span): LiteralSyntax {
  if (!Number.isFinite(value)) throw outOfRange(type, digits, span);
  return literal(type, value, span);
}

function decimal(digits: string, span: Span): LiteralSyntax {
  const [mantissa, exponent = '0'] = digits.split('e');
  const [whole, fraction = ''] = mantissa.split('.');
  const unscaled = whole + fraction;
  const shift = Number(exponent) - fraction.length;
  const [zeros, scale] = [Math.max(shift, 0), Math.max(-shift, 0)];
  const precision = Math.max(unscaled.replace(/^-?0*(?=\d)/, '').length + zeros, scale);
  if (precision > MAX_PRECISION) {
    const reason = `${excerpt(digits)} has more than the ${MAX_PRECISION} digits that a DECIMAL holds.`;
    const hint = 'End it with D to make it a DOUBLE.';
    throw queryError('DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION', reason, { span, hint });
  }
  return literal(decimalType(precision, scale), BigInt(unscaled) * 10n ** BigInt(zeros), span);
}

function outOfRange(type: SqlType, digits: string, span: Span): SqlxError {
  const reason = `${excerpt(digits)} is outside the range of ${typeLabel(type)}.`;
  return queryError('INVALID_NUMERIC_LITERAL_RANGE', reason, { span });
}
