// The copier against the plain writers. A row with any odd value goes the plain way, so each run mixes the two,
// and keys or hashes that differed would split a group or spoil an order.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { Copier } from '../dist/lib/formats/scanner/copier.js';
import { holdsAsync } from './support/checks.js';
import { execute } from './support/engine.js';

const LENGTHS = [1, 2, 3, 4, 7, 14, 15, 16, 17, 31, 32, 47].map((length) =>
  'abcdefg'.repeat(7).slice(0, length),
);
const NUMBERS =
  '0 -0 -0.0 1 1.0 2 7 17 -7 2.5 2.50 0.000001 134217727 134217728 -134217729 2147483648 123456789012345 9007199254740993 1e2'.split(
    ' ',
  );
const TEXTS = [
  ...LENGTHS,
  ...[
    '',
    ' a',
    'a ',
    'a,b',
    'a;b',
    'a|b',
    'a\tb',
    'a"b',
    'a\\b',
    'a\nb',
    'é',
    '😀',
    'true',
    'no',
    'timeout of it',
  ],
  ...['007', '+7', '7.', 'NaN', 'Infinity', '1e-5', '2024-01-31', '12:30', 'x'.repeat(20_000)],
  ...NUMBERS,
];
const JSON_VALUES = [
  ...NUMBERS,
  ...TEXTS.map((text) => JSON.stringify(text)),
  ...'true false null NaN "\\u0061" "\\ud800" [] {} [1,"]"] {"k":7} {"k":"abc","j":{"k":1}} [{"k":1}]'.split(
    ' ',
  ),
  '{ "k" : 2.50, "j": [ "a \\" b" ] }',
];

const few = (values) => fc.uniqueArray(fc.constantFrom(...values), { minLength: 2, maxLength: 9 });
const rowsOf = (values) =>
  few(values).chain((some) => {
    const cell = fc.option(fc.constantFrom(...some), { freq: 8 });
    return fc.array(fc.tuple(cell, cell, cell), { minLength: 8, maxLength: 30 });
  });

const jsonText = fc
  .tuple(rowsOf(JSON_VALUES), fc.constantFrom('a', 'a', 'a', 'A', '\\u0061'), fc.constantFrom('', '', ' '))
  .map(([rows, first, gap]) => {
    const members = (row) =>
      row.flatMap((value, index) => (value === null ? [] : `"${[first, 'b', 'c'][index]}":${gap}${value}`));
    return { head: '', body: rows.map((row) => `{${members(row).join(`,${gap}`)}}\n`).join('') };
  });

const csvText = rowsOf(TEXTS).map((rows) => {
  const cell = (text) => (text === '' || /[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  return {
    head: 'a,b,c\n',
    body: rows
      .map((row) => `${row.map((text) => cell(text ?? '\0')).join()}\n`)
      .join('')
      .replaceAll('\0', ''),
  };
});

const QUERIES = [
  'SELECT *',
  'SELECT a',
  'SELECT c, a, b WHERE b IS NOT NULL',
  "SELECT a, b, length(c) AS n, date'2024-01-31' AS day",
  'SELECT DISTINCT a, b',
  'SELECT a, count(*) AS n, first(b) AS b, last(c) AS c GROUP BY a',
  'SELECT b, sum(a) AS total, avg(c) AS mean GROUP BY b',
  'SELECT upper(a) AS a, length(b) > 2 AS long, count(c) AS n GROUP BY 1, 2',
  'SELECT a, b, name FROM t LEFT JOIN names ON t.a = names.key',
  'SELECT a, name FROM t JOIN names ON length(t.a) = names.name AND t.b IS NOT NULL',
  'SELECT x.b, y.c FROM t x JOIN t y ON x.a <=> y.a AND x.b = y.b',
];
const JSON_QUERIES = [
  'SELECT t.a.k, t.b.j.k AS deep',
  'SELECT t.a.k, count(b) AS n GROUP BY 1',
  'SELECT * EXCEPT (a)',
  'SELECT * EXCEPT (b, c), array(b) AS list, c AS d',
  'SELECT *, 1 AS b',
];
/** The first rows of an order are checked for traps by the plain writer, so these need more. */
const ORDERS = [
  'SELECT a, b ORDER BY a DESC NULLS FIRST, b NULLS LAST',
  'SELECT a, c ORDER BY b DESC, a LIMIT 40',
  'SELECT a, c QUALIFY row_number() OVER (PARTITION BY a ORDER BY b DESC) <= 2',
];
const tables = {
  names: [7, 2.5, '17', 'abc', 'true', '007', 2147483648, 'é'].map((key, name) => ({ key, name })),
};

let copied = 0;
const { copy } = Copier.prototype;
Copier.prototype.copy = function (most) {
  const count = copy.call(this, most);
  copied += count;
  return count;
};

for (const [input, texts, queries] of [
  ['ndjson', jsonText, [...QUERIES, ...JSON_QUERIES]],
  ['csv', csvText, QUERIES],
]) {
  t.test(input, async (t) => {
    const outputs = fc.constantFrom('ndjson', 'json', 'csv', 'tsv');
    const agrees = (repeats) => async (sql, text, output) => {
      const chunks = [text.head + text.body.repeat(repeats(text.body))];
      const run = async (scanner) =>
        (await execute(sql, { input, chunks, output, tables, tuning: { scanner } })).outcome;
      const fast = await run(true);
      assert.deepEqual(fast, await run(false));
      assert.notEqual(fast.failure?.kind, 'query');
    };
    const short = texts.filter(({ body }) => body.length < 5000);
    const pastChecks = (body) => Math.ceil(1400 / body.split('\n').length);

    copied = 0;
    await holdsAsync(
      t,
      'rows and entries',
      160,
      fc.constantFrom(...queries),
      texts,
      outputs,
      agrees(() => 1),
    );
    t.ok(copied > 1000, 'the copier made many of them', { copied });
    copied = 0;
    await holdsAsync(t, 'orders', 30, fc.constantFrom(...ORDERS), short, outputs, agrees(pastChecks));
    t.ok(copied > 1000, 'the copier made many of them', { copied });
  });
}
