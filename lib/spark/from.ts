import type { Entry } from '../analyzer/context.js';
import { analyzeFrom } from '../analyzer/from.js';
import { surroundingsOfRight } from '../analyzer/join.js';
import { sharedNames } from '../analyzer/natural.js';
import { Scope } from '../analyzer/scope.js';
import { excerpt } from '../errors/display.js';
import { option } from '../errors/option-names.js';
import { BUILT_INS } from '../functions/registry.js';
import { tableOf } from '../tree/compose.js';
import type { From, Join, Select, TableName, Values } from '../tree/query.js';
import type { CallSyntax } from '../tree/syntax.js';
import { foldName } from '../types/traits.js';
import { translate, translateCondition } from './expression.js';
import { differInKind, type Translation, type TranslationScope } from './operand.js';
import { cannotExport, noStandardInput } from './refusal.js';

/** The view over the input. A query's own name for the input becomes an alias of it. */
export const INPUT_VIEW = 'sqlx_input';

export function placeAmong(
  entries: readonly Entry[],
  { context, meanings, translateQuery }: Translation,
  outer: Scope | undefined,
): TranslationScope {
  return { context, meanings, translateQuery, scope: new Scope(entries, outer) };
}

export function translateFrom(from: From, translation: Translation, outer: Scope | undefined): From {
  switch (from.kind) {
    case 'table': {
      const { commonTables, catalog } = translation.context;
      const known = [...commonTables.keys(), ...catalog.tables.keys()].map(foldName);
      if (known.includes(foldName(from.name))) return from;
      if (from.path !== undefined)
        throw cannotExport('A path in FROM', `Give the file with ${option('tables')}.`, from.span);
      return inputAs(from.alias ?? { name: from.name, columns: [] }, from, translation);
    }
    case 'nested':
      return { ...from, piped: false, query: translation.translateQuery(from.query, translation, outer) };
    case 'values':
      return translateValues(from, placeAmong([], translation, outer));
    case 'function':
      return { ...from, call: translate(from.call, placeAmong([], translation, outer)) as CallSyntax };
    case 'join':
      return translateJoin(from, translation, outer);
    case 'pivot':
      return translateFrom(
        tableOf(translation.meanings.pivots.get(from) as Select, from.alias),
        translation,
        outer,
      );
    case 'watermark':
      throw cannotExport('WATERMARK', 'The script is a batch job, which needs none.', from.span);
  }
}

export function inputAs(
  alias: TableName['alias'],
  { span }: Select | TableName,
  { context }: Translation,
): TableName {
  if (!context.catalog.tables.has(INPUT_VIEW)) throw noStandardInput();
  return { kind: 'table', name: INPUT_VIEW, ...(alias && { alias }), span };
}

function translateValues(values: Values, place: TranslationScope): Values {
  return { ...values, rows: values.rows.map((row) => row.map((cell) => translate(cell, place))) };
}

function translateJoin(join: Join, translation: Translation, outer: Scope | undefined): Join {
  const { context, meanings } = translation;
  if (
    join.natural &&
    [join.left, join.right].some((side) => meanings.tables.get(side)?.some(({ open }) => open))
  )
    throw cannotExport('A NATURAL join of JSON records', 'Name the columns: JOIN … USING (id).', join.span);
  const left = translateFrom(join.left, translation, outer);
  const ofLeft = analyzeFrom(left, context, outer);
  const [rightContext, rightOuter] = surroundingsOfRight(join, ofLeft, context, outer);
  const right = translateFrom(join.right, { ...translation, context: rightContext }, rightOuter);
  const sides = [ofLeft.entries, analyzeFrom(right, rightContext, rightOuter).entries];

  for (const name of (join.natural ? sharedNames(sides[0], sides[1]) : join.using) ?? []) {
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
  const keepsAll = join.lateral && join.type === 'left' && !on;
  return { ...join, left, right: keepsAll ? asOuter(right) : right, ...(on && { on }) };
}

/** In a LEFT JOIN LATERAL with no ON, Spark drops the rows for which a generator gives nothing. */
function asOuter(table: From): From {
  if (table.kind !== 'function' || table.call.name.endsWith('_outer')) return table;
  const name = `${table.call.name}_outer`;
  return BUILT_INS.has(name) ? { ...table, call: { ...table.call, name } } : table;
}
