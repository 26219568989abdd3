import assert from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { jsonReader } from '../dist/lib/formats/json/reader.js';
import { jsonArrayWriter, ndjsonWriter } from '../dist/lib/formats/json/writer.js';
import { OutputBuffer } from '../dist/lib/formats/output-buffer.js';
import { bytesMatcher } from '../dist/lib/formats/scanner/bytes.js';
import { JSON_TEXT, Verbatim } from '../dist/lib/formats/verbatim.js';
import { typeLabel } from '../dist/lib/types/traits.js';
import * as types from '../dist/lib/types/types.js';
import { declaredReader } from '../dist/lib/values/declared.js';
import { toInt64 } from '../dist/lib/values/int64.js';
import { parseJson } from '../dist/lib/values/json/parse.js';
import { jsonTextFor, plainTextFor } from '../dist/lib/values/json/write.js';
import { holdsNumber, ownType, ownValue, textIn } from '../dist/lib/values/variant.js';
import { holds } from './support/checks.js';
import { damaged, goodLine, input, layout, NAMES, object, soundRecord } from './support/json-texts.js';

const { VARIANT, INT, STRING } = types;
const settings = { timeZone: 'UTC', now: 0, decimalComma: false };
const json = jsonTextFor(VARIANT, settings);

const untyped = (...paths) => paths.map((path) => ({ path, type: VARIANT }));
const wanted = fc.array(
  fc.record({
    path: fc.array(fc.constantFrom('a', 'a', 'b', 'b', ...NAMES), { maxLength: 3 }),
    type: fc.constantFrom(VARIANT, VARIANT, VARIANT, INT, STRING),
  }),
  { maxLength: 5 },
);

function open(fields, options) {
  return jsonReader(fields, { settings, maxRecordSize: 1 << 26, scanner: true, ...options });
}

function attempt(action) {
  try {
    return action();
  } catch (error) {
    if (error.kind !== 'row') throw error;
    return { code: error.code, message: error.message };
  }
}

/** Gives the reader bytes, and lists what `describe` says of each record, or else the error. */
function feed(reader, bytes, { size = bytes.length, ends = true, describe = () => reader.raw() } = {}) {
  const results = [];
  const drain = () => {
    for (let more = attempt(() => reader.next()); more; more = attempt(() => reader.next())) {
      results.push([reader.line, more === true ? describe() : { ...more, raw: reader.raw() }]);
    }
  };
  for (let at = 0; at < bytes.length; at += size) {
    reader.commit(bytes.copy(reader.reserve(size), 0, at));
    drain();
  }
  if (ends) reader.end();
  drain();
  return results;
}

/** Each record as `line:text`, and each error as `line:CODE`. */
function outline(source, options = {}) {
  const results = feed(open([], options), Buffer.from(source), options);
  return results.map(([line, result]) => `${line}:${result.code ?? result}`);
}

function everyAccessor(reader, fields) {
  const asNumber = (value) =>
    value !== null && holdsNumber(value) ? [ownType(value), ownValue(value)] : value;
  const copied = (value) => (value instanceof Verbatim ? spelling(value) : json(value));
  const spelling = ({ bytes, start, end, form }) => {
    const text = bytes.toString('utf8', start, end);
    return form === JSON_TEXT ? text : `"${text}"`;
  };
  const accessors = fields.flatMap((_, index) => {
    const field = reader.field(index);
    const [number, verbatim] = [reader.number(index, field), reader.verbatim(index)];
    const test = reader.test(index, { kind: 'contains', texts: ['ab', '"'] }, () => {
      const value = field();
      return value === null || textIn(value) === undefined ? null : /ab|"/.test(textIn(value));
    });
    return [field, test, () => asNumber(number()), () => copied(verbatim()), () => reader.hasSeen(index)];
  });
  return () => [reader.raw(), ...accessors.map(attempt)];
}

holds(
  t,
  'the scanner agrees with the plain reader, however the input is cut',
  400,
  input,
  wanted,
  fc.constantFrom(1 << 26, 1 << 26, 60),
  fc.integer({ min: 2, max: 200 }),
  (bytes, fields, maxRecordSize, size) => {
    const read = (scanner, size) => {
      const reader = open(fields, { scanner, maxRecordSize });
      const results = feed(reader, bytes, { size, describe: everyAccessor(reader, fields) });
      return [results, reader.offset, reader.nextLine, reader.resumable, [...reader.samplePaths()]];
    };
    const expected = read(false, bytes.length);
    for (const cut of [bytes.length, size, 1]) assert.deepEqual(read(true, cut), expected);
  },
);

holds(
  t,
  'a line that is cut short costs that line alone',
  300,
  goodLine,
  fc.nat(),
  goodLine,
  (line, place, good) => {
    const cut = [...line].slice(0, 1 + (place % ([...line].length - 1))).join('');
    const expected = ['1:MALFORMED_JSON', `2:${good}`, '3:{}'];
    assert.deepEqual(outline(`${cut}\n${good}\n{}\n`, { ends: false }), expected);
  },
);

holds(
  t,
  'splits that end where the next begins read as the whole does',
  200,
  input,
  fc.nat(),
  (bytes, place) => {
    const split = bytes.indexOf('\n', place % (bytes.length + 1)) + 1;
    const [first, second] = [open([]), open([])];
    const results = feed(first, bytes.subarray(0, split), { ends: false });
    const isClean = first.resumable && first.offset === split;
    if (isClean) second.restart(split, first.nextLine);
    results.push(...feed(isClean ? second : first, bytes.subarray(split)));
    assert.deepEqual(results, feed(open([]), bytes));
  },
);

holds(
  t,
  'parsing and writing drops whitespace and nothing else',
  500,
  object,
  fc.constantFrom('', ' ', '\r\n\t'),
  (tokens, gap) => {
    assert.equal(json(parseJson(gap + tokens.join(gap) + gap)), tokens.join(''));
  },
);

holds(t, 'the parser refuses what JSON.parse refuses', 500, damaged(goodLine), (bytes) => {
  const source = bytes.toString();
  fc.pre(!/NaN|Infinity/.test(source));
  if (attempt(() => parseJson(source))?.code) assert.throws(() => JSON.parse(source));
  else JSON.parse(source);
});

holds(
  t,
  'sound records are read in any layout',
  200,
  layout,
  fc.array(soundRecord),
  ([open, between, close], records) => {
    const read = outline(open + records.join(between) + close).map((result) => result.replace(/^\d+:/, ''));
    assert.deepEqual(
      read,
      open.startsWith('[') && !close.endsWith(']') ? [...records, 'MALFORMED_JSON'] : records,
    );
  },
);

t.test('layouts and their faults', async (t) => {
  const cases = [
    ['\ufeff{"a":1}\r\n\r\n{"a":2}', '1:{"a":1}', '3:{"a":2}'],
    ['{}{} {}', '1:{}', '1:{}', '1:{}'],
    ['[{},\n{}]\n[]\n[{}]', '1:{}', '2:{}', '4:{}'],
    ['{"a":[\n{}\n]}\n', '1:{"a":[\n{}\n]}'],
    [
      '[INFO] up\n[1]\nnull\n{}\n[{}]\n',
      '1:MALFORMED_JSON',
      '2:NOT_AN_OBJECT',
      '3:NOT_AN_OBJECT',
      '4:{}',
      '5:NOT_AN_OBJECT',
    ],
    ['{"a":1},"b":2}\n{}\n', '1:MALFORMED_JSON', '2:{}'],
    ['{\n  "a": "x,\n  "b": [\n    {}\n  ]\n}\n{}\n', '1:MALFORMED_JSON', '7:{}'],
    ['[\n  {\n    "a" 1,\n    "b": {}\n  },\n  {}\n]', '2:MALFORMED_JSON', '6:{}'],
    ['[{"a" 1,"b":{}},7,{}]', '1:MALFORMED_JSON', '1:NOT_AN_OBJECT', '1:{}'],
    ['[{} {}]', '1:{}', '1:MALFORMED_JSON', '1:{}'],
    ['[{},]', '1:{}', '1:MALFORMED_JSON'],
    ['[\n{},\n{}', '2:{}', '3:{}', '1:MALFORMED_JSON'],
    [Buffer.from('{}\n{"a":"é"}\n{}\n', 'latin1'), '1:{}', '2:INVALID_ENCODING', '3:{}'],
  ];
  for (const [source, ...expected] of cases)
    t.same(outline(source), expected, JSON.stringify(String(source)));
  t.throws(() => parseJson('{"é😀" 1}'), /expected ':' at column 7, but found '1}'/);
});

t.test('a record is not held back', async (t) => {
  const live = (source) => outline(source, { ends: false });
  t.same(live('{}\n'), ['1:{}']);
  t.same(live('[{}'), ['1:{}']);
  t.same(live('{\n}'), ['1:{\n}']);
  t.same(live('{"a":"b\n'), ['1:MALFORMED_JSON']);
  t.same(live('{"a":1,\n{}\n'), ['1:MALFORMED_JSON', '2:{}']);
});

t.test('limits', async (t) => {
  const nested = (depth) => `{"a":${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}}`;
  t.equal(json(parseJson(nested(1000))), nested(1000));
  t.same(outline(`${nested(1001)}\n${nested(1e6)}\n{}`), [
    '1:NESTING_TOO_DEEP',
    '2:NESTING_TOO_DEEP',
    '3:{}',
  ]);

  const reader = open([], { maxRecordSize: 10 });
  t.match(feed(reader, Buffer.from('{"a":"bcdef'), { ends: false }), [
    [1, { message: /maxRecordSize/, raw: '{"a":"bcde' }],
  ]);
  t.same(feed(reader, Buffer.alloc(1e6, 'x'), { ends: false }), []);
  t.equal(reader.offset, 1e6 + 11, 'the rest of an oversized line is not kept');
  t.same(feed(reader, Buffer.from('\n{"a":"bc"}\n')), [[2, '{"a":"bc"}']]);

  const long = `{"a":[${'"text",'.repeat(5e5)}1]}`;
  t.ok(outline(long, { size: 64 })[0] === `1:${long}`, 'a long record in small chunks');
});

t.test('thousands of wanted fields', async (t) => {
  const names = Array.from({ length: 5000 }, (_, index) => `field${index}`);
  const reader = open(untyped(...names.map((name) => [name])));
  const line = `${JSON.stringify(Object.fromEntries(names.map((name) => [name, name])))}\n`;
  const describe = () => names.every((name, index) => reader.field(index)() === name);
  t.same(feed(reader, Buffer.from(line + line), { describe }), [
    [1, true],
    [2, true],
  ]);
});

t.test('writers copy what the scanner found', async (t) => {
  const write = (writerFor, shape, paths, source) => {
    const [reader, output] = [open(untyped(...paths)), new OutputBuffer()];
    const writer = writerFor({ shape, output, settings });
    const accessors = paths.map((_, index) => reader.verbatim(index));
    writer.begin();
    feed(reader, Buffer.from(source), { describe: () => writer.write(accessors.map((read) => read())) });
    writer.end(source !== '');
    return output.take().toString().replace('[,', '[');
  };
  const source = '{"a": 1.50, "b": [1, "x y"]}\n{"A":"\\u0061"}';
  const columns = [
    { name: 'a"', type: VARIANT },
    { name: 'b', type: VARIANT },
  ];
  t.equal(
    write(ndjsonWriter, { kind: 'columns', columns }, [['a'], ['b']], source),
    '{"a\\"":1.50,"b":[1,"x y"]}\n{"a\\"":"\\u0061","b":null}\n',
  );
  t.equal(
    write(jsonArrayWriter, { kind: 'records' }, [[]], source),
    '[\n{"a":1.50,"b":[1,"x y"]},\n{"A":"\\u0061"}\n]\n',
  );
  t.equal(write(jsonArrayWriter, { kind: 'records' }, [[]], ''), '[]\n');

  const reader = open(untyped([], ['a']));
  const verbatim = reader.verbatim(0);
  const describe = () => verbatim() instanceof Verbatim;
  t.same(feed(reader, Buffer.from('{"a":-1e3}\n{"\\n":1}\n{\n"\\u00e9": NaN}\n'), { describe }), [
    [1, true],
    [2, false],
    [3, true],
  ]);
});

const micros = fc.bigInt(-62135596800000000n, 253402300799999999n).map(toInt64);
const atomic = [
  [types.BOOLEAN, fc.boolean()],
  [types.TINYINT, fc.integer({ min: -128, max: 127 })],
  [INT, fc.integer()],
  [types.BIGINT, fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n).map(toInt64)],
  [types.FLOAT, fc.float().map((value) => value + 0)],
  [types.DOUBLE, fc.double().map((value) => value + 0)],
  [types.decimalType(38, 10), fc.bigInt(1n - 10n ** 38n, 10n ** 38n - 1n)],
  [STRING, fc.string({ unit: 'binary' })],
  [types.BINARY, fc.uint8Array().map((bytes) => Buffer.from(bytes))],
  [types.DATE, fc.integer({ min: -1e6, max: 4e6 })],
  [types.TIMESTAMP, micros],
  [types.TIMESTAMP_NTZ, micros],
  [types.YEAR_MONTH, fc.integer()],
  [types.DAY_TIME, micros],
];
for (const [type, value] of atomic) {
  const nullable = fc.option(value);
  const struct = types.structType([
    { name: 'one', type },
    { name: 'list', type: types.arrayType(type) },
    { name: 'map', type: types.mapType(type, type) },
  ]);
  const row = fc.tuple(
    nullable,
    fc.array(nullable),
    fc.tuple(value, nullable).map((entry) => new Map([entry])),
  );
  holds(
    t,
    `${typeLabel(type)} reads back as it was written`,
    60,
    row,
    fc.constantFrom('UTC', 'Asia/Kolkata'),
    (row, timeZone) => {
      const zoned = { ...settings, timeZone };
      const read = declaredReader(struct, zoned);
      assert.deepEqual(read(parseJson(jsonTextFor(struct, zoned)(row))), row);
      assert.deepEqual(read({ type: types.CELL, value: plainTextFor(struct, zoned)(row) }), row);
    },
  );
}

t.test('declared types', async (t) => {
  const read = (type, source) => {
    const result = attempt(() => declaredReader(type, settings)(parseJson(source)));
    return result?.code ?? result;
  };
  const cases = [
    [INT, '2.0', 2],
    [INT, '1e3', 1000],
    [INT, '"7"', 7],
    [INT, '2.5', 'CAST_INVALID_INPUT'],
    [INT, '"2.5"', 'CAST_INVALID_INPUT'],
    [INT, '2.00000000000000000001', 'CAST_INVALID_INPUT'],
    [INT, '1e-999999999', 'CAST_INVALID_INPUT'],
    [INT, 'NaN', 'CAST_INVALID_INPUT'],
    [INT, 'true', 'CAST_INVALID_INPUT'],
    [INT, '2147483648', 'CAST_OVERFLOW'],
    [types.BIGINT, '9223372036854775808', 'CAST_OVERFLOW'],
    [types.BIGINT, '1e999999999', 'CAST_OVERFLOW'],
    [types.FLOAT, '1e60', 'CAST_OVERFLOW'],
    [types.BOOLEAN, '1', 'CAST_INVALID_INPUT'],
    [types.decimalType(5, 2), '1.005', 101n],
    [types.decimalType(5, 2), '1234', 'NUMERIC_VALUE_OUT_OF_RANGE'],
    [types.BINARY, '"a b"', 'CAST_INVALID_INPUT'],
    [types.TIMESTAMP, '1700000000', 1700000000000000],
    [STRING, '{"a": 1.50}', '{"a":1.50}'],
    [types.structType([{ name: 'a', type: INT }]), '{"A":1}', [1]],
    [types.mapType(INT, INT), '{"1":1,"01":2}', 'DUPLICATED_MAP_KEY'],
  ];
  for (const [type, source, expected] of cases)
    t.strictSame(read(type, source), expected, `${source} as ${typeLabel(type)}`);

  const reader = open([{ path: ['a'], type: INT }]);
  const [[, error]] = feed(reader, Buffer.from('{"a":2.5}\n'), { describe: () => attempt(reader.field(0)) });
  t.match(error.message, /^field a: The value 2.5 does not fit the declared type INT/);
});

holds(
  t,
  'plain numbers are read exactly, with no call to the plain reader',
  500,
  fc.array(fc.stringMatching(/^-?[1-9]\d{0,7}(\.\d{0,6}[1-9])?$/), { minLength: 1 }),
  (spellings) => {
    const reader = open(untyped(['a']));
    const describe = reader.number(0, () => 'declined');
    const lines = Buffer.from(spellings.map((spelling) => `{"a":${spelling}}\n`).join(''));
    const found = feed(reader, lines, { describe }).map(([, number]) => number);
    assert.deepEqual(found, spellings.map(Number));
  },
);

const word = (minLength, maxLength) =>
  fc.string({ unit: fc.constantFrom('a', 'b', 'é', '😀'), minLength, maxLength });
holds(
  t,
  'tests on bytes agree with tests on text',
  1500,
  fc.constantFrom('equals', 'startsWith', 'endsWith', 'contains'),
  fc.array(fc.oneof(word(0, 3), word(2, 3), word(3, 3)), { maxLength: 8 }),
  fc.oneof(word(0, 3), word(0, 12), word(300, 300)),
  (kind, texts, subject) => {
    const bytes = Buffer.from(`a${subject}b`);
    const holds = (text) =>
      kind === 'equals' ? subject === text : subject[kind === 'contains' ? 'includes' : kind](text);
    assert.equal(bytesMatcher({ kind, texts })(bytes, 1, bytes.length - 1), texts.some(holds));
  },
);
