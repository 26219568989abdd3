import { deepStrictEqual, ok } from 'node:assert';
import fc from 'fast-check';
import t from 'tap';
import { aggregateFunctions } from '../dist/lib/functions/aggregate/index.js';
import { windowFunctions } from '../dist/lib/functions/window/index.js';
import { aggregateOperator } from '../dist/lib/operators/aggregate/index.js';
import { distinctOperator } from '../dist/lib/operators/distinct.js';
import { MemoryBudget } from '../dist/lib/operators/memory.js';
import { sortOperator } from '../dist/lib/operators/sort.js';
import { windowIsLive, windowOperator } from '../dist/lib/operators/window/index.js';
import { BOOLEAN, CELL, DOUBLE, INT, NUMBER, structType, TIMESTAMP } from '../dist/lib/types/types.js';
import { holds } from './support/checks.js';

const settings = { timeZone: 'UTC', now: 0, decimalComma: false };
const context = (limit = Infinity) => ({ settings, memory: new MemoryBudget(limit) });
const range = (length, make) => Array.from({ length }, (_, index) => make(index));

// Every generated row holds a key, two numbers, a flag, and the constants 0.5 and 2.
const [KEY, X, Y, FLAG, HALF, TWO] = [INT, INT, INT, BOOLEAN, DOUBLE, INT].map((type, index) => ({
  index,
  type,
}));
const ACCURACY = { index: 6, type: INT };
const CONSTANTS = new Map([
  [ACCURACY, 1000],
  [HALF, 0.5],
  [TWO, 2],
]);
const upTo = (max) => fc.option(fc.integer({ min: 0, max }), { freq: 4 });
const rowsOf = (maxLength) =>
  fc.array(fc.tuple(upTo(1), upTo(20), upTo(20), upTo(1).map(Boolean), fc.constant(0.5), fc.constant(2)), {
    maxLength,
    size: 'max',
  });

function bind(name, args, { signature = 0, ignoreNulls = false, withinGroup = [] } = {}) {
  const definition = [...aggregateFunctions, ...windowFunctions].find((each) => each.name === name);
  const types = args.map(({ type }) => type);
  const constant = (index) => CONSTANTS.get(args[index]);
  return definition.signatures[signature].bind({ name, types, settings, constant, ignoreNulls, withinGroup });
}

function aggregateCall(name, args, { distinct = false, filter, ...options } = {}) {
  const takesNull = /^(first|last|m.._by)$/.test(name);
  const skipsNull = args.map((_, index) => index > 0 || !takesNull);
  return { aggregator: bind(name, args, options).aggregator, args, skipsNull, distinct, filter };
}

/** Lends each row in one array, as the pipeline does. */
function pushAll(operator, rows) {
  const lent = [];
  for (const row of rows) operator.push(Object.assign(lent, row));
}

function run(start, rows) {
  const output = [];
  const operator = start((row) => output.push([...row]));
  pushAll(operator, rows);
  for (const row of operator.flush?.() ?? []) output.push(row instanceof Error ? row.code : [...row]);
  return output;
}

function assertClose(actual, expected) {
  if (Array.isArray(actual) && actual.length === expected?.length) {
    for (const [index, item] of actual.entries()) assertClose(item, expected[index]);
  } else if (typeof actual !== 'number' || expected === null || !(Math.abs(actual - expected) < 1e-9)) {
    deepStrictEqual(actual, expected);
  }
}

const DESCENDING = { withinGroup: [{ descending: true, nullsFirst: false }] };
const UNUSUAL_CALLS = {
  count_if: [[FLAG]],
  bool_and: [[FLAG]],
  bool_or: [[FLAG]],
  try_sum: [[{ ...X, type: NUMBER }], { signature: 1 }],
  min_by: [[X, Y]],
  max_by: [[X, Y]],
  corr: [[X, Y]],
  covar_pop: [[X, Y]],
  covar_samp: [[X, Y]],
  listagg: [[X, Y], DESCENDING],
  percentile: [[X, HALF, Y]],
  approx_percentile: [[X, HALF]],
  percentile_cont: [[HALF, X], DESCENDING],
  percentile_disc: [[HALF, X], DESCENDING],
};

function usualCall(name, more) {
  const [args, options] = UNUSUAL_CALLS[name] ?? [[X]];
  return aggregateCall(name, args, { ...options, ...more });
}

function merged(spec, stretches, shared = context()) {
  const [total, worker] = [aggregateOperator(spec, shared), aggregateOperator(spec, shared)];
  for (const rows of stretches) {
    pushAll(worker, rows);
    total.mergePartial(structuredClone(worker.takePartial()));
  }
  return run(() => total, []);
}

t.test('merging any split of the input agrees with one pass', async (t) => {
  for (const { name } of aggregateFunctions) {
    const stretches = fc.array(rowsOf(8), { maxLength: 4 });
    holds(
      t,
      name,
      40,
      stretches,
      fc.boolean(),
      fc.boolean(),
      fc.boolean(),
      (parts, keyed, distinct, filtered) => {
        const call = usualCall(name, { distinct, filter: filtered ? FLAG.index : undefined });
        const spec = { keys: keyed ? [KEY] : [], aggregates: [call] };
        const shared = context();
        const onePass = run(() => aggregateOperator(spec, context()), parts.flat());
        assertClose(merged(spec, parts, shared), onePass);
        deepStrictEqual(shared.memory.held, 0);
      },
    );
  }
});

t.test('the approximate aggregates stay close, in bounded memory', async (t) => {
  const size = 300_000;
  const rows = range(size, (index) => [0, (index * 7919) % size, 0, true, 0.5]);
  const spec = {
    keys: [],
    aggregates: [aggregateCall('approx_percentile', [X, HALF, ACCURACY]), usualCall('approx_count_distinct')],
  };
  const stretches = range(5, (index) => rows.slice(index * 60_000, (index + 1) * 60_000));
  const [[median, distinct]] = merged(spec, stretches, context(3 * 2 ** 20));
  t.ok(Math.abs(median - size / 2) <= size / 1000, `the median is ${median}`);
  t.ok(Math.abs(distinct / size - 1) < 0.15, `${distinct} values are distinct`);
});

t.test('a sum of untyped numbers is exact until one is a DOUBLE', async (t) => {
  const spec = {
    keys: [],
    aggregates: [aggregateCall('sum', [{ index: 0, type: NUMBER }], { signature: 1 })],
  };
  const sum = (...values) => merged(spec, [values.map((value) => [value])])[0];
  t.strictSame(sum(2 ** 53 - 1, 2), [2n ** 53n + 1n]);
  t.strictSame(sum(1, 0.5, 0.5), [{ type: DOUBLE, value: 2 }]);
  t.equal(sum(1, { type: { kind: 'decimal', precision: 3, scale: 2 }, value: 150n }, 2)[0].value, 450n);
  t.equal(sum(2n ** 63n - 1n, 1), 'ARITHMETIC_OVERFLOW');
});

const directions = fc.record({ descending: fc.boolean(), nullsFirst: fc.boolean() });

/** A number that ascends as a key does in `direction`. */
function placeOf(key, { descending, nullsFirst }) {
  if (key === null) return nullsFirst ? -1e9 : 1e9;
  return descending ? -key : key;
}

t.test('a sort with a limit equals a stable sort, then a slice', async (t) => {
  holds(
    t,
    'in any direction',
    300,
    rowsOf(40),
    directions,
    fc.option(fc.nat(12), { nil: undefined }),
    (rows, direction, limit) => {
      const sorted = rows.toSorted((a, b) => placeOf(a[1], direction) - placeOf(b[1], direction));
      const spec = { keys: [{ ...X, ...direction }], limit };
      deepStrictEqual(
        run(() => sortOperator(spec, context()), rows),
        sorted.slice(0, limit),
      );
    },
  );
  const keys = [{ index: 0, type: CELL, descending: false, nullsFirst: true }];
  const cells = run(() => sortOperator({ keys }, context()), [['b'], ['10'], ['9.50'], [null]]);
  t.strictSame(cells.flat(), [null, '9.50', '10', 'b'], 'cells sort as numbers, and keep their spelling');
});

t.test('DISTINCT passes on the first of equal rows', async (t) => {
  const rows = [
    [1, 2, 'a'],
    [1, null, 'b'],
    [1, 2, 'c'],
    [1, null, 'd'],
  ];
  t.strictSame(
    run((emit) => distinctOperator([KEY, X], context(), emit), rows),
    rows.slice(0, 2),
  );
});

t.test('with a watermark, windows close in order and refuse late rows', async (t) => {
  const spec = {
    keys: [{ index: 0, type: structType(['start', 'end'].map((name) => ({ name, type: TIMESTAMP }))) }],
    aggregates: [aggregateCall('count', [])],
    watermark: { windowKey: 0, time: 1, delay: 15 },
  };
  const at = (time) => [[time - (time % 10), time - (time % 10) + 10], time];
  const closed = [];
  const operator = aggregateOperator(spec, context(2000), ([[, end], count]) => closed.push([end, count]));
  pushAll(operator, [12, 3, 24, 5].map(at));
  t.strictSame(closed, []);
  operator.push(at(35));
  t.strictSame(closed, [
    [10, 2],
    [20, 1],
  ]);
  t.throws(() => operator.push(at(19)), { code: 'LATE_ROW' });
  t.doesNotThrow(
    () =>
      pushAll(
        operator,
        range(1000, (index) => at(40 + 10 * index)),
      ),
    'closed windows are freed',
  );
  t.equal(closed.length + [...operator.flush()].length, 1004);
});

const UNBOUNDED = { kind: 'unbounded' };
const WHOLE = { unit: 'rows', start: UNBOUNDED, end: UNBOUNDED };

/** `ahead` is a distance from the current row, or null for no bound. */
function boundOf(ahead, unit, { descending }) {
  if (ahead === null) return UNBOUNDED;
  if (ahead === 0) return { kind: 'current' };
  const offset = unit === 'rows' ? Math.abs(ahead) : (key) => key + (descending ? -ahead : ahead);
  return { kind: ahead < 0 ? 'preceding' : 'following', offset };
}

/** Each function that is no aggregate, over the frame's values and those before and after the row. */
const PLAIN_KERNELS = {
  nth_value: ({ framed }) => framed[1],
  lag: ({ before }) => before.at(-2),
  lead: ({ after }) => after[1],
};

function plainWindow(rows, { name, ignoreNulls, unit, edges: [start, end], direction, ordered }) {
  const sortKey = (row) => (ordered ? placeOf(row[Y.index], direction) : 0);
  const keys = [...new Set(rows.map(([key]) => key))];
  const output = rows.toSorted((a, b) =>
    ordered ? keys.indexOf(a[0]) - keys.indexOf(b[0]) || sortKey(a) - sortKey(b) : 0,
  );
  const values = (some) => some.map((row) => row[X.index]).filter((value) => !ignoreNulls || value !== null);
  const whole = PLAIN_KERNELS[name]
    ? undefined
    : { keys: [], aggregates: [usualCall(name, { ignoreNulls })] };

  return output.map((row) => {
    const partition = output.filter(([key]) => key === row[0]);
    const position = partition.indexOf(row);
    const inFrame = (other, index) => {
      const distance = unit === 'rows' ? index - position : sortKey(other) - sortKey(row);
      const reach = (ahead) => (unit === 'range' && row[Y.index] === null ? 0 : ahead);
      return (start === null || distance >= reach(start)) && (end === null || distance <= reach(end));
    };
    const frame = partition.filter(inFrame);
    if (whole) return [...row, ...merged(whole, [frame])[0]];
    const [framed, before, after] = [frame, partition.slice(0, position), partition.slice(position + 1)].map(
      values,
    );
    return [...row, PLAIN_KERNELS[name]({ framed, before, after }) ?? null];
  });
}

function windowSpec({ name, ignoreNulls, unit, edges, direction, ordered }) {
  const [start, end] = edges.map((ahead) => boundOf(ahead, unit, direction));
  const call = PLAIN_KERNELS[name]
    ? { kind: 'window', kernel: bind(name, [X, TWO], { ignoreNulls }).kernel, args: [X, TWO] }
    : { kind: 'aggregate', call: usualCall(name, { ignoreNulls }) };
  const orderBy = ordered ? [{ ...Y, ...direction }] : [];
  return { partitionBy: [KEY], orderBy, calls: [{ ...call, frame: { unit, start, end } }] };
}

t.test('window frames, live or not, equal a plain evaluation of each row', async (t) => {
  const names = [
    'sum',
    'min',
    'var_pop',
    'first',
    'last',
    'max_by',
    'collect_list',
    ...Object.keys(PLAIN_KERNELS),
  ];
  const windows = (edges) =>
    fc
      .record({
        name: fc.constantFrom(...names),
        ignoreNulls: fc.boolean(),
        unit: fc.constantFrom('rows', 'range'),
        edges,
        direction: directions,
        ordered: fc.boolean(),
      })
      .filter(({ unit, ordered }) => ordered || unit === 'rows');
  let live = 0;
  function agrees(rows, window) {
    const spec = windowSpec(window);
    const shared = context();
    assertClose(
      run((emit) => windowOperator(spec, shared, emit), rows),
      plainWindow(rows, window),
    );
    if (windowIsLive(spec)) live++;
    else ok(shared.memory.held === 0);
  }
  const near = fc.option(fc.integer({ min: -4, max: 4 }));
  holds(t, 'narrow frames', 1500, rowsOf(16), windows(fc.tuple(near, near)), agrees);

  const long = rowsOf(200).map((rows) => rows.map((row) => row.with(KEY.index, 0)));
  holds(
    t,
    'wide frames',
    60,
    long,
    windows(fc.constantFrom([-70, 0], [-66, -1], [-9, 70], [0, null])),
    agrees,
  );
  t.ok(live > 100, `${live} of them ran live`);
});

t.test('state counts against the memory limit, and repeated values do not', async (t) => {
  const rows = range(5000, (index) => [index % 3, index, index % 5, true, 0.5, 2]);
  const grouped =
    (keys, ...aggregates) =>
    (limited) =>
      aggregateOperator({ keys, aggregates }, limited);
  const sorted = (limit) => (limited) => sortOperator({ keys: [{ ...X, descending: true }], limit }, limited);
  const windowed = (name, frame) => (limited, emit) => {
    const calls = [{ kind: 'aggregate', call: usualCall(name), frame }];
    return windowOperator({ partitionBy: [KEY], orderBy: [], calls }, limited, emit);
  };
  const running = { ...WHOLE, end: { kind: 'current' } };
  const attempt = (start) => () =>
    pushAll(
      start(context(50_000), () => {}),
      rows,
    );

  const growing = {
    groups: grouped([X]),
    collect_list: grouped([], aggregateCall('collect_list', [Y])),
    'count(DISTINCT)': grouped([], usualCall('count', { distinct: true })),
    'ORDER BY': sorted(undefined),
    DISTINCT: (limited, emit) => distinctOperator([X], limited, emit),
    'a waiting window': windowed('sum', WHOLE),
    'a running collect_list': windowed('collect_list', running),
  };
  const flat = {
    'few groups': grouped(
      [KEY],
      usualCall('avg'),
      aggregateCall('collect_set', [Y]),
      aggregateCall('median', [Y]),
    ),
    'top rows': sorted(10),
    'a running sum': windowed('sum', running),
    'a sliding collect_list': windowed('collect_list', {
      ...running,
      start: { kind: 'preceding', offset: 5 },
    }),
  };
  for (const [what, start] of Object.entries(growing))
    t.throws(attempt(start), { code: 'MEMORY_LIMIT_EXCEEDED' }, what);
  for (const [what, start] of Object.entries(flat)) t.doesNotThrow(attempt(start), what);
});
