// Planned joins and decorrelated subqueries.
import assert from 'node:assert/strict';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import t from 'tap';
import { prepare } from '../dist/lib/api/prepare.js';
import { compile } from '../dist/lib/index.js';
import { expressionsOf } from '../dist/lib/tree/plan.js';
import { allNodes, largerThan } from '../dist/lib/tree/traverse.js';
import { allHold, holdsAsync } from './support/checks.js';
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

/** The tables of the plan's joins in order, from the one that streams, with `×` for a join that has no condition. */
function joinOrder(sql, sizes) {
  const schema = { fields: [], open: true };
  const fileTables = new Map(
    Object.entries(sizes)
      .filter(([name]) => name !== 't')
      .map(([name, size]) => [name, { schema, size }]),
  );
  const { plan } = prepare(sql, {}, { fileTables }).programFor({ ...schema, size: sizes.t });
  const words = (node) => {
    if (node.kind === 'scan') return node.table ?? 't';
    return node.children.map(words).join(node.condition?.kind === 'literal' ? ' × ' : ' ');
  };
  return words(plan);
}

t.test('the order of joins', async (t) => {
  const [small, large] = [1e4, 1e9];
  const chain = Array.from({ length: 40 }, (_, index) => `u${index}`);
  const links = chain.map((name, index) => `${name}.a = ${chain[index - 1] ?? 't'}.b`);
  const cases = [
    ['FROM t, u WHERE t.a = u.a', { t: small, u: large }, 'u t'],
    ['FROM u, t WHERE t.a = u.a', { u: large }, 't u'],
    ['FROM u, t WHERE t.a = u.a', { t: small, u: 10 * small }, 't u'],
    ['FROM t LEFT JOIN u ON t.a = u.a', { t: small, u: large }, 'u t'],
    ['FROM u LEFT JOIN t ON t.a = u.a', { u: large }, 't u'],
    ['FROM u LEFT JOIN (SELECT a, max(c) AS c FROM t GROUP BY a) t ON t.a = u.a', { u: small }, 'u t'],
    ['FROM (SELECT * FROM t LIMIT 10) t JOIN u ON t.a = u.a', { t: large, u: large }, 'u t'],
    ['FROM u FULL JOIN t ON t.a = u.a', { u: large }, 't u'],
    ['FROM u, v, t WHERE t.a = v.a AND u.b = v.b', { u: small, v: small }, 't v u'],
    ['FROM t, u, v WHERE t.a = u.a AND t.b = v.b AND v.c = 1', { u: small, v: small }, 't v u'],
    ['FROM t, u, v WHERE u.a = v.a', { u: small, v: large }, 't × v u'],
    ['FROM t, u, v WHERE int(t.a) + 1 = v.a AND u.b = v.b', { u: small, v: small }, 't v u'],
    [
      'FROM t, u, v WHERE (t.a = v.a AND t.b = 1 OR t.a = v.a AND v.b = 2) AND u.b = v.b',
      { u: small, v: small },
      't v u',
    ],
    [
      `FROM ${chain.toReversed()}, t WHERE ${links.join(' AND ')}`,
      Object.fromEntries(chain.map((name) => [name, small])),
      ['t', ...chain].join(' '),
    ],
  ];
  await allHold(t, 'goes by keys and sizes', cases, ([from, sizes, wanted]) => {
    const order = joinOrder(`SELECT t.c ${from}`, sizes);
    return order !== wanted && `${from}: ${order}`;
  });
  const windows = `SELECT count(*) AS n FROM t WATERMARK timestamp(t.at) AS ts DELAY OF INTERVAL 1 SECOND
    JOIN u ON t.a = u.a GROUP BY window(ts, '1 minute')`;
  t.equal(joinOrder(windows, { t: small, u: large }), 't u', 'under a watermark the input keeps its order');
});

const RECORDS = [
  { id: 1, x: 2 },
  { id: 2, x: 0 },
  { id: 3, x: 'many' },
];
const tables = {
  u: [
    { uid: 1, kind: 'sound' },
    { uid: 2, kind: 'zero' },
  ],
};

async function valuesOf(sql) {
  const { failure, rows } = await outcomeOf(sql, RECORDS, { tables });
  return failure?.code ?? rows.map((row) => Object.values(row).join()).join(' ');
}

function allGive(t, name, cases) {
  return allHold(t, name, cases, async ([sql, wanted]) => {
    const given = await valuesOf(sql);
    return given !== wanted && `${sql}: ${given}`;
  });
}

t.test('a term that can fail', async (t) => {
  await allGive(t, 'fails for just the rows that reach it', [
    ["SELECT id FROM t JOIN u ON id = uid WHERE kind = 'sound' AND 10 / x > 1", '1'],
    ['SELECT id FROM t, u WHERE id = uid AND x > 1', '1'],
    ["SELECT id FROM t LEFT JOIN u ON id = uid WHERE nvl(kind, '') = 'sound' AND 10 / x > 1", '1'],
    ["SELECT id FROM t WHERE id IN (SELECT uid FROM u WHERE kind = 'sound') AND 10 / x > 1", '1'],
    ["SELECT uid FROM u LEFT SEMI JOIN t ON id = uid AND kind = 'sound' AND 10 / x > 1", '1'],
    ['SELECT id FROM t JOIN u ON id = uid WHERE 10 / x > 1', 'DIVIDE_BY_ZERO'],
  ]);
});

t.test('common tables', async (t) => {
  await allGive(t, 'are computed once, and see the outer row', [
    [
      'WITH c AS (SELECT rand() AS r, uuid() AS v FROM t) SELECT count(*) FROM c a JOIN c b ON a.r = b.r AND a.v = b.v',
      '3',
    ],
    ['WITH c AS (SELECT uuid() AS v) SELECT (SELECT v FROM c) = (SELECT v FROM c) FROM u', 'true true'],
    ['WITH c AS (SELECT * FROM t) SELECT count(*) FROM c, c d', '9'],
    ['SELECT (WITH c AS (SELECT uid FROM u WHERE uid < t.id) SELECT count(*) FROM c, c d) FROM t', '0 1 4'],
    ['WITH c AS (SELECT * FROM nowhere WHERE 1 / 0 > 1) SELECT uid FROM u', '1 2'],
  ]);

  const steps = [
    (last) => `SELECT max(a) AS a FROM (TABLE ${last} UNION ALL TABLE ${last})`,
    (last) => `SELECT a FROM ${last} WHERE a = 1 UNION ALL SELECT a FROM ${last} WHERE a IS NULL`,
    (last) => `SELECT a + a AS a FROM ${last} WHERE a > 0`,
  ];
  await allHold(t, 'a plan grows no faster than its query', steps, (step) => {
    const chain = Array.from({ length: 24 }, (_, n) => `c${n + 1} AS (${step(`c${n}`)})`);
    const { plan } = prepare(`WITH c0 AS (SELECT a FROM t), ${chain} TABLE c24`, {}).programFor();
    return largerThan(24 * 500, [plan, ...allNodes(plan).flatMap(expressionsOf)]) && step('c');
  });

  const twice = compile(
    'WITH c AS (SELECT uid FROM u) SELECT id FROM t JOIN c ON id = c.uid JOIN c d ON x = d.uid',
    { tables },
  );
  t.same(twice.apply(RECORDS[0]), { id: 1 }, 'a kept lookup table leaves each record on its own');
});

t.test('names in a subquery', async (t) => {
  await allGive(t, 'mean the nearest table that has them', [
    ['SELECT id FROM t WHERE EXISTS (SELECT 1 FROM u WHERE uid = id)', '1 2'],
    ['SELECT 1 + (SELECT count(*) FROM u WHERE uid = id) FROM t', '2 2 1'],
    ['SELECT (SELECT uid + 1) FROM u', '2 3'],
    ['SELECT uid FROM u WHERE uid IN (SELECT id WHERE x = 0)', '2'],
    ['SELECT count(*) FROM t HAVING EXISTS (SELECT 1 FROM u WHERE uid > min(t.id))', '3'],
    [
      'SELECT (SELECT count(*) FROM u WHERE uid = id), count(*) FROM t GROUP BY (SELECT count(*) FROM u WHERE uid = id)',
      '1,2 0,1',
    ],
    [
      'SELECT n, uid FROM t, LATERAL (SELECT * FROM (SELECT count(*) AS n FROM u WHERE u.uid = t.id) JOIN u v ON v.uid = n + 2)',
      '0,2',
    ],
  ]);
  const warnings = [];
  const query = compile('SELECT kind FROM u WHERE EXISTS (SELECT 1 FROM t WHERE id = uid)', {
    tables,
    onWarning: (warning) => warnings.push(warning),
  });
  await Readable.from(query.run(RECORDS)).toArray();
  t.match(
    warnings,
    [{ code: 'FIELD_NEVER_SEEN', message: /Did you mean u\.uid\?/ }],
    'objects cannot be read ahead, so a miss is told',
  );
});

t.test('in a subquery over the input, a name that no record has is the outer one', async (t) => {
  const orders = ndjson([{ buyer: 1 }, { buyer: 3 }, { buyer: 1 }]);
  const folder = t.testdir({ 'users.csv': 'id,name\n1,Ann\n2,Bo\n', 'orders.ndjson': orders });
  const tableFiles = { users: `${folder}/users.csv` };
  const sql = 'SELECT name, (SELECT count(*) FROM t WHERE buyer = id) AS n FROM users';
  const counts = (...numbers) => ndjson(['Ann', 'Bo'].map((name, index) => ({ name, n: numbers[index] })));
  for (const input of [{ chunks: [orders] }, { files: [`${folder}/orders.ndjson`] }]) {
    const { outcome } = await execute(sql, { ...input, tableFiles });
    t.strictSame([outcome.output, outcome.warnings], [counts(2, 0), []]);
  }
  const { outcome } = await execute(sql, { chunks: [orders, '{"buyer":7,"id":7}\n'], tableFiles });
  t.equal(outcome.output, counts(1, 1), 'a field of the last record alone hides it');
});
