// The encodings that state is made of, and the work that is done on bytes, each against its plain twin.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { compareKeys, KEY, sameKey } from '../dist/lib/batch/entry.js';
import { Page } from '../dist/lib/batch/page.js';
import { readValue, skipValue, writeValue } from '../dist/lib/batch/values.js';
import { utcTimestampIn } from '../dist/lib/formats/scanner/timestamps.js';
import { Verbatim } from '../dist/lib/formats/verbatim.js';
import { valueOrder } from '../dist/lib/functions/aggregate/row-order.js';
import { KeyWriter, smallWholeIn } from '../dist/lib/state/keys.js';
import * as types from '../dist/lib/types/types.js';
import { toInt64 } from '../dist/lib/values/int64.js';
import { keyFor } from '../dist/lib/values/key.js';
import { readTimestamp } from '../dist/lib/values/time/read.js';
import { UTC } from '../dist/lib/values/time/zone.js';
import { holds, holdsAsync } from './support/checks.js';
import { execute } from './support/engine.js';
import { ndjsonOf, rowsOf } from './support/tables.js';

const { arrayType, BINARY, CELL, DATE, DOUBLE, decimalType, STRING, structType, VARIANT } = types;
const settings = { timeZone: 'UTC', now: 0, decimalComma: false };

const text = fc.string({
  unit: fc.constantFrom('a', 'b', '\0', 'é', '\ufffd', '😀', '\ud800'),
  maxLength: 9,
});
const double = fc.oneof(fc.double(), fc.constantFrom(0, -0, 1, 0.1, 2 ** 53, Number.NaN));
const nearPowers = fc
  .tuple(fc.constantFrom(0n, 2n ** 53n, -(2n ** 63n), 10n ** 37n), fc.bigInt(-3n, 3n))
  .map(([base, step]) => base + step);
const bytes = fc
  .array(fc.constantFrom(0, 1, 127, 128, 255), { maxLength: 6 })
  .map((list) => Buffer.from(list));
const { variant } = fc.letrec((tie) => ({
  variant: fc.oneof(
    { maxDepth: 2 },
    text,
    fc.boolean(),
    fc.integer({ min: -2, max: 2 }),
    fc.constantFrom(0.5, -1e300, { type: DOUBLE, value: 1, spelling: '1.0' }, { type: DATE, value: 1 }),
    nearPowers.map(toInt64),
    nearPowers.map((value) => ({ type: decimalType(38, 0), value })),
    fc.array(fc.option(tie('variant')), { maxLength: 2 }),
    fc
      .array(fc.tuple(fc.constantFrom('a', 'b'), fc.option(tie('variant'))), { maxLength: 2 })
      .map((pairs) => new Map(pairs)),
  ),
}));

const KEYS = {
  STRING: [STRING, text],
  DOUBLE: [DOUBLE, double],
  DECIMAL: [decimalType(38, 2), nearPowers],
  BINARY: [BINARY, bytes],
  cells: [
    CELL,
    fc.oneof(text, fc.constantFrom('1', '1.0', '01', '-2', '1e1', '9007199254740993', '9007199254740992')),
  ],
  ARRAY: [arrayType(STRING), fc.array(fc.option(text), { maxLength: 3 })],
  STRUCT: [
    structType([
      { name: 'a', type: DOUBLE },
      { name: 'b', type: STRING },
    ]),
    fc.tuple(fc.option(double), fc.option(text)),
  ],
  VARIANT: [VARIANT, variant],
};

function keyOf(type, purpose, value, descending) {
  const page = new Page();
  page.open();
  page.closeKey(new KeyWriter([{ index: 0, type, descending }], purpose, settings).write(page, [value]));
  return page.words;
}

for (const [name, [type, values]] of Object.entries(KEYS)) {
  holds(
    t,
    `keys of ${name} are equal and ordered as the values are`,
    1000,
    values,
    values,
    fc.boolean(),
    (left, right, descending) => {
      const [{ prepare, compare }, plainKey] = [valueOrder(type, settings), keyFor(type)];
      const order = compareKeys(
        keyOf(type, 'order', left, descending),
        0,
        keyOf(type, 'order', right, descending),
        0,
      );
      assert.equal(order, Math.sign(compare(prepare(left), prepare(right))) * (descending ? -1 : 1) + 0);
      assert.equal(
        sameKey(keyOf(type, 'equality', left), 0, keyOf(type, 'equality', right), 0),
        new Set([plainKey(left), plainKey(right)]).size === 1,
      );
    },
  );
}

holds(t, 'a small whole number is found again in its key', 2000, fc.oneof(fc.integer(), double), (number) => {
  const isSmall = Number.isInteger(number) && number >= 2 && number < 2 ** 31;
  assert.equal(smallWholeIn(keyOf(DOUBLE, 'equality', number), KEY), isSmall ? number : -1);
});

const data = fc.oneof(
  ...Object.values(KEYS).map(([, values]) => values),
  fc.string({ minLength: 190, maxLength: 210 }),
  fc.record(
    { count: fc.integer(), last: fc.constant(undefined), sums: fc.float64Array() },
    { noNullPrototype: true },
  ),
);
holds(t, 'a value or a state reads back as it was written', 2000, data, (value) => {
  const page = new Page();
  writeValue(page, value);
  assert.deepEqual(readValue(page, 0, 0), value);
  assert.equal(skipValue(page.words, 0), page.end);
});

const times = fc
  .tuple(
    fc.date({ noInvalidDate: true, min: new Date('1650'), max: new Date('2300') }),
    fc.nat(60),
    fc.constantFrom(...'019 T-:.Zx'),
    fc.nat(5),
  )
  .map(([date, at, character, cut]) => {
    const whole = date.toISOString();
    return (at < whole.length ? whole.slice(0, at) + character + whole.slice(at + 1) : whole).slice(
      0,
      whole.length - cut,
    );
  });
let timesRead = 0;
holds(t, 'a time that is read from bytes is what a cast gives', 3000, times, (time) => {
  const fast = utcTimestampIn(new Verbatim(time), true);
  if (fast === undefined) return;
  timesRead++;
  assert.equal(fast, readTimestamp(time, UTC, 0));
});
t.ok(timesRead > 500, 'many times were read so');

t.test('a record that is edited as bytes equals one that is rebuilt', async (t) => {
  const name = fc.constantFrom('a', 'A', 'b', 'cc', 'new', 'NEW', 'é', 'a"', '');
  const records = fc.array(fc.dictionary(name, fc.jsonValue({ maxDepth: 2 })), { minLength: 10 });
  const queries = fc.constantFrom(
    '* EXCEPT (a)',
    '* EXCEPT (cc, b), md5(string(a)) AS new',
    '*, b AS new, 1 AS other',
  );
  await holdsAsync(t, 'for any keys', 60, records, queries, async (given, list) => {
    const run = async (scanner) =>
      (await execute(`SELECT ${list}`, { chunks: [ndjsonOf(given)], tuning: { scanner } })).outcome;
    assert.deepEqual(await run(true), await run(false));
  });
});

t.test('a hash join on untyped keys finds what = finds', async (t) => {
  const keys = [
    7,
    '7',
    '007',
    '7.0',
    7.5,
    '7.5',
    ' 7',
    0,
    '-0',
    1,
    true,
    'true',
    'yes',
    'text',
    'Text',
    'textually',
    'true     ',
    'NaN',
    '',
    null,
    [7],
    '2030-01-01',
    2 ** 60,
  ];
  const records = keys.map((k, id) => ({ id, k }));
  const pairs = (condition) =>
    rowsOf(`SELECT a.id, b.id AS other FROM t a JOIN t b ON ${condition} ORDER BY 1, 2`, records);
  t.strictSame(await pairs('a.k = b.k'), await pairs('if(a.k = b.k, a.id, -1) + b.id = a.id + b.id'));
});
