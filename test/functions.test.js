import { readdirSync } from 'node:fs';
import t from 'tap';
import { BUILT_INS } from '../dist/lib/functions/registry.js';
import { ATOMS, CALLS, COLLECTIONS } from './support/calls.js';
import { allHold, readLines } from './support/checks.js';
import { execute, ONE_RECORD, resultTypes } from './support/engine.js';
import { JsonObject, readValues, sameValue, toleranceOf, writeValue } from './support/exact-json.js';

const DEFINITIONS = [...new Set(BUILT_INS.values())];
/** The first is meant to tell a VARIANT apart, two are reached through macros, and two take only constants. */
const NOT_COMPARED = [
  'typeof',
  'decode bytes',
  'nanvl lazily',
  'schema_of_json',
  'schema_of_csv',
  'grouping',
  'grouping_id',
];

/** A line is an expression or a query, then its type and rows or ERROR and a condition. Some set the time zone. */
function readAnswers(file) {
  let timeZone;
  return readLines(`spark-answers/${file}`).flatMap((line) => {
    const [text, type, answer] = line.split('\t');
    const [, zone] = /^SET TIME ZONE '(.*)'/i.exec(text) ?? [];
    timeZone = zone ?? timeZone;
    const sql = /^(SELECT|WITH|VALUES)\b/i.test(text) ? text : `SELECT ${text} AS v FROM VALUES (0)`;
    return zone ? [] : { sql, timeZone, type, answer };
  });
}

/** As Spark's rows are recorded: a lone column's value, or an object of c0, c1 and so on. */
function positional({ values }) {
  return values.length === 1 ? values[0] : new JsonObject(values.map((value, index) => [`c${index}`, value]));
}

async function answerFault({ sql, timeZone, type, answer }) {
  const { outcome, program } = await execute(sql, { ...ONE_RECORD, timeZone });
  const { failure, output } = outcome;
  const holds =
    type === 'ERROR'
      ? failure?.code === answer.split('.')[0]
      : !failure &&
        resultTypes(program) === type &&
        sameValue(readValues(answer), readValues(output).map(positional), toleranceOf(type));
  return (
    !holds && `${sql}: want ${type} ${answer}, got ${failure?.code ?? `${resultTypes(program)} ${output}`}`
  );
}

t.test("Spark's answers", async (t) => {
  for (const file of readdirSync(new URL('spark-answers', import.meta.url)))
    await allHold(t, file, readAnswers(file), answerFault);
});

t.test('definitions', async (t) => {
  const inScope = readLines('conformance/functions.txt').flatMap((line) =>
    line[0] === '[' ? [] : line.split(' '),
  );
  await allHold(t, 'each function in scope is defined', inScope, (name) => !BUILT_INS.has(name) && name);

  await allHold(t, 'each has an example', DEFINITIONS, ({ name, examples }) => examples.length === 0 && name);

  const examples = DEFINITIONS.flatMap(({ examples }) => examples);
  await allHold(t, 'each example gives its result', examples, async ([sql, result]) => {
    const { failure, output } = (await execute(`SELECT ${sql}`, ONE_RECORD)).outcome;
    const rows = readValues(output).map(({ values }) => values.map(writeValue).join(', '));
    const got = failure?.message ?? rows.join('; ');
    return got !== result && `${sql}: want ${result}, got ${got}`;
  });
});

t.test('untyped arguments', async (t) => {
  const columns = Object.entries({ ...ATOMS, ...COLLECTIONS });
  const ddl = (some) =>
    Object.entries(some)
      .map(([name, [type]]) => `${name} ${type}`)
      .join();
  const cell = (value) => (typeof value === 'string' ? value : JSON.stringify(value));
  const cells = columns.map(([, [, value]]) =>
    value === null ? '' : `"${cell(value).replaceAll('"', '""')}"`,
  );
  const json = JSON.stringify(Object.fromEntries(columns.map(([name, [, value]]) => [name, value])));
  const csv = `${columns.map(([name]) => name)}\n${cells}\n`;
  const typed = { input: 'ndjson', chunks: [json], schema: ddl({ ...ATOMS, ...COLLECTIONS }) };

  const resultOf = async (call, options) => {
    const { failure, output } = (await execute(`SELECT ${call} AS v`, { ...options, onError: 'fail' }))
      .outcome;
    return failure?.code ?? output;
  };
  const agreesWithTyped =
    (untyped, normalized = (text) => text) =>
    async ([name, call]) => {
      const [want, got] = [await resultOf(call, typed), await resultOf(call, untyped)];
      if (!want.startsWith('{') && name !== 'raise_error') return `${call} fails on typed arguments: ${want}`;
      return normalized(want) !== normalized(got) && `${call}: want ${want}, got ${got}`;
    };
  await allHold(
    t,
    'VARIANTs give what typed values give',
    CALLS,
    agreesWithTyped({ input: 'ndjson', chunks: [json] }),
  );
  const overCells = { input: 'csv', chunks: [csv], schema: `${ddl(COLLECTIONS)}, *` };
  // A cell that is only passed on, as by `greatest`, stays text.
  const unquoted = (text) => text.replace(/"(\d+)"/g, '$1');
  await allHold(t, 'cells give what typed values give', CALLS, agreesWithTyped(overCells, unquoted));

  const called = new Set(
    [...CALLS.map(([name]) => name), ...NOT_COMPARED].map((name) => BUILT_INS.get(name)),
  );
  const takesColumns = ({ kind, parameters, volatile }) =>
    ['scalar', 'macro'].includes(kind) && parameters.length > 0 && !volatile;
  await allHold(
    t,
    'no function is left out',
    DEFINITIONS.filter(takesColumns),
    (definition) => !called.has(definition) && definition.name,
  );
});
