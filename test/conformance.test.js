// Spark's recorded answers for expressions, by each of the three ways that sqlx can compute one.
import { readdirSync } from 'node:fs';
import t from 'tap';
import { parseSchema } from '../dist/lib/parser/index.js';
import { expressionsOf } from '../dist/lib/tree/plan.js';
import { allNodes } from '../dist/lib/tree/traverse.js';
import { typeName } from '../dist/lib/types/traits.js';
import { allHold, readLines, SEED } from './support/checks.js';
import { execute, resultTypes } from './support/engine.js';
import { loosened, readValues, sameValue, toleranceOf, writeValue } from './support/exact-json.js';

function readCase(line) {
  const { rows = [], ...rest } = JSON.parse(line);
  const exactRows = readValues(line)[0].get('rows');
  return {
    ...rest,
    rows: rows.map(({ error }, index) => ({
      error,
      input: exactRows[index].get('in'),
      out: exactRows[index].get('out'),
    })),
  };
}

function rowFault({ expr, schema, type }, { input, out, error }, { value, code }) {
  const holds = error
    ? code === error
    : !code && sameValue(loosened(out), loosened(value), toleranceOf(type));
  return (
    !holds &&
    `${expr} [${schema}] ${writeValue(input)}: want ${error ?? writeValue(out)}, got ${code ?? writeValue(value)}`
  );
}

async function overColumns(item, tuning) {
  const { expr, schema, type, error, rows } = item;
  const chunks = [rows.map(({ input }) => `${writeValue(input)}\n`).join('')];
  const { outcome, program } = await execute(`SELECT ${expr} AS v`, {
    schema,
    input: 'ndjson',
    chunks,
    tuning,
  });
  const got = outcome.failure?.code ?? resultTypes(program);
  if (got !== (error ?? type)) return `${expr} [${schema}]: want ${error ?? type}, got ${got}`;

  const values = readValues(outcome.output);
  return rows.map((row, index) => {
    const reject = outcome.rejects.find(({ line }) => line === index + 1);
    return rowFault(item, row, reject ?? { value: values.shift()?.get('v') });
  });
}

/** Each row is a query of its own here, so one in this many is tried. Another SEED picks others. */
const FOLDED_PART = 3;

async function fromLiterals(item) {
  const { fields } = parseSchema(item.schema);
  const faults = [];
  for (const row of item.rows.filter((_, index) => (index + SEED) % FOLDED_PART === 1)) {
    const literals = new Map(
      fields.map(({ name, type }) => [name, literalOf(row.input.get(name) ?? null, type)]),
    );
    const sql = queryOver(item.expr, literals);
    const { outcome, program } = await execute(sql, { onError: 'fail' });
    const got = outcome.failure ?? { value: readValues(outcome.output)[0].get('v') };
    // A literal NULL decides a call at once, so its other arguments have no chance to fail.
    const decidedByNull = row.error && got.value === null && row.input.values.includes(null);
    if (!decidedByNull) faults.push(rowFault(item, row, got));
    if (!outcome.failure && !isConstant(program.plan)) faults.push(`${sql} is not folded`);
  }
  return faults;
}

/** Quoted text, or a bare word that is not a field's name. */
const TEXT_OR_NAME = /'(?:[^'\\]|\\.)*'|(?<![\w.])\w+\b(?!:[^:])/g;

function queryOver(expr, literals) {
  const namesFieldsAfterColumns = /\b(struct|arrays_zip)\(/.test(expr);
  if (!namesFieldsAfterColumns)
    return `SELECT ${expr.replace(TEXT_OR_NAME, (word) => literals.get(word) ?? word)} AS v FROM VALUES (0)`;
  return `SELECT ${expr} AS v FROM (SELECT ${[...literals].map(([name, literal]) => `${literal} AS ${name}`)} FROM VALUES (0))`;
}

function literalOf(value, type) {
  return `CAST(${value === null ? 'NULL' : spelling(value, type)} AS ${typeName(type)})`;
}

function spelling(value, type) {
  switch (type.kind) {
    case 'array':
      return `array(${value.map((element) => literalOf(element, type.element))})`;
    case 'map':
      return `map(${value.entries.map(([key, item]) => `${literalOf(key, type.key)}, ${literalOf(item, type.value)}`)})`;
    case 'struct':
      return `struct(${type.fields.map((field) => literalOf(value.get(field.name) ?? null, field.type))})`;
    case 'binary':
      return `X'${Buffer.from(value, 'base64').toString('hex')}'`;
    default:
      return `'${typeof value === 'string' ? value.replace(/['\\]/g, '\\$&') : writeValue(value)}'`;
  }
}

function isConstant(plan) {
  return allNodes(plan)
    .flatMap(expressionsOf)
    .every(({ kind }) => kind === 'literal');
}

for (const file of readdirSync(new URL('conformance/expressions', import.meta.url))) {
  const cases = readLines(`conformance/expressions/${file}`).map(readCase);
  t.test(file, async (t) => {
    await allHold(t, 'generated', cases, (item) => overColumns(item, { backend: 'generated' }));
    await allHold(t, 'as closures', cases, (item) =>
      overColumns(item, { backend: 'closures', scanner: false }),
    );
    await allHold(t, 'folded from literals', cases, fromLiterals);
  });
}
