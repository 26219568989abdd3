import fc from 'fast-check';
import t from 'tap';
import { compile, compileRules } from '../dist/lib/index.js';

const field = fc.constantFrom('a', 'b', 'c.d', 'lower(a)');
const constant = fc.constantFrom(
  "'x'",
  "'X'",
  "'1'",
  '1',
  '2',
  '1.0',
  '1.5',
  '1e0',
  'true',
  'NULL',
  "DATE '2030-01-01'",
);
const term = fc.oneof(
  fc.tuple(field, fc.constantFrom('=', '=', '>', '<>'), constant).map((parts) => parts.join(' ')),
  fc.tuple(field, constant, constant).map(([name, ...list]) => `${name} IN (${list})`),
  fc.constantFrom('b IN (SELECT t.k FROM t)', "(a = 'x' OR b = 2)"),
);
const rule = fc.array(term, { minLength: 1, maxLength: 3 }).map((terms) => `WHERE ${terms.join(' AND ')}`);
const value = fc.constantFrom(
  'x',
  'X',
  '1',
  '01',
  '1.0',
  'true',
  '2030-01-01T05:00:00Z',
  1,
  2,
  1.5,
  true,
  null,
  [1],
);
const record = fc.record({ a: value, B: value, c: fc.record({ d: value }) });

t.test('a set of rules matches what each rule matches by itself', async (t) => {
  const schemas = fc.constantFrom(undefined, undefined, 'a STRING, b INT, *');
  let matches = 0;
  const agrees = fc.property(
    fc.array(rule, { maxLength: 6 }),
    fc.array(record, { minLength: 6 }),
    schemas,
    (texts, records, schema) => {
      const options = { onError: 'skip', schema, tables: { t: [{ k: 2 }] } };
      const queries = texts.flatMap((sql) => {
        try {
          return [[sql, compile(sql, options)]];
        } catch {
          return [];
        }
      });
      const rules = compileRules(new Map(queries.map(([sql]) => [sql, sql])), options);
      return records
        .flatMap((object) => [object, JSON.stringify(object)])
        .every((given) => {
          const wanted = [...new Map(queries)].filter(([, query]) => query.test(given)).map(([sql]) => sql);
          matches += wanted.length;
          return String(rules.match(given)) === String(wanted);
        });
    },
  );
  fc.assert(agrees, { seed: 1, numRuns: 120 });
  t.ok(matches > 100);
});

t.test('a record is read once, and meets only the rules that it can match', async (t) => {
  let [reads, calls] = [0, 0];
  const functions = { counted: { parameters: ['INT'], returns: 'BOOLEAN', call: () => ++calls > 0 } };
  const texts = Array.from({ length: 200 }, (_, i) => [
    `r${i}`,
    `WHERE counted(n) AND kind = 'order' AND shop = 's${i}'`,
  ]);
  const rules = compileRules(Object.fromEntries(texts), { functions });
  const order = Object.defineProperty({ n: 1, kind: 'order' }, 'shop', {
    enumerable: true,
    get: () => ++reads && 's7',
  });
  rules.match(order);
  [reads, calls] = [0, 0];
  t.strictSame([rules.match(order), reads, calls], [['r7'], 1, 2]);
});

t.test('set and delete', async (t) => {
  const rules = compileRules({ one: 'WHERE n = 1', any: 'WHERE n > 0' });
  rules.set('one', 'WHERE m = 1');
  t.throws(() => rules.set('any', 'WHERE n >'), { code: 'PARSE_SYNTAX_ERROR', source: 'any' });
  t.throws(() => rules.set('sum', 'SELECT sum(n)'), { code: 'STATEFUL_QUERY' });
  t.strictSame([rules.match({ n: 1 }), rules.match('{"n":1,"m":1}')], [['any'], ['one', 'any']]);
  t.strictSame(
    [rules.delete('one'), rules.delete('one'), rules.size, rules.match({ m: 1 })],
    [true, false, 1, []],
  );
});

t.test('an error names its rule, and need not stop the others', async (t) => {
  const texts = { large: 'WHERE n > 1', named: "WHERE n = 'x'" };
  t.throws(() => compileRules(texts).match({ n: 'x' }), { code: 'CAST_INVALID_INPUT', source: 'large' });
  const errors = [];
  const rules = compileRules(texts, { onError: ({ code, source }) => errors.push([code, source]) });
  t.strictSame([rules.match({ n: 'x' }), rules.match('{"n":"x"} {}')], [['named'], []]);
  t.strictSame(errors, [
    ['CAST_INVALID_INPUT', 'large'],
    ['MALFORMED_JSON', undefined],
  ]);
});
