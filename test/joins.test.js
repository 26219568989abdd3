// Planned joins and decorrelated subqueries.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { holdsAsync } from './support/checks.js';
import { execute, linesOf } from './support/engine.js';
import { queryFrom, sorted } from './support/nested-loops.js';

const ndjson = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

async function outcomeOf(sql, records, options) {
  const { outcome } = await execute(sql, {
    input: 'ndjson',
    chunks: [ndjson(records)],
    onError: 'fail',
    ...options,
  });
  return { ...outcome, rows: linesOf(outcome.output).map((line) => JSON.parse(line)) };
}

t.test('random queries', async (t) => {
  const cell = fc.constantFrom(0, 1, 2, 1, null);
  const table = fc.array(fc.record({ a: cell, b: cell }, { noNullPrototype: true }), { maxLength: 4 });
  const choices = fc.array(fc.noBias(fc.nat(2519)), { maxLength: 120, size: 'max' });
  const sources = {
    typed: (name) => `(SELECT int(a) AS a, int(b) AS b FROM ${name})`,
    untyped: (name) => name,
  };
  for (const [kind, sourceOf] of Object.entries(sources)) {
    const seen = { runs: 0, withRows: 0 };
    await holdsAsync(
      t,
      `${kind}: optimized = analyzed = nested loops`,
      60,
      choices,
      fc.record({ t: table, u: table, v: table }),
      async (chosen, data) => {
        const tables = Object.entries(data).map(([name, rows]) => ({
          sql: sourceOf(name),
          rows: () => rows,
        }));
        const { sql, rows } = queryFrom(chosen, tables);
        for (const optimized of [false, true]) {
          const options = { tables: { u: data.u, v: data.v }, tuning: { optimized, scanner: false } };
          const { failure, rows: given } = await outcomeOf(sql, data.t, options);
          const [got, wanted] = [failure?.message ?? sorted(given), sorted(rows)].map((each) =>
            JSON.stringify(each),
          );
          assert.ok(
            got === wanted,
            `${optimized ? 'Optimized' : 'Analyzed'}, ${sql} gave ${got}, not ${wanted}`,
          );
        }
        seen.runs++;
        if (rows.length > 0) seen.withRows++;
      },
    );
    t.ok(seen.withRows > seen.runs / 4, 'the cases reach rows', seen);
  }
});
