import { queryError } from '../../errors/error.js';
import { isIntegral, isNumeric } from '../../types/traits.js';
import {
  BIGINT,
  type DecimalType,
  DOUBLE,
  decimalType,
  INT,
  type IntegralKind,
  MAX_PRECISION,
} from '../../types/types.js';
import { rangeTest } from '../../values/cast/numeric.js';
import { type Rounding, rescale } from '../../values/decimal.js';
import { saturated, toInt64 } from '../../values/int64.js';
import type { Int64 } from '../../values/value.js';
import {
  type CallSite,
  type Definition,
  fixed,
  requireConstant,
  type ScalarBinding,
  type Signature,
  scalar,
} from '../definition.js';
import { NUMERIC, optional, typeClass } from '../parameters.js';
import { fitResult } from './decimal-arithmetic.js';
import { overflow } from './errors.js';
import { binding, nearestDecimal } from './operands.js';
import { doubleRounder, type ToNearest } from './round-double.js';

/** Every number is zero, or out of range, when rounded to a place further left than this. */
const LEFTMOST_SCALE = -400;

const DEFAULT_DECIMAL = decimalType(38, 18);
const AS_DECIMAL = typeClass<Int64>('NUMERIC', isNumeric, {
  fromNull: DEFAULT_DECIMAL,
  fromString: DEFAULT_DECIMAL,
});

function constantScale(call: CallSite): number {
  const scale = call.types.length > 1 ? (requireConstant(call, 1) as number | null) : 0;
  return Math.max(scale ?? 0, LEFTMOST_SCALE);
}

/** The result has room for one more whole digit, since 9.9 may become 10. */
function roundDecimal(type: DecimalType, scale: number, rounding: Rounding): ScalarBinding {
  const kept = Math.min(scale, type.scale);
  const whole = Math.max(type.precision - type.scale, -scale) + 1;
  const fraction = Math.max(kept, 0);
  const returns = decimalType(Math.min(whole + fraction, MAX_PRECISION), fraction);
  return binding([type], returns, (unscaled: bigint) =>
    fitResult(rescale(unscaled, type.scale, kept, rounding), kept, returns),
  );
}

function wholeRounder(kind: IntegralKind, scale: number, rounding: Rounding): (whole: Int64) => Int64 {
  if (scale >= 0) return (whole) => whole;
  const fits = rangeTest(kind);
  return (whole) => {
    const rounded = toInt64(rescale(rescale(BigInt(whole), 0, scale, rounding), scale, 0));
    if (fits(rounded)) return rounded;
    throw overflow(`round(${whole}, ${scale})`, { kind });
  };
}

function toNearest(rounding: ToNearest): Signature<ScalarBinding> {
  const bind = (call: CallSite): ScalarBinding => {
    const [type] = call.types;
    const scale = constantScale(call);
    if (type.kind === 'decimal') return roundDecimal(type, scale, rounding);
    if (isIntegral(type)) return binding([], type, wholeRounder(type.kind, scale, rounding));
    const round = doubleRounder(scale, rounding);
    return binding([], type, type.kind === 'double' ? round : (value: number) => Math.fround(round(value)));
  };
  return { parameters: [NUMERIC, optional(INT)], returns: 'the same type', bind };
}

function directed(rounding: Rounding, roundDouble: (value: number) => number): Signature<ScalarBinding>[] {
  const toWhole = ({ types: [type] }: CallSite): ScalarBinding => {
    if (isIntegral(type)) return binding([], BIGINT, (whole) => whole);
    if (type.kind !== 'decimal') return binding([], BIGINT, (value: number) => saturated(roundDouble(value)));
    return type.scale === 0 ? binding([], type, (whole) => whole) : roundDecimal(type, 0, rounding);
  };
  const toScale = (call: CallSite): ScalarBinding => {
    if ((call.constant(1) ?? null) === null) {
      throw queryError(
        'NON_FOLDABLE_ARGUMENT',
        `${call.name} needs a constant that is not NULL as its scale.`,
      );
    }
    return roundDecimal(nearestDecimal(call.types[0]), constantScale(call), rounding);
  };
  return [
    { parameters: [NUMERIC], returns: 'BIGINT or DECIMAL', bind: toWhole },
    { parameters: [AS_DECIMAL, INT], returns: 'DECIMAL', bind: toScale },
  ];
}

function roundToEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 ? 2 * Math.round(value / 2) : rounded;
}

export const roundingFunctions: readonly Definition[] = [
  scalar({
    name: 'round',
    parameters: ['value', 'scale'],
    summary: 'Rounds to `scale` fraction digits, or to none. A tie goes away from zero.',
    examples: [
      ['round(2.345, 2)', '2.35'],
      ['round(1250, -2)', '1300'],
    ],
    signatures: [toNearest('halfUp')],
  }),
  scalar({
    name: 'bround',
    parameters: ['value', 'scale'],
    summary: 'Rounds to `scale` fraction digits, or to none. A tie goes to the even digit.',
    examples: [['bround(2.345, 2)', '2.34']],
    signatures: [toNearest('halfEven')],
  }),
  scalar({
    name: 'ceil',
    aliases: ['ceiling'],
    parameters: ['value', 'scale'],
    summary: 'Rounds up, to a whole number or to `scale` fraction digits.',
    examples: [['ceil(-2.5), ceil(2.01, 1)', '-2, 2.1']],
    signatures: directed('ceiling', Math.ceil),
  }),
  scalar({
    name: 'floor',
    parameters: ['value', 'scale'],
    summary: 'Rounds down, to a whole number or to `scale` fraction digits.',
    examples: [['floor(-2.5), floor(1299, -2)', '-3, 1200']],
    signatures: directed('floor', Math.floor),
  }),
  scalar({
    name: 'rint',
    parameters: ['value'],
    summary: 'The nearest whole DOUBLE. A tie goes to the even one.',
    examples: [['rint(2.5), rint(3.5)', '2, 4']],
    signatures: [fixed([DOUBLE], DOUBLE, roundToEven)],
  }),
];
