import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import t from 'tap';
import { resolveRunOptions } from '../dist/lib/api/prepare.js';
import { functionIndex, functionsMatching, functionsPage } from '../dist/lib/cli/functions.js';
import { describeSources } from '../dist/lib/exec/describe.js';
import { PipeSource } from '../dist/lib/exec/reading/pipe-source.js';
import { NODE_HOST } from '../dist/lib/hosts/node/host.js';
import { sqlx } from '../dist/lib/index.js';
import { VARIANT } from '../dist/lib/types/types.js';
import { plainTextFor } from '../dist/lib/values/json/write.js';
import { holdsAsync } from './support/checks.js';

const bytesOf = (text) => Readable.from([Buffer.from(text)]);
const linesOf = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

function describe(text, options = {}) {
  const settings = { timeZone: 'UTC', decimalComma: options.decimalComma ?? false, now: 0 };
  return describeSources(
    [new PipeSource(undefined, bytesOf(text), undefined, NODE_HOST)],
    resolveRunOptions(options),
    settings,
  );
}

t.test('a CSV column gets a type only if every cell keeps its meaning', async (t) => {
  const columns = {
    '1 -20': 'BIGINT',
    '1 2.50 1e-7': 'DOUBLE',
    '1 123456789012345678901': 'DECIMAL(38,0)',
    'true FALSE': 'BOOLEAN',
    '2024-02-29': 'DATE',
    '2024-02-29T10:00:00Z': 'TIMESTAMP',
    '2024-02-29T10:00:00.5': 'TIMESTAMP_NTZ',
    '10001 02134': 'STRING',
    '+15551234': 'STRING',
    '12E3': 'STRING',
    '0.5 9007199254740993': 'STRING',
    '0.12345678901234567891': 'STRING',
    '2023-02-29': 'STRING',
    '1 true': 'STRING',
    '': 'STRING',
  };
  for (const [cells, type] of Object.entries(columns)) {
    const rows = cells.split(' ').map((cell) => `k,${cell}\n`);
    t.equal((await describe(`k,v\n${rows.join('')}`)).ddl, `k STRING, v ${type}`, cells);
  }
  t.equal((await describe('k;v\nk;1.234,5\n', { decimalComma: true })).ddl, 'k STRING, v DOUBLE');
});

t.test('JSON paths are counted, and mixed kinds are VARIANT', async (t) => {
  const { ddl, paths, records } = await describe(linesOf([{ a: 1, 'b c': [{ d: 1.5 }, null] }, { a: 'x' }]));
  t.equal(ddl, 'a VARIANT, `b c` ARRAY<STRUCT<d: DOUBLE>>');
  t.equal(records, 2);
  t.strictSame(
    paths.map(({ path, values, nulls }) => `${path} ${values} ${nulls}`),
    ['a 2 0', '[b c] 1 1', '[b c][] 1 1', '[b c][].d 1 0'],
  );
});

t.test('each path has its distinct values, its least and greatest, and an example', async (t) => {
  const show = plainTextFor(VARIANT, { timeZone: 'UTC' });
  const glimpses = async (text) =>
    (await describe(text)).paths.map(({ distinct, min, max, example }) =>
      [distinct, min, max, example].map((value) => (value === null ? '-' : show(value))).join(' '),
    );
  t.strictSame(
    await glimpses('n,code,at,none\n9,9,2024-01-01T10:00:00+05:00,\n10,10,2024-01-01T06:00:00Z,\n9,x,,\n'),
    [
      '2 9 10 9',
      '3 10 x 9',
      '2 2024-01-01T05:00:00.000Z 2024-01-01T06:00:00.000Z 2024-01-01T10:00:00+05:00',
      '0 - - -',
    ],
    'cells are ordered as the type that they turn out to have',
  );
  const long = '😀'.repeat(41);
  const cut = `${'😀'.repeat(40)}…`;
  t.strictSame(await glimpses(linesOf([{ a: '', b: [1, '1'] }, { a: long }])), [
    `2  ${cut} ${cut}`,
    '- - - [1,"1"]',
    '2 1 1 1',
  ]);

  const many = Array.from({ length: 20_000 }, (_, id) => ({
    few: id % 200,
    half: id >> 1,
    text: `u${id >> 2}`,
  }));
  const [few, half, text] = (await describe(linesOf(many))).paths.map(({ distinct }) => distinct);
  t.equal(few, 200);
  t.ok(
    Math.abs(half / 10_000 - 1) < 0.05 && Math.abs(text / 5000 - 1) < 0.05,
    `${half} and ${text} are near`,
  );
});

t.test('keys without bound make a map, or leave the schema open', async (t) => {
  const keyed = Array.from({ length: 21_000 }, (_, index) => ({ [`k${index}`]: index }));
  t.equal((await describe(linesOf(keyed.map((m) => ({ m }))))).ddl, 'm MAP<STRING,VARIANT>');
  const { schema, paths } = await describe(linesOf(keyed));
  t.strictSame([schema.open, paths.length], [true, 20_000]);
});

t.test('a bad record fails with its line, or is skipped', async (t) => {
  await t.rejects(describe('{"a":1}\nbad\n'), { code: 'MALFORMED_JSON', line: 2 });
  t.equal((await describe('{"a":1}\nbad\n{"b":2}', { onError: 'skip' })).ddl, 'a BIGINT, b BIGINT');
});

t.test('the DDL fits every record that it was made from', async (t) => {
  const key = fc.constantFrom('a', 'A', 'b', 'select', 'x y', '`', '1', 'é', '');
  const { object } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.jsonValue({ maxDepth: 0 }),
      fc.integer(),
      fc.array(tie('value'), { maxLength: 2 }),
      tie('object'),
    ),
    object: fc.dictionary(key, tie('value'), { maxKeys: 3 }),
  }));
  await holdsAsync(t, 'for any records', 300, fc.array(object, { maxLength: 4 }), async (records) => {
    const text = linesOf(records);
    const { ddl } = await describe(text);
    const rows = await bytesOf(text)
      .pipe(sqlx('SELECT *', { input: 'ndjson', schema: ddl }))
      .toArray();
    return rows.length === records.length;
  });
});

t.test('the function reference is current, and can be searched', async (t) => {
  const page = readFileSync(new URL('../docs/functions.md', import.meta.url), 'utf8');
  t.ok(page === functionsPage(), 'docs/functions.md is what npm run docs writes');
  t.notMatch(functionIndex(), 'decode bytes');
  t.match(functionsMatching('SUBSTR'), 'substring(text STRING, position INT, [length INT]) → STRING');
  t.match(functionsMatching('aggregates'), /^count$/m);
  t.throws(() => functionsMatching('uppr'), { message: /Did you mean upper\?/ });
});
