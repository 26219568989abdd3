// Each fast path against its plain twin, through the whole tuning, on random queries and records.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { compileQuery } from '../dist/lib/api/query.js';
import { holdsAsync } from './support/checks.js';
import { chunked, execute, linesOf } from './support/engine.js';
import { INPUTS, queries } from './support/queries.js';

const RUNS = 70;

/** The optimizer may spare a record an error, by leaving out work whose result is not needed. Nothing else may change. */
function assertRefines(optimized, plain) {
  assert.equal(optimized.failure?.code, plain.failure?.code);
  const failedLines = new Set(plain.rejects.map(({ line }) => line));
  assert.deepEqual(
    optimized.rejects.filter(({ line }) => !failedLines.has(line)),
    [],
  );

  const idOf = (text) => /(?:"id": ?"?|^)(\d+)/.exec(text)[1];
  const failedIds = new Set(plain.rejects.map(({ record }) => idOf(record)));
  assert.deepEqual(
    linesOf(optimized.output).filter((row) => !failedIds.has(idOf(row))),
    linesOf(plain.output),
  );
}

for (const [name, { options, texts }] of Object.entries(INPUTS)) {
  t.test(`${name} records`, async (t) => {
    const seen = { runs: 0, withRows: 0, withRejects: 0 };
    const cases = fc.record({ sql: queries, text: texts, chunkSize: fc.constantFrom(4096, 200, 37) });
    await holdsAsync(
      t,
      'generated = closures = no scanner = unoptimized',
      RUNS,
      cases,
      async ({ sql, text, chunkSize }) => {
        const run = async (tuning, more) =>
          (await execute(sql, { ...options, chunks: [text], tuning, ...more })).outcome;
        const fast = await run({}, { chunks: chunked(text, chunkSize) });
        assert.deepEqual(await run({ backend: 'closures' }), fast);
        assert.deepEqual(await run({ scanner: false }), fast);
        assertRefines(fast, await run({ optimized: false, backend: 'closures', scanner: false }));
        if (options.input === 'csv')
          assert.deepEqual(
            await run({}, { output: 'csv' }),
            await run({ scanner: false }, { output: 'csv' }),
          );

        seen.runs++;
        if (fast.output !== '') seen.withRows++;
        if (fast.rejects.length > 0) seen.withRejects++;
      },
    );
    t.ok(
      seen.withRows > seen.runs / 3 && seen.withRejects > seen.runs / 20,
      'the cases reach rows and errors',
      seen,
    );
  });
}

t.test('plain numbers', async (t) => {
  const whole = fc.oneof(fc.integer({ min: -9, max: 9 }), fc.maxSafeInteger());
  const number = fc.oneof(
    whole.map((value) => ({ type: 'BIGINT', text: `${value}` })),
    fc
      .tuple(whole, fc.constantFrom(0, 5, 25, 50))
      .map(([value, cents]) => ({ type: 'DOUBLE', text: `${value}.${cents}` })),
  );
  const calls = [
    'a + b',
    'a - b',
    'a * b',
    'a / b',
    'a % b',
    'pmod(a, b)',
    'round(a, 1)',
    'a * 1.5',
    '2 - b',
    '-a',
    'abs(a)',
    'floor(b)',
  ];
  const cases = fc.record({ call: fc.constantFrom(...calls), a: number, b: number });
  await holdsAsync(t, 'untyped = declared with their own types', 150, cases, async ({ call, a, b }) => {
    const answer = async (schema) => {
      const chunks = [`{"a":${a.text},"b":${b.text}}\n`];
      const { outcome } = await execute(`SELECT ${call} AS x`, { chunks, schema });
      return outcome.rejects[0]?.code ?? outcome.output;
    };
    assert.equal(await answer(undefined), await answer(`a ${a.type}, b ${b.type}`));
  });
});

t.test('objects', async (t) => {
  const name = fc.constantFrom('a', 'A', 'b', 'size', 'length', 'constructor', '__proto__', '0');
  const scalar = fc.constantFrom(
    'x',
    '',
    0,
    1.5,
    2n ** 60n,
    true,
    null,
    undefined,
    new Date(0),
    [1],
    Math.max,
  );
  const withGetters = (entries) => {
    const getters = entries.map(([key, value]) => [key, { get: () => value }]);
    return Object.create(Object.defineProperties({}, Object.fromEntries(getters)));
  };
  const holder = fc.constantFrom(Object.fromEntries, (entries) => new Map(entries), withGetters);
  const objectOf = (value) =>
    fc
      .tuple(holder, fc.array(fc.tuple(name, value), { maxLength: 4 }))
      .map(([make, entries]) => make(entries));
  const path = fc.array(name, { minLength: 1, maxLength: 2 }).map((names) => `\`${names.join('`.`')}\``);
  const cases = fc.tuple(path, name, fc.array(objectOf(fc.oneof(scalar, objectOf(scalar)))));
  await holdsAsync(t, 'generated = closures', 150, cases, async ([field, alias, records]) => {
    const sql = `SELECT ${field} AS \`${alias}\`, to_json(array(${field})) AS json`;
    const rows = (backend) => records.map(compileQuery(sql, {}, undefined, { tuning: { backend } }).apply);
    assert.deepEqual(rows('generated'), rows('closures'));
  });
});
