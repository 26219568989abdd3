import { type Entry, shownOf } from '../analyzer/context.js';
import { analyzeFrom } from '../analyzer/from.js';
import { analyzeQuery, withCommonTables } from '../analyzer/query.js';
import { Scope } from '../analyzer/scope.js';
import { excerpt } from '../errors/display.js';
import type {
  CommonTable,
  From,
  Join,
  Query,
  Select,
  SetOperation,
  TableName,
  Values,
} from '../tree/query.js';
import type { CallSyntax, Syntax } from '../tree/syntax.js';
import { foldName, isUntyped } from '../types/traits.js';
import { INT } from '../types/types.js';
import { operandOf, translate, translateCondition } from './expression.js';
import { differInKind, type Place, type Translation } from './operand.js';
import { cannotExport, noStandardInput } from './refusal.js';
import { translateOrderBy, translateSelect } from './select.js';
import { asType } from './text-rules.js';

/** The view over the input. A query's own name for the input becomes an alias of it. */
export const INPUT_VIEW = 'sqlx_input';

type Body = Query['body'];

export function translateQuery(query: Query, around: Translation, outer: Scope | undefined): Query {
  let translation = around;
  const tables: CommonTable[] = [];
  for (const table of query.with.filter((candidate) => isUsed(candidate, around))) {
    const translated = { ...table, query: translateQuery(table.query, translation, undefined) };
    tables.push(translated);
    translation = {
      ...translation,
      context: withCommonTables({ ...query, with: [translated] }, translation.context),
    };
  }
  const count = (syntax: Syntax): Syntax =>
    asType(operandOf(syntax, placeAmong([], translation, undefined)), INT);
  return {
    ...query,
    ...translateSorted(query, translation, outer),
    with: tables,
    ...(query.limit && { limit: count(query.limit) }),
    ...(query.offset && { offset: count(query.offset) }),
  };
}

/** sqlx never analyzes a common table that is not used, so it may hold anything. */
function isUsed({ query }: CommonTable, { meanings }: Translation): boolean {
  const select = firstSelect(query.body);
  return !select || meanings.selects.has(select);
}

function firstSelect(body: Body): Select | undefined {
  if (body.kind === 'nested') return firstSelect(body.query.body);
  if ('operands' in body) return firstSelect(body.operands[0]);
  return body.kind === 'select' ? body : undefined;
}

function placeAmong(
  entries: readonly Entry[],
  { context, meanings }: Translation,
  outer: Scope | undefined,
): Place {
  return { context, meanings, translateQuery, scope: new Scope(entries, outer) };
}

function columnsOf(body: Body, { context }: Translation, outer: Scope | undefined): Entry[] {
  const { entries } = analyzeQuery({ with: [], body, orderBy: [], span: body.span }, context, outer);
  return shownOf(entries);
}

function translateSorted(
  { body, orderBy }: Pick<Query, 'body' | 'orderBy'>,
  translation: Translation,
  outer: Scope | undefined,
): Pick<Query, 'body' | 'orderBy'> {
  if (body.kind === 'select') {
    const readsSource = translation.meanings.selects.get(body)?.readsSource;
    const from = body.from
      ? translateFrom(body.from, translation, outer)
      : readsSource
        ? inputAs(undefined, body, translation)
        : undefined;
    return translateSelect(body, from, orderBy, translation, outer);
  }
  const translated =
    'operands' in body
      ? translateUnion(body, translation, outer)
      : (translateFrom(body, translation, outer) as Body);
  if (orderBy.length === 0) return { body: translated, orderBy };
  const columns = columnsOf(translated, translation, outer);
  const place = placeAmong(columns, translation, undefined);
  return { body: translated, orderBy: translateOrderBy(orderBy, firstSelect(body), columns, place) };
}

/** sqlx keeps apart the kinds of untyped values, and pairs whole records by name. Spark does neither. */
function translateUnion(
  union: SetOperation,
  translation: Translation,
  outer: Scope | undefined,
): SetOperation {
  const operands = union.operands.map(
    (body) => translateSorted({ body, orderBy: [] }, translation, outer).body,
  );
  const sides = operands.map((body) => columnsOf(body, translation, outer));
  const meant = union.operands.map((body) => {
    const select = firstSelect(body);
    return (select && translation.meanings.selects.get(select)?.outputs) ?? [];
  });
  const spellings = new Set(sides.map((columns) => JSON.stringify(columns.map(({ name }) => name))));
  if (spellings.size > 1 && meant.flat().some(({ open }) => open)) {
    throw cannotExport(
      'A UNION of records with different fields',
      'List the columns of each side.',
      union.span,
    );
  }
  for (const [index, { name }] of sides[0].entries()) {
    const isLoose = meant.some((outputs) => outputs[index] && isUntyped(outputs[index].value.type));
    if (isLoose && differInKind(sides.map((columns) => columns[index].value.type))) {
      throw cannotExport(
        `The mix of types in the column ${excerpt(name)}`,
        'Cast each side to one type.',
        union.span,
      );
    }
  }
  return { ...union, operands };
}

function translateFrom(from: From, translation: Translation, outer: Scope | undefined): From {
  switch (from.kind) {
    case 'table': {
      const { commonTables, catalog } = translation.context;
      const known = [...commonTables.keys(), ...catalog.tables.keys()].map(foldName);
      return known.includes(foldName(from.name))
        ? from
        : inputAs(from.alias ?? { name: from.name, columns: [] }, from, translation);
    }
    case 'nested':
      return { ...from, query: translateQuery(from.query, translation, outer) };
    case 'values':
      return translateValues(from, placeAmong([], translation, outer));
    case 'function':
      return { ...from, call: translate(from.call, placeAmong([], translation, outer)) as CallSyntax };
    case 'join':
      return translateJoin(from, translation, outer);
    case 'pivot':
    case 'watermark':
      throw cannotExport(from.kind.toUpperCase(), undefined, from.span);
  }
}

function inputAs(
  alias: TableName['alias'],
  { span }: Select | TableName,
  { context }: Translation,
): TableName {
  if (!context.catalog.tables.has(INPUT_VIEW)) {
    throw noStandardInput();
  }
  return { kind: 'table', name: INPUT_VIEW, ...(alias && { alias }), span };
}

function translateValues(values: Values, place: Place): Values {
  return { ...values, rows: values.rows.map((row) => row.map((cell) => translate(cell, place))) };
}

function translateJoin(join: Join, translation: Translation, outer: Scope | undefined): Join {
  const [left, right] = [join.left, join.right].map((side) => translateFrom(side, translation, outer));
  const sides = [left, right].map((side) => analyzeFrom(side, translation.context, outer).entries);
  for (const name of join.using ?? []) {
    const types = sides.flatMap((entries) => new Scope(entries).find([name])?.entry.value.type ?? []);
    if (differInKind(types)) {
      throw cannotExport(
        `USING (${excerpt(name)}), whose two columns differ in type,`,
        'Write the condition with ON.',
        join.span,
      );
    }
  }
  const on = join.on && translateCondition(join.on, placeAmong(sides.flat(), translation, outer));
  return { ...join, left, right, ...(on && { on }) };
}
