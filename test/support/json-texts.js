// Random JSON input, sound and damaged.
import fc from 'fast-check';

// Generated JSON is a list of tokens, so that it can be joined with any whitespace.
export const NAMES = [
  'a',
  'A',
  'b',
  'k',
  'ab',
  'aB',
  'é',
  'É',
  '名',
  '',
  'a key that is too long for the cache of keys',
];
const key = fc.oneof(
  { weight: 30, arbitrary: fc.constantFrom(...NAMES.map((name) => `"${name}"`)) },
  fc.constantFrom('"\\u0061"', '"a\\u0042"', '"\\u00E9"', '"\\u540d"', '"\\u212a"'),
  fc.constantFrom('"\\n"', '"\\ud83d\\ude00"', '"q\\""', '"\u212a"', '"__proto__"'),
);
const text = fc
  .array(
    fc.constantFrom(
      'a',
      'ab',
      ' ',
      'é',
      '😀',
      '{',
      '],',
      '\\"',
      '\\\\',
      '\\n',
      '\\/',
      '\\u0061',
      '\\ud83d',
      'x'.repeat(29),
    ),
  )
  .map((parts) => `"${parts.join('')}"`);
const scalar = fc.oneof(
  text,
  fc.constantFrom('"a"', '"ab"', '"2.5"', 'true', 'false', 'null', 'NaN', 'Infinity', '-Infinity'),
  fc.constantFrom('0', '-0', '-0.0', '10', '2.0', '58.90', '0.0000001', '1e2', '1E+400', '9007199254740993'),
  fc.stringMatching(/^-?(0|[1-9]\d{0,17})(\.\d{1,17})?$/),
);
const joined = (open, close) => (items) => [open, ...items.flatMap((item) => [',', ...item]).slice(1), close];
const objectOf = (value) =>
  fc
    .array(
      fc.tuple(key, value).map(([name, tokens]) => [name, ':', ...tokens]),
      { maxLength: 4 },
    )
    .map(joined('{', '}'));
const leaf = scalar.map((token) => [token]);
const around = (value) =>
  fc.oneof(leaf, objectOf(value), fc.array(value, { maxLength: 3 }).map(joined('[', ']')));
export const object = objectOf(around(around(leaf)));
const spaced = (gaps) => fc.tuple(object, fc.constantFrom(...gaps)).map(([tokens, gap]) => tokens.join(gap));
export const goodLine = spaced(['', '', ' ', '\t']);

const oddBytes = fc.oneof(
  fc.constantFrom(...'{}[]",:\\0.e-t \n\r\0\x1f', '', '\ufeff').map((odd) => Buffer.from(odd)),
  fc.constant(Buffer.of(0xff)),
);
export const damaged = (source) =>
  fc.tuple(source, fc.nat(), fc.constantFrom(0, 1, 1e6), oddBytes).map(([sound, place, cut, odd]) => {
    const bytes = Buffer.from(sound);
    const at = place % bytes.length;
    return Buffer.concat([bytes.subarray(0, at), odd, bytes.subarray(at + cut)]);
  });
export const soundRecord = spaced(['', '', '', ' ', '\n', '\r\n  ']);
export const layout = fc.constantFrom(
  ['', '\n', ''],
  ['\ufeff', '\r\n', '\n'],
  ['', '', ''],
  [' ', ' \n\n ', ''],
  ['[', ',', ']'],
  ['[\n', ',\n', '\n'],
);
export const input = fc
  .tuple(layout, fc.array(fc.oneof(soundRecord, soundRecord, damaged(soundRecord)), { maxLength: 6 }))
  .map(([[open, between, close], records]) =>
    Buffer.concat(
      [open, ...records.flatMap((record) => [between, record]).slice(1), close].map((part) =>
        Buffer.from(part),
      ),
    ),
  );
