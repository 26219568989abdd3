// Each operator against a plain evaluation of what it means.
import { deepStrictEqual } from 'node:assert';
import fc from 'fast-check';
import t from 'tap';
import { holdsAsync } from './support/checks.js';
import { execute } from './support/engine.js';
import { ndjsonOf, range, recordsOf, rowsOf, SCHEMA } from './support/tables.js';

const typed = (sql, records, options) => rowsOf(sql, records, { schema: SCHEMA, ...options });

function assertClose(actual, expected) {
  if (Array.isArray(actual) && actual.length === expected?.length) {
    for (const [index, item] of actual.entries()) assertClose(item, expected[index]);
  } else if (typeof actual !== 'number' || expected === null || !(Math.abs(actual - expected) < 1e-9)) {
    deepStrictEqual(actual, expected);
  }
}

const CALLS = [
  ...['count', 'sum', 'avg', 'min', 'max', 'first', 'last', 'var_pop', 'kurtosis', 'bit_xor'].map(
    (name) => `${name}(x)`,
  ),
  ...['median', 'mode', 'collect_list', 'collect_set', 'approx_count_distinct'].map((name) => `${name}(x)`),
  ...[
    'count_if(flag)',
    'bool_or(flag)',
    'min_by(x, y)',
    'max_by(x, y)',
    'covar_pop(x, y)',
    'percentile(x, 0.3, y)',
  ],
  ...['sum(x * 1000000000000000L)', 'sum(x * 0.5)', 'min(string(x))', 'approx_percentile(x, 0.5)'],
];
const selectOf = (call) => CALLS.map((text, index) => `${call(text)} AS c${index}`).join(', ');

t.test('packed states equal boxed ones', async (t) => {
  const sql = `SELECT k, ${selectOf((call) => call)} GROUP BY k`;
  await holdsAsync(t, 'for every kind of state', 15, recordsOf(30), async (records) => {
    deepStrictEqual(
      await typed(sql, records),
      await typed(sql, records, { tuning: { backend: 'closures' } }),
    );
  });
});

t.test('a long frame, whose states are merged, equals one pass over its rows', async (t) => {
  const records = fc.sample(
    recordsOf(200).filter((some) => some.length > 150),
    { seed: 1, numRuns: 1 },
  )[0];
  const frame = 'OVER (ORDER BY id ROWS BETWEEN 70 PRECEDING AND CURRENT ROW)';
  const framed = await typed(`SELECT ${selectOf((call) => `${call} ${frame}`)}`, records);
  for (const last of [0, 71, 100, 149]) {
    const [whole] = await typed(
      `SELECT ${selectOf((call) => call)} WHERE id BETWEEN ${last - 70} AND ${last}`,
      records,
    );
    t.doesNotThrow(() => assertClose(Object.values(framed[last]), Object.values(whole)), `up to row ${last}`);
  }
});

t.test('DISTINCT and FILTER in any mix of calls', async (t) => {
  const call = fc.record({
    column: fc.constantFrom('x', 'y'),
    distinct: fc.boolean(),
    filtered: fc.boolean(),
  });
  await holdsAsync(
    t,
    'equal sums over sets',
    60,
    recordsOf(25),
    fc.array(call, { minLength: 1, maxLength: 3 }),
    async (records, calls) => {
      const texts = calls.map(
        ({ column, distinct, filtered }) =>
          `sum(${distinct ? 'DISTINCT ' : ''}${column})${filtered ? ' FILTER (WHERE flag)' : ''}`,
      );
      const sumOf = (key, { column, distinct, filtered }) => {
        const values = records
          .filter((record) => record.k === key && (record.flag || !filtered) && record[column] !== null)
          .map((record) => record[column]);
        return values.length === 0
          ? null
          : [...(distinct ? new Set(values) : values)].reduce((sum, value) => sum + value);
      };
      const expected = [...new Set(records.map(({ k }) => k))].map((k) => ({
        k,
        sums: calls.map((each) => sumOf(k, each)),
      }));
      deepStrictEqual(await typed(`SELECT k, array(${texts}) AS sums GROUP BY k`, records), expected);
    },
  );
});

t.test('percentiles hold across the folding of their values', async (t) => {
  const records = range(9001, (id) => ({ id, x: (id * 7919) % 1201, y: id % 3 }));
  const sorted = (values) => values.toSorted((a, b) => a - b);
  const weighted = sorted(records.flatMap(({ x, y }) => range(y, () => x)));
  const [row] = await typed(
    'SELECT median(x) AS middle, percentile(x, array(0, 1), y) AS ends, percentile_disc(0.25) WITHIN GROUP (ORDER BY x DESC) AS high',
    records,
  );
  const values = sorted(records.map(({ x }) => x));
  t.strictSame(row, { middle: values[4500], ends: [weighted[0], weighted.at(-1)], high: values.at(-2251) });
});

t.test('a percentile that selects its values equals one that sorts them', (t) =>
  holdsAsync(
    t,
    'values',
    60,
    fc.array(fc.oneof(fc.integer({ min: -5, max: 5 }), fc.double()), { minLength: 1, maxLength: 60 }),
    async (numbers) => {
      // Counting each value twice takes the sort, and moves no median or end.
      const sql = `SELECT percentile(x, array(0.5, 0, 1), 1) AS selected, percentile(x, array(0.5, 0, 1), 2) AS sorted
        FROM (SELECT double(text) AS x FROM t)`;
      const [{ selected, sorted }] = await rowsOf(
        sql,
        numbers.map((number) => ({ text: String(number) })),
      );
      deepStrictEqual(selected, sorted);
    },
  ),
);

t.test('the approximate aggregates stay close, in bounded memory', async (t) => {
  const size = 100_000;
  const sql = `SELECT approx_percentile(x, 0.5, 1000) AS median, approx_count_distinct(x) AS count
    FROM (SELECT n * 7919 % ${size} AS x FROM t LATERAL VIEW explode(sequence(1, ${size})) AS n)`;
  const [{ median, count }] = await rowsOf(sql, [{}], { maxMemory: 3 * 2 ** 20 });
  t.ok(Math.abs(median - size / 2) <= size / 1000, `the median is ${median}`);
  t.ok(Math.abs(count / size - 1) < 0.15, `${count} values are distinct`);
});

t.test('a sum of untyped numbers is exact until one is a DOUBLE', async (t) => {
  const sum = async (...numbers) => {
    const { outcome } = await execute('SELECT sum(n) AS sum', { chunks: numbers.map((n) => `{"n":${n}}\n`) });
    return outcome.rejects[0]?.code ?? outcome.output.trim();
  };
  t.equal(await sum(2 ** 53 - 1, 2), '{"sum":9007199254740993}');
  t.equal(await sum(1, 0.5, 0.25), '{"sum":1.75}');
  t.equal(await sum(2n ** 63n - 1n, 1), 'ARITHMETIC_OVERFLOW');
});

const directions = fc.record({ descending: fc.boolean(), nullsFirst: fc.boolean() });
const orderText = ({ descending, nullsFirst }) =>
  `${descending ? 'DESC' : 'ASC'} NULLS ${nullsFirst ? 'FIRST' : 'LAST'}`;

/** A number that ascends as a key does in `direction`. */
function placeOf(key, { descending, nullsFirst }) {
  if (key === null) return nullsFirst ? -1e9 : 1e9;
  return descending ? -key : key;
}

t.test('the top rows equal a stable sort, then a slice', async (t) => {
  await holdsAsync(
    t,
    'of all, and of each key',
    25,
    recordsOf(700),
    directions,
    fc.integer({ min: 1, max: 12 }),
    async (records, direction, top) => {
      const sorted = records.toSorted((a, b) => placeOf(a.x, direction) - placeOf(b.x, direction));
      const ids = async (sql) => (await typed(sql, records)).map(({ id }) => id);
      const order = `ORDER BY x ${orderText(direction)}`;
      deepStrictEqual(
        await ids(`SELECT id ${order}`),
        sorted.map(({ id }) => id),
      );
      deepStrictEqual(
        await ids(`SELECT id ${order} LIMIT ${top}`),
        sorted.slice(0, top).map(({ id }) => id),
      );
      deepStrictEqual(
        await ids(
          `SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY y ${order}) AS n FROM t) WHERE n <= ${top}`,
        ),
        [...new Set(records.map(({ y }) => y))].flatMap((key) =>
          sorted
            .filter(({ y }) => y === key)
            .slice(0, top)
            .map(({ id }) => id),
        ),
      );
    },
  );
  const { outcome } = await execute('SELECT * ORDER BY c', {
    chunks: ['c,d\nb,1\n10,1\n9.50,1\n,1\n'],
    output: 'csv',
  });
  t.equal(outcome.output, 'c,d\n,1\n9.50,1\n10,1\nb,1\n', 'cells sort as numbers, and keep their spelling');
});

const present = (values) => values.filter((value) => value !== null);
const orNull = (compute) => (values) => (values.length === 0 ? null : compute(values));

/** Each over the frame's values, and those before and after the row. */
const PLAIN_WINDOWS = {
  'sum(x)': ({ framed }) => orNull((values) => values.reduce((sum, value) => sum + value))(present(framed)),
  'min(x)': ({ framed }) => orNull((values) => Math.min(...values))(present(framed)),
  'collect_list(x)': ({ framed }) => present(framed),
  'first(x)': ({ framed }) => framed[0],
  'last(x) IGNORE NULLS': ({ framed }) => present(framed).at(-1),
  'nth_value(x, 2)': ({ framed }) => framed[1],
  'nth_value(x, 2) IGNORE NULLS': ({ framed }) => present(framed)[1],
  'lag(x, 2)': ({ before }) => before.at(-2),
  'lag(x, 2) IGNORE NULLS': ({ before }) => present(before).at(-2),
  'lead(x, 2) IGNORE NULLS': ({ after }) => present(after)[1],
};

function plainWindow(records, call, { unit, edges: [start, end], direction, ordered }) {
  const sortKey = ({ y }) => (ordered ? placeOf(y, direction) : 0);
  const keys = [...new Set(records.map(({ k }) => k))];
  const output = records.toSorted((a, b) =>
    ordered ? keys.indexOf(a.k) - keys.indexOf(b.k) || sortKey(a) - sortKey(b) : 0,
  );
  return output.map((row) => {
    const partition = output.filter(({ k }) => k === row.k);
    const position = partition.indexOf(row);
    const inFrame = (other, index) => {
      const distance = unit === 'ROWS' ? index - position : sortKey(other) - sortKey(row);
      const reach = (ahead) => (unit === 'RANGE' && row.y === null ? 0 : ahead);
      return (start === null || distance >= reach(start)) && (end === null || distance <= reach(end));
    };
    const [framed, before, after] = [
      partition.filter(inFrame),
      partition.slice(0, position),
      partition.slice(position + 1),
    ].map((rows) => rows.map(({ x }) => x));
    return { id: row.id, value: PLAIN_WINDOWS[call]({ framed, before, after }) ?? null };
  });
}

function windowText(call, { unit, edges, direction, ordered }) {
  const [start, end] = edges.map((ahead, side) => {
    if (ahead === 0) return 'CURRENT ROW';
    return `${ahead === null ? 'UNBOUNDED' : Math.abs(ahead)} ${(ahead ?? side - 0.5) < 0 ? 'PRECEDING' : 'FOLLOWING'}`;
  });
  const frame = /^(lag|lead)/.test(call) ? '' : `${unit} BETWEEN ${start} AND ${end}`;
  return `SELECT id, ${call} OVER (PARTITION BY k ${ordered ? `ORDER BY y ${orderText(direction)}` : ''} ${frame}) AS value`;
}

t.test('window frames, live or not, equal a plain evaluation of each row', async (t) => {
  const calls = fc.constantFrom(...Object.keys(PLAIN_WINDOWS));
  const windows = (edges) =>
    fc
      .record({ unit: fc.constantFrom('ROWS', 'RANGE'), edges, direction: directions, ordered: fc.boolean() })
      .filter(
        ({ unit, ordered, edges: [start, end] }) =>
          (ordered || unit === 'ROWS') && (start ?? -Infinity) <= (end ?? Infinity),
      );
  async function agrees(records, call, window) {
    fc.pre(window.ordered || !call.startsWith('lead'));
    deepStrictEqual(await typed(windowText(call, window), records), plainWindow(records, call, window));
  }
  const near = fc.option(fc.integer({ min: -4, max: 4 }));
  await holdsAsync(t, 'narrow frames', 300, recordsOf(16), calls, windows(fc.tuple(near, near)), agrees);
  const long = recordsOf(200).map((records) => records.map((record) => ({ ...record, k: 0 })));
  await holdsAsync(
    t,
    'wide frames',
    40,
    long,
    calls,
    windows(fc.constantFrom([-70, 0], [-66, -1], [-9, 70], [0, null])),
    agrees,
  );
});

t.test('state counts against the memory limit, and repeated values do not', async (t) => {
  const chunks = [ndjsonOf(range(10_000, (x) => ({ k: x % 3, x, y: x % 5 })))];
  const failureOf = async (sql) => (await execute(sql, { chunks, maxMemory: 100_000 })).outcome.failure?.code;
  const running = 'OVER (PARTITION BY k ROWS UNBOUNDED PRECEDING)';
  const growing = [
    'SELECT x GROUP BY x',
    'SELECT collect_list(y)',
    'SELECT count(DISTINCT x)',
    'SELECT x ORDER BY x',
    'SELECT DISTINCT x',
    'SELECT sum(x) OVER (PARTITION BY k)',
    `SELECT size(collect_list(x) ${running})`,
    'SELECT a.x FROM t a JOIN t b ON a.x = b.x',
  ];
  const flat = [
    'SELECT avg(x), collect_set(y), median(y) GROUP BY k',
    'SELECT x ORDER BY x DESC LIMIT 10',
    `SELECT sum(x) ${running}`,
    'SELECT collect_list(x) OVER (PARTITION BY k ROWS 5 PRECEDING)',
  ];
  for (const sql of growing) t.equal(await failureOf(sql), 'MEMORY_LIMIT_EXCEEDED', sql);
  for (const sql of flat) t.equal(await failureOf(sql), undefined, sql);
});
