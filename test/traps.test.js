import t from 'tap';
import {
  collectingWarnings,
  confirmSuspicions,
  mergeSuspicions,
  suspicionsIn,
} from '../dist/lib/errors/warnings.js';
import { FieldWatch } from '../dist/lib/values/traps/missing-field.js';
import { allHold } from './support/checks.js';
import { execute } from './support/engine.js';

const RECORDS = [
  {
    ts: '2024-05-01T09:00:00Z',
    local: '2024-05-01T11:00:00+02:00',
    ms: 1741944000000,
    seconds: 1741944000,
    price: '$9',
    day: '31/01/2024',
    version: '1.2.10',
    text: 'a 12',
    json: '{"name":"x"}',
    tags: ['a'],
    items: [{ sku: 'A' }, { sku: 'B', discount: 5 }],
  },
];

async function run(sql, records = [...RECORDS, ...RECORDS]) {
  const chunks = records.map((record) => `${JSON.stringify(record)}\n`);
  return (await execute(sql, { input: 'ndjson', chunks, onError: 'fail' })).outcome;
}

const TRAPS = [
  ["WHERE ts < '2024-05-01 10:00:00'", 'TIMES_COMPARED_AS_TEXT', "TIMESTAMP '"],
  ["WHERE ts = '2024-05-01'", 'TIMES_COMPARED_AS_TEXT', 'date(x)'],
  ['WHERE ts = local', 'TIMES_COMPARED_AS_TEXT', 'timestamp(x)'],
  ["WHERE ts IN ('2024-05-01 09:00:00', 'x')", 'TIMES_COMPARED_AS_TEXT', "TIMESTAMP '"],
  ["WHERE ts BETWEEN '2024-04-01' AND '2024-05-01'", 'TIMES_COMPARED_AS_TEXT', 'date(x)'],
  ['SELECT greatest(ts, local)', 'TIMES_COMPARED_AS_TEXT', 'timestamp(x)'],
  ['SELECT max(x) FROM (SELECT explode(array(ts, local)) x)', 'TIMES_COMPARED_AS_TEXT', 'timestamp(x)'],
  ['SELECT explode(array(ts, local)) x ORDER BY x', 'TIMES_COMPARED_AS_TEXT', 'timestamp(x)'],
  ['SELECT date_from_unix_date(seconds)', 'YEAR_PAST_9999', 'timestamp_seconds'],
  ['SELECT max(price)', 'MONEY_ORDERED_AS_TEXT', 'to_number'],
  ["WHERE price > '$10'", 'MONEY_ORDERED_AS_TEXT', 'to_number'],
  ['SELECT day ORDER BY day', 'DATE_ORDERED_AS_TEXT', 'to_date'],
  ['SELECT max_by(text, day)', 'DATE_ORDERED_AS_TEXT', 'to_date'],
  ['SELECT timestamp(ms)', 'YEAR_PAST_9999', 'timestamp_millis'],
  ['SELECT from_unixtime(ms)', 'YEAR_PAST_9999', 'timestamp_millis'],
  [String.raw`WHERE text RLIKE '\d+'`, 'BACKSLASH_LOST', String.raw`r'\d+'`],
  [String.raw`SELECT split(version, '\.')`, 'BACKSLASH_LOST', String.raw`r'\.'`],
  ["SELECT date_trunc('minutes', ts)", 'UNKNOWN_UNIT', "'minute'"],
  ["SELECT trunc(ts, 'day')", 'UNKNOWN_UNIT', 'date_trunc'],
  ["SELECT date_format(ts, '%H:%M')", 'SUSPECT_DATETIME_PATTERN', "'HH:mm'"],
  ["SELECT date_format(ts, 'yyyy-mm-dd HH:MM')", 'SUSPECT_DATETIME_PATTERN', "'yyyy-MM-dd HH:mm'"],
  ["WHERE tags = 'a'", 'NESTED_COMPARED_WITH_SCALAR', 'array_contains'],
  ["WHERE tags IN ('a', 'b')", 'NESTED_COMPARED_WITH_SCALAR', 'array_contains'],
  ['SELECT i.skuu FROM t LATERAL VIEW explode(items) AS i', 'FIELD_NEVER_SEEN', 'mean sku?'],
  ['SELECT transform(items, i -> i.skuu)', 'FIELD_NEVER_SEEN', 'mean sku?'],
  ['SELECT parse_json(json).nam', 'FIELD_NEVER_SEEN', 'mean name?'],
  ['SELECT parse_json(json):nam', 'FIELD_NEVER_SEEN', 'mean name?'],
  ['SELECT inline(items) AS (skuu)', 'FIELD_NEVER_SEEN', 'mean sku?'],
];

const SOUND = [
  "WHERE ts < '2024-05-01T10:00:00Z' AND ts >= '2024-05-01' AND ts < '2024-06-01'",
  "WHERE ts > TIMESTAMP '2024-05-01 10:00:00'",
  'SELECT max(version), min(ts), max(string(price))',
  'SELECT timestamp(seconds), timestamp_millis(ms)',
  String.raw`WHERE text RLIKE r'\d+' AND text RLIKE '\\d' AND text NOT RLIKE '\t'`,
  "SELECT date_trunc('MINUTE', ts), date_format(ts, 'yyyy-MM-dd HH:mm:ss'), date_format(ts, 'yyyyMMddHHmm')",
  `SELECT date_format(ts, "HH'h'mm dd") ORDER BY ts, local`,
  "WHERE tags = array('a') AND text <> 'a'",
  "SELECT i.discount FROM t LATERAL VIEW explode(items) AS i WHERE i.sku = 'A'",
];

t.test('traps', async (t) => {
  await allHold(t, 'each is told once, with the way out', TRAPS, async ([sql, code, wayOut]) => {
    const { warnings, failure } = await run(sql);
    const holds = warnings.length === 1 && warnings[0].code === code && warnings[0].message.includes(wayOut);
    return !holds && `${sql}: ${JSON.stringify(failure ?? warnings)}`;
  });
  await allHold(t, 'a sound query gets no warning', SOUND, async (sql) => {
    const { warnings, failure } = await run(sql);
    return (failure || warnings.length > 0) && `${sql}: ${JSON.stringify(failure ?? warnings)}`;
  });
});

t.test('a field that one thread saw is not missing', async (t) => {
  const warningsOver = (...keys) => {
    const read = new FieldWatch().reader('sku', 'sku');
    const all = new Map();
    for (const key of keys) {
      const own = new Map();
      collectingWarnings(own, () => read(new Map([[key, 1]])));
      mergeSuspicions(all, structuredClone(suspicionsIn(own)));
    }
    confirmSuspicions(all);
    return [...all.values()].map(({ message }) => message);
  };
  t.same(warningsOver('id', 'sku', 'id'), []);
  t.same(warningsOver('id', 'skus'), ['The field sku is in no record. Did you mean skus?']);
});

t.test('a cast that fails on a word for no value names the option', async (t) => {
  const queries = ['SELECT sum(x)', 'SELECT int(x)', 'SELECT date(x)', 'SELECT boolean(x)', 'WHERE x > 1'];
  await allHold(t, 'nullText', queries, async (sql) => {
    const { failure } = (await execute(sql, { input: 'csv', chunks: ['x\nN/A\n'], onError: 'fail' })).outcome;
    return !failure.message.includes("{ nullText: 'N/A' }") && `${sql}: ${failure.message}`;
  });
});

t.test('inline on untyped JSON', async (t) => {
  const orders = [
    { id: 1, items: [{ sku: 'A', qty: 2 }, { sku: 'B' }] },
    { id: 2, items: [] },
  ];
  const outputOf = async (sql) => (await run(sql, orders)).output;
  t.equal(await outputOf('SELECT id, inline(items)'), '{"id":1,"sku":"A","qty":2}\n{"id":1,"sku":"B"}\n');
  t.equal(await outputOf('SELECT inline_outer(items) AS (qty)'), '{"qty":2}\n{"qty":null}\n{"qty":null}\n');
  t.equal(
    await outputOf('SELECT id, sku, i.qty FROM t LATERAL VIEW inline(items) i WHERE qty > 1'),
    '{"id":1,"sku":"A","qty":2}\n',
  );
  t.equal(await outputOf('SELECT sum(qty) AS n FROM (SELECT inline(items))'), '{"n":2}\n');
  t.equal((await run('SELECT inline(tags)')).failure.code, 'DATATYPE_MISMATCH');
});
