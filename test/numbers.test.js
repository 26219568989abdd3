import fc from 'fast-check';
import t from 'tap';
import { wholeQuotient } from '../dist/lib/functions/math/operations.js';
import { randomSource } from '../dist/lib/functions/math/random-source.js';
import { doubleRounder, roundDigits } from '../dist/lib/functions/math/round-double.js';
import * as types from '../dist/lib/types/types.js';
import { castKernel, toVariant, tryCastKernel } from '../dist/lib/values/cast/index.js';
import { decimalToDouble, formatDecimal, parseDecimal, rescale } from '../dist/lib/values/decimal.js';
import { formatDouble, formatFloat, shortestFloat } from '../dist/lib/values/floating.js';
import { parseJson } from '../dist/lib/values/json/parse.js';
import { keyFor } from '../dist/lib/values/key.js';
import { VARIANT_ARRAY, VARIANT_NULL, VARIANT_OBJECT } from '../dist/lib/values/variant.js';
import { holds } from './support/checks.js';

const { BIGINT, CELL, DATE, DOUBLE, FLOAT, INT, NUMBER, STRING, VARIANT } = types;
const { arrayType, decimalType, mapType, structType } = types;
const SETTINGS = { timeZone: 'UTC', now: 0, decimalComma: false };

const cast = (value, from, to, settings = SETTINGS) => castKernel(from, to, settings)(value);
const castJson = (json, to) => cast(parseJson(json), VARIANT, to);

t.test('fast paths agree with their plain twins', async (t) => {
  const whole = fc.integer({ min: -1e12, max: 1e12 });
  const nearTies = fc.tuple(whole, fc.nat(8)).map(([digits, scale]) => Number(`${digits}5e-${scale}`));
  holds(
    t,
    'rounding a DOUBLE',
    3000,
    fc.oneof(fc.double(), fc.double({ min: -1e4, max: 1e4 }), nearTies),
    fc.integer({ min: -2, max: 9 }),
    fc.constantFrom('halfUp', 'halfEven'),
    (value, scale, mode) => Object.is(doubleRounder(scale, mode)(value), roundDigits(value, scale, mode)),
  );
  holds(
    t,
    'DECIMAL to DOUBLE',
    3000,
    fc.bigInt(-(2n ** 54n), 2n ** 54n),
    fc.nat(25),
    (unscaled, scale) => decimalToDouble(unscaled, scale) === Number(formatDecimal(unscaled, scale)),
  );
  holds(
    t,
    'whole division',
    3000,
    fc.maxSafeInteger(),
    fc.oneof(fc.maxSafeInteger(), fc.integer({ min: -9, max: 9 })).filter(Boolean),
    (left, right) => Object.is(wholeQuotient(left, right), Number(BigInt(left) / BigInt(right))),
  );
  holds(t, 'a VARIANT number as a DOUBLE', 3000, fc.double(), (value) =>
    Object.is(cast(toVariant(DOUBLE)(value), VARIANT, DOUBLE), value),
  );
});

t.test('printed numbers read back', async (t) => {
  holds(t, 'DOUBLE', 3000, fc.double(), (value) =>
    Object.is(cast(formatDouble(value), STRING, DOUBLE), value),
  );
  holds(t, 'FLOAT', 3000, fc.float(), (value) => Object.is(Math.fround(Number(formatFloat(value))), value));
  holds(t, 'DECIMAL', 3000, fc.bigInt(), fc.nat(38), (unscaled, scale) => {
    const read = parseDecimal(formatDecimal(unscaled, scale));
    return read.unscaled === unscaled && read.scale === scale;
  });
  t.equal(shortestFloat(Math.fround(0.1)), 0.1);
});

t.test('a number just off the midpoint of two FLOATs goes to the nearer', async (t) => {
  const floatOf = (bits) => new Float32Array(Uint32Array.of(bits).buffer)[0];
  const scale = 160;
  holds(t, 'from text', 3000, fc.nat(0x7f7fffff), fc.constantFrom(1, -1), (bits, sign) => {
    const [below, above] = [floatOf(bits), floatOf(bits + 1)];
    const midpoint = (below + Math.min(above, 2 ** 128)) / 2;
    const unscaled = BigInt(midpoint * 2 ** scale) * 5n ** BigInt(scale);
    const read = (nudge) => cast(formatDecimal(BigInt(sign) * (unscaled + nudge), scale), STRING, FLOAT);
    const even = bits % 2 === 0 ? below : above;
    return read(-1n) === sign * below && read(0n) === sign * even && read(1n) === sign * above;
  });
});

t.test('a DECIMAL and a DOUBLE that are equal have one key as VARIANTs', async (t) => {
  const key = keyFor(VARIANT);
  const fifteenDigits = fc.bigInt({ min: 1n - 10n ** 15n, max: 10n ** 15n - 1n });
  holds(t, 'of either sign', 3000, fifteenDigits, fc.nat(20), (unscaled, scale) => {
    const decimal = cast(unscaled * 100n, decimalType(38, scale + 2), VARIANT);
    return key(decimal) === key(cast(decimalToDouble(unscaled, scale), DOUBLE, VARIANT));
  });
});

t.test('a giant exponent makes no giant number', async (t) => {
  t.equal(rescale(1n, 2e9, 0, 'ceiling'), 1n);
  t.equal(cast('1e-2000000000', STRING, decimalType(5, 2)), 0n);
  t.throws(() => cast('1e2000000000', STRING, decimalType(5, 2)), { code: 'NUMERIC_OUT_OF_SUPPORTED_RANGE' });
});

t.test('untyped text honours the decimal comma, and a STRING does not', async (t) => {
  const local = { ...SETTINGS, decimalComma: true };
  t.equal(cast('1.234,5', CELL, DOUBLE, local), 1234.5);
  t.equal(cast('2,50', VARIANT, decimalType(3, 2), local), 250n);
  t.equal(cast('2,5', CELL, NUMBER, local), 2.5);
  t.throws(() => cast('2,5', STRING, DOUBLE, local), { code: 'CAST_INVALID_INPUT' });
  t.throws(() => cast('2,5', CELL, DOUBLE), { reason: /'2,5'/, hint: /decimalComma.*try_cast/ });
});

t.test('a VARIANT casts as a value of its own type', async (t) => {
  t.equal(castJson('2.9', BIGINT), 2);
  t.equal(castJson('"12"', INT), 12);
  t.equal(castJson('1e10', STRING), '1.0E10');
  t.equal(castJson('{"a": [1.50]}', STRING), '{"a":[1.50]}');
  t.equal(castJson('0.12345678901234567891', decimalType(20, 20)), 12345678901234567891n);
  t.equal(castJson('"7"', NUMBER), 7);
  t.equal(cast(VARIANT_NULL, VARIANT, STRING), null);
  t.throws(() => castJson('3000000000', INT), { code: 'CAST_OVERFLOW' });
  t.throws(() => castJson('"x"', NUMBER), { code: 'CAST_INVALID_INPUT' });
  t.throws(() => castJson('true', NUMBER), { code: 'INVALID_VARIANT_CAST', reason: /true is not a number/ });
  t.throws(() => castJson('[1]', DATE), { code: 'INVALID_VARIANT_CAST', reason: /\[1\]/ });
});

t.test('arrays and objects', async (t) => {
  const [array, object] = [parseJson('[1, "x"]'), parseJson('{"B": "2", "c": 3}')];
  const fields = ['a', 'b'].map((name) => ({ name, type: INT }));
  t.equal(cast(array, VARIANT, VARIANT_ARRAY), array, 'an array is not copied');
  t.equal(cast(object, VARIANT, VARIANT_OBJECT), object, 'an object is not copied');
  t.strictSame(cast(object, VARIANT, structType(fields)), [null, 2]);
  t.strictSame(tryCastKernel(VARIANT, arrayType(INT), SETTINGS)(array), [1, null]);
  t.throws(() => castJson('{"1": 1, "01": 2}', mapType(INT, INT)), { code: 'DUPLICATED_MAP_KEY' });
});

t.test('a VARIANT boxes only what a bare value cannot say', async (t) => {
  t.strictSame(toVariant(arrayType(DOUBLE))([1.5, 2, null]), [1.5, { type: DOUBLE, value: 2 }, null]);
  t.strictSame(toVariant(CELL)('007'), { type: CELL, value: '007' });
  t.strictSame(toVariant(structType([{ name: 'a', type: INT }]))([1]), new Map([['a', 1]]));
  t.strictSame(toVariant(mapType(INT, STRING))(new Map([[1, 'x']])), new Map([['1', 'x']]));
});

t.test('a bounded random integer stays within its bound', async (t) => {
  holds(t, 'for any seed', 3000, fc.maxSafeInteger(), fc.integer({ min: 1 }), (seed, bound) => {
    const draw = randomSource(seed).nextInt(bound);
    return Number.isInteger(draw) && draw >= 0 && draw < bound;
  });
});
