import { CommonTables } from '../analyzer/common-tables.js';
import { type Entry, shownOf } from '../analyzer/context.js';
import { analyzeQuery } from '../analyzer/query.js';
import { unionIn } from '../analyzer/recursion.js';
import type { Scope } from '../analyzer/scope.js';
import { excerpt } from '../errors/display.js';
import { queryOf } from '../tree/compose.js';
import type { CommonTable, Query, Select, SetOperation } from '../tree/query.js';
import type { Syntax } from '../tree/syntax.js';
import { isUntyped } from '../types/traits.js';
import { INT } from '../types/types.js';
import { operandOf } from './expression.js';
import { inputAs, placeAmong, translateFrom } from './from.js';
import { differInKind, type Translation } from './operand.js';
import { cannotExport } from './refusal.js';
import { translateOrderBy, translateSelect } from './select.js';
import { asType } from './text-rules.js';

type Body = Query['body'];

export function translateQuery(query: Query, around: Translation, outer: Scope | undefined): Query {
  let translation = around;
  const tables: CommonTable[] = [];
  for (const table of query.with.filter((candidate) => isUsed(candidate, around))) {
    const translated = {
      ...table,
      query: translateQuery(table.query, seeingItself(table, translation, outer), outer),
    };
    tables.push(translated);
    translation = {
      ...translation,
      context: new CommonTables([translated], translation.context, outer).context,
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

/** A recursion's step reads a table that has the types of its first side. */
function seeingItself(
  { alias, query, recursion }: CommonTable,
  translation: Translation,
  outer: Scope | undefined,
): Translation {
  const union = recursion && unionIn(query);
  if (!union) return translation;
  if (!union.all)
    throw cannotExport(
      'UNION without ALL under WITH RECURSIVE',
      'Use UNION ALL, with a condition that ends it.',
      union.span,
    );
  const anchor = translateQuery({ ...queryOf(union.operands[0]), with: query.with }, translation, outer);
  return {
    ...translation,
    context: new CommonTables([{ alias, query: anchor }], translation.context, outer).context,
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
      ? translateSetOperation(body, translation, outer)
      : (translateFrom(body, translation, outer) as Body);
  if (orderBy.length === 0) return { body: translated, orderBy };
  const columns = columnsOf(translated, translation, outer);
  const place = placeAmong(columns, translation, undefined);
  return { body: translated, orderBy: translateOrderBy(orderBy, firstSelect(body), columns, place) };
}

/** sqlx keeps apart the kinds of untyped values, and pairs whole records by name. Spark does neither. */
function translateSetOperation(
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
      `${union.kind === 'union' ? 'A' : 'An'} ${union.kind.toUpperCase()} of records with different fields`,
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
