// UPDATE_GOLDEN=1 rewrites the plans in test/golden/. To add a case, add its "> SELECT …" line there first.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { Builder } from '../dist/lib/analyzer/builder.js';
import { analyze } from '../dist/lib/analyzer/index.js';
import { prepare } from '../dist/lib/api/prepare.js';
import { MAX_QUERY_DEPTH } from '../dist/lib/errors/limits.js';
import { compile } from '../dist/lib/index.js';
import { optimize } from '../dist/lib/optimizer/index.js';
import { parseSchema } from '../dist/lib/parser/index.js';
import { expressionsOf } from '../dist/lib/tree/plan.js';
import { PlanPrinter } from '../dist/lib/tree/print-plan.js';
import { allNodes } from '../dist/lib/tree/traverse.js';
import { allHold } from './support/checks.js';
import { node } from './support/command.js';
import { execute, linesOf, ONE_RECORD } from './support/engine.js';

const GOLDEN = new URL('golden/', import.meta.url);
const OPTIONS = {
  schema: 'i INT, s STRING, b BOOLEAN, xs ARRAY<INT>, *',
  tables: { colors: [{ name: 'red', hex: 'f00' }] },
  functions: { lookup: { parameters: ['INT'], returns: 'INT', async: true, call: async (key) => key } },
};

const AS_PARQUET = {
  fields: parseSchema('r STRUCT<a: INT, b: STRUCT<c: INT>, xs: ARRAY<STRUCT<d: INT>>>').fields.map(
    (field) => ({ ...field, trusted: true }),
  ),
  open: false,
};

const slug = (name) => name.toLowerCase().replaceAll(' ', '-');

/** Two plans as one, with the lines between their common top and bottom marked - and +. */
function difference(...plans) {
  const [before, after] = plans.map(linesOf);
  const [top, bottom] = [[], []];
  const bothHave = (index) => before.length > 0 && before.at(index) === after.at(index);
  while (bothHave(0)) top.push(before.shift() && after.shift());
  while (bothHave(-1)) bottom.unshift(before.pop() && after.pop());
  const marked = (mark, lines) => lines.map((line) => `${mark} ${line}\n`).join('');
  return marked(' ', top) + marked('-', before) + marked('+', after) + marked(' ', bottom);
}

/** What one rule does to a query's plan, each time that it changes it. */
function rewritesBy(ruleName, sql) {
  const statement = prepare(sql, OPTIONS, { now: Date.UTC(2026, 0, 1) });
  const { catalog, settings } = statement.programFor(
    ruleName === 'read-struct-fields' ? AS_PARQUET : undefined,
  );
  const builder = new Builder(settings);
  const printer = new PlanPrinter(settings);
  let { plan: before } = analyze(statement.parts.query, sql, catalog, builder);
  const rewrites = [];
  const trace = (rule, after) => {
    if (slug(rule.name) === ruleName) rewrites.push(difference(printer.plan(before), printer.plan(after)));
    before = after;
  };
  optimize(before, builder, catalog, trace);
  return rewrites;
}

async function allRules() {
  const files = readdirSync(new URL('../lib/optimizer', import.meta.url), { recursive: true });
  const sources = files.filter((file) => file.endsWith('.ts'));
  const modules = await Promise.all(
    sources.map((file) => import(`../dist/lib/optimizer/${file.replace(/ts$/, 'js')}`)),
  );
  return modules
    .flatMap(Object.values)
    .filter((exported) => typeof exported === 'object' && 'apply' in exported);
}

t.test('golden plans', async (t) => {
  const rules = await allRules();
  for (const name of rules.map((rule) => slug(rule.name))) {
    const file = new URL(`${name}.txt`, GOLDEN);
    const golden = readFileSync(file, 'utf8');
    const cases = [...golden.matchAll(/^> (.*)$/gm)].map(
      ([line, sql]) => `${line}\n${rewritesBy(name, sql).join('  then:\n') || 'unchanged\n'}`,
    );
    const plans = cases.join('\n');
    if (process.env.UPDATE_GOLDEN) writeFileSync(file, plans);
    else t.equal(/^[-+]/m.test(plans) ? plans : 'no case shows the rule', golden, name);
  }
});

async function rowsOf(sql, records) {
  const chunks = [records.map((record) => `${JSON.stringify(record)}\n`).join('')];
  const { outcome } = await execute(sql, { ...OPTIONS, input: 'ndjson', chunks, onError: 'fail' });
  return outcome.failure?.code ?? linesOf(outcome.output).map((line) => JSON.parse(line));
}

function callsIn(sql, name) {
  const { plan } = prepare(sql, OPTIONS).programFor();
  return allNodes(plan)
    .flatMap(expressionsOf)
    .flatMap((expr) => allNodes(expr))
    .filter((node) => node.kind === 'call' && node.name === name);
}

t.test('volatile calls are neither folded, shared nor duplicated', async (t) => {
  const records = Array.from({ length: 50 }, (_, i) => ({ i }));
  const twoCalls = await rowsOf('SELECT rand() AS a, rand() AS b, uuid() AS c, uuid() AS d', records);
  t.equal(new Set(twoCalls.flatMap(Object.values)).size, 200, 'each call of each row has its own value');

  const usedTwice = [
    'SELECT r = r AS same FROM (SELECT rand() AS r FROM t)',
    'SELECT r = r AS same FROM (SELECT rand() AS r FROM t) WHERE r < 2',
    'SELECT r = r AS same FROM (SELECT rand() AS r FROM t LIMIT 50) ORDER BY r',
    'SELECT rand() BETWEEN 0 AND 1 AS same',
    'SELECT nullif(rand(), 2) < 1 AS same',
    'SELECT CASE rand() WHEN 2 THEN false WHEN 3 THEN false ELSE true END AS same',
    'SELECT rand() NOT IN (i + 2, i + 3) AS same',
  ];
  await allHold(t, 'one call stays one', usedTwice, async (sql) => {
    const rows = await rowsOf(sql, records);
    return (callsIn(sql, 'rand').length !== 1 || rows.filter(({ same }) => same).length !== 50) && sql;
  });
  t.equal((await rowsOf('SELECT DISTINCT now()', records)).length, 1, 'now() is fixed');
});

t.test('a branch fails only if a row takes it', async (t) => {
  const guarded = [
    'if(b, 1 div 0, 1)',
    'CASE WHEN b THEN int("x") ELSE 1 END',
    'coalesce(if(b, NULL, 1), 2147483647 + 1)',
    'b AND 1 / 0 > 1',
    'NOT b OR element_at(array(1), 2) = 1',
    'if(b, raise_error("no"), 1)',
    'if(b, 1 div i, 0) + if(b, 1 div i, 0)',
  ];
  await allHold(t, 'guards', guarded, async (expr) => {
    const [untaken, taken] = await Promise.all(
      [false, true].map((b) => rowsOf(`SELECT ${expr} AS v`, [{ b, i: 0 }])),
    );
    return (
      (!Array.isArray(untaken) || Array.isArray(taken)) && `${expr}: ${JSON.stringify([untaken, taken])}`
    );
  });
  const pushed = 'SELECT i FROM (SELECT i FROM t WHERE i <> 0) WHERE 10 div i > 2';
  t.same(await rowsOf(pushed, [{ i: 0 }, { i: 1 }]), [{ i: 1 }], 'a filter stays behind its guard');
});

t.test('constant arguments are prepared once', async (t) => {
  const calls = {
    array_insert: ['array_insert(xs, 2 + 3, i)', 5],
    rlike: ["s RLIKE 'a' || '+'", 'a+'],
    date_format: ["date_format(s, repeat('y', 4))", 'yyyy'],
    get_json_object: ["get_json_object(s, concat('$.', 'a'))", '$.a'],
    from_utc_timestamp: ["from_utc_timestamp(s, upper('utc'))", 'UTC'],
    'like any': ["s LIKE ANY ('%a%', '%b' || '%')", '%b%'],
  };
  await allHold(t, 'no row computes them', Object.entries(calls), ([name, [expr, value]]) => {
    const [{ children, prepared }] = callsIn(`SELECT ${expr} AS v`, name);
    return ![...children, ...prepared].some((arg) => arg.kind === 'literal' && arg.value === value) && expr;
  });
});

t.test('huge predicates', async (t) => {
  const terms = (count, term) => Array.from({ length: count }, (_, n) => term(n));
  const kinds = [
    (n) => `i <> ${n}`,
    (n) => `s NOT LIKE '%w${n}w%'`,
    (n) => `i < ${1e6 + n}`,
    (n) => `length(s) + ${n} > 0`,
    () => 'b',
  ];
  const mixed = `SELECT i WHERE ${terms(100_000, (n) => kinds[n % kinds.length](n)).join(' AND ')}`;
  const records = [
    { i: -1, s: 'a', b: true },
    { i: 99_995, s: 'a', b: true },
    { i: -2, s: 'a w99996w', b: true },
  ];
  t.same(await rowsOf(mixed, records), [{ i: -1 }], '100,000 ANDed terms of mixed kinds');

  const equalities = `SELECT i WHERE ${terms(10_000, (n) => `i = ${n}`).join(' OR ')}`;
  t.equal(callsIn(equalities, 'in')[0].prepared.length, 10_000, 'ORed equalities become one set');
});

t.test('deep queries', async (t) => {
  const nestings = {
    parentheses: (depth) => `SELECT ${'('.repeat(depth)}1${')'.repeat(depth)} AS v`,
    calls: (depth) => `SELECT ${'abs('.repeat(depth)}coalesce(x, 1)${')'.repeat(depth)} AS v`,
    sums: (depth) => `SELECT coalesce(x, 1)${' + 0'.repeat(depth)} AS v`,
    negations: (depth) => `SELECT 1 AS v WHERE ${'NOT NOT '.repeat(depth / 2)}x IS NULL`,
    cases: (depth) => `SELECT ${'CASE WHEN x IS NULL THEN '.repeat(depth)}1${' END'.repeat(depth)} AS v`,
    subqueries: (depth) => `${'SELECT v FROM ('.repeat(depth)}SELECT 1 AS v${')'.repeat(depth)}`,
  };
  await allHold(
    t,
    'run within the limit, and are refused past it',
    Object.entries(nestings),
    async ([name, nest]) => {
      const outcomes = [];
      for (const depth of [MAX_QUERY_DEPTH / 4, MAX_QUERY_DEPTH - 10, MAX_QUERY_DEPTH + 2, 50_000]) {
        const { failure, output } = (await execute(nest(depth), ONE_RECORD)).outcome;
        outcomes.push(failure?.code ?? output.trim());
      }
      const expected = /^{"v":1} ({"v":1}|QUERY_TOO_DEEP) QUERY_TOO_DEEP QUERY_TOO_DEEP$/;
      return !expected.test(outcomes.join(' ')) && `${name}: ${outcomes}`;
    },
  );
});

t.test('closures take over where code generation is forbidden', async (t) => {
  const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
  const printedBy = async (...args) => {
    const { stdout, stderr, status } = await node('--disallow-code-generation-from-strings', ...args);
    if (status !== 0) throw new Error(stderr);
    return stdout;
  };
  const queries = [
    ["SELECT upper(name) AS n, price * 2 AS p WHERE price > 2 AND name RLIKE 'a+'", 'fruit.ndjson'],
    ['SELECT origin, sum(price) AS total GROUP BY 1 ORDER BY 2', 'fruit.ndjson'],
    ["SELECT lower(Email) AS e WHERE Email LIKE '%3@%'", 'customers.csv'],
  ];
  await allHold(t, 'the command', queries, async ([sql, name]) => {
    const file = path(`conformance/data/${name}`);
    const { output } = (await execute(sql, { files: [file] })).outcome;
    const printed = await printedBy(path('../bin/sqlx.js'), sql, file, '-o', 'ndjson');
    return (output === '' || printed !== output) && sql;
  });

  const sql = 'SELECT a.b + 1 AS c WHERE a.b > 1';
  const script = `import { compile } from '${new URL('../dist/lib/index.js', import.meta.url)}';
    console.log(JSON.stringify(compile('${sql}').apply({ a: { b: 2 } })));`;
  t.same(
    JSON.parse(await printedBy('--input-type=module', '-e', script)),
    compile(sql).apply({ a: { b: 2 } }),
    'objects',
  );
});
