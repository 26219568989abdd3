import type { Relation } from '../analyzer/context.js';
import { withTimeWindow } from '../analyzer/event-time.js';
import { resolve } from '../analyzer/expression.js';
import { analyzeFrom, withLateralView } from '../analyzer/from.js';
import { isGeneratorCall, resolveGenerator } from '../analyzer/generator.js';
import { Scope } from '../analyzer/scope.js';
import { aliasesOf, defaultNames, type Output, settleNames } from '../analyzer/select-list.js';
import { literal } from '../parser/nodes.js';
import { nameAt } from '../tree/compose.js';
import { isTimeWindow } from '../tree/event-time.js';
import { ONE_ROW } from '../tree/plan.js';
import type { From, LateralView, Select, SelectItem, SortItem } from '../tree/query.js';
import { groupKeysOf } from '../tree/query.js';
import type { CallSyntax, Syntax } from '../tree/syntax.js';
import { allNodes } from '../tree/traverse.js';
import { INT } from '../types/types.js';
import { translate, translateCondition } from './expression.js';
import { checkComparable, checkedKey, translateKey, translateSortItem } from './keys.js';
import { makeOperand, type Place, type Translation } from './operand.js';
import { cannotExport } from './refusal.js';
import { type Sourced, starOutputs } from './star.js';
import { sortKey } from './text-rules.js';

/** A column of the translated select list. Those of one generator share their source. */
interface Column extends Sourced, Output {
  readonly generated?: boolean;
}

/** Translates a SELECT whose FROM is translated already, and the ORDER BY that follows it. */
export function translateSelect(
  select: Select,
  from: From | undefined,
  orderBy: readonly SortItem[],
  translation: Translation,
  outer: Scope | undefined,
): { body: Select; orderBy: SortItem[] } {
  const { context, meanings, translateQuery } = translation;
  if (select.qualify || select.distinctOn)
    throw cannotExport(select.qualify ? 'QUALIFY' : 'DISTINCT ON', undefined, select.span);
  const placeIn = ({ entries }: Relation): Place => ({
    context,
    meanings,
    translateQuery,
    scope: new Scope(entries, outer),
    windows: select.windows,
  });
  let source: Relation = from ? analyzeFrom(from, context, outer) : { plan: ONE_ROW, entries: [] };
  const lateralViews = select.lateralViews.map((view, index): LateralView => {
    const alias = { ...view.alias, name: view.alias.name || `view_${index + 1}` };
    const translated = { ...view, alias, call: translate(view.call, placeIn(source)) as CallSyntax };
    source = withLateralView(source, translated, context, outer);
    return translated;
  });
  const where = select.where && translateCondition(select.where, placeIn(source));

  const timeWindowCall = translateTimeWindow(select, placeIn(source));
  const windowed =
    timeWindowCall &&
    withTimeWindow({ ...select, items: [], groupBy: [timeWindowCall] }, source, placeIn(source));
  const place: Place = { ...placeIn(windowed ?? source), timeWindow: windowed?.timeWindow, timeWindowCall };
  const columns = translateItems(select, place);
  if (select.distinct) for (const { source, value } of columns) checkComparable(source, value.type, place);

  const grouped: Place = {
    ...place,
    weakAliases: columns.map((column) => ({ ...column, syntax: column.source })),
  };
  const translateGroupKey = (key: Syntax): Syntax => {
    const position = positionOf(key, select, columns, place);
    if (position === undefined) return translateKey(key, grouped).syntax;
    const { source, value } = columns[position];
    checkComparable(source, value.type, place);
    return literal(INT, position + 1, key.span);
  };
  const body: Select = {
    kind: 'select',
    distinct: select.distinct,
    items: itemsOf(columns),
    ...(from && { from }),
    lateralViews,
    ...(where && { where }),
    ...(select.groupBy && {
      groupBy: select.groupBy === 'all' ? 'all' : groupKeysOf(select.groupBy).map(translateGroupKey),
    }),
    ...(select.having && { having: translateCondition(select.having, grouped) }),
    windows: [],
    span: select.span,
  };
  return { body, orderBy: translateOrderBy(orderBy, select, columns, place) };
}

function translateTimeWindow({ items, groupBy }: Select, place: Place): Syntax | undefined {
  const clauses = [...items.map(({ expression }) => expression), ...groupKeysOf(groupBy)];
  const call = clauses.flatMap(allNodes).find((node) => node.kind === 'call' && isTimeWindow(node.name));
  return call && translate(call, place);
}

/** Every column is written out and named, so that Spark's own rules for names and stars do not matter. */
function translateItems({ items, span }: Select, around: Place): Column[] {
  const columns: Column[] = [];
  const place = { ...around, aliases: aliasesOf(columns, around, (_, column) => !column) };
  for (const { expression: syntax, aliases } of items) {
    if (syntax.kind === 'star') {
      columns.push(...starOutputs(syntax, place));
      continue;
    }
    const source = translate(syntax, place);
    if (isGeneratorCall(source, place.context) && !isTimeWindow(source.name)) {
      const made = resolveGenerator(source, aliases, false, place).columns;
      columns.push(...made.map((value) => ({ name: value.name, value, syntax, source, generated: true })));
    } else {
      const names = aliases.length > 0 ? { name: aliases[0] } : defaultNames(syntax, place.context.sql);
      columns.push({ ...names, value: resolve(source, place), syntax, source });
    }
  }
  if (columns.length === 0) throw cannotExport('A result with no columns', undefined, span);
  return settleNames(columns) as Column[];
}

function itemsOf(columns: readonly Column[]): SelectItem[] {
  return columns.flatMap(({ name, source, generated }, index): SelectItem[] => {
    if (!generated) {
      const isNamed = source.kind === 'name' && source.parts.length === 1 && source.parts[0] === name;
      return [{ expression: source, aliases: isNamed ? [] : [name] }];
    }
    const siblings = columns.filter((column) => column.source === source);
    return siblings[0] === columns[index]
      ? [{ expression: source, aliases: siblings.map((column) => column.name) }]
      : [];
  });
}

/** Which column `GROUP BY 2` or `ORDER BY 2` means, now that stars have been expanded. */
function positionOf(
  key: Syntax,
  select: Select | undefined,
  columns: readonly Output[],
  { meanings }: Place,
): number | undefined {
  if (key.kind !== 'literal' || key.type.kind !== 'int') return undefined;
  const typed = (key.value as number) - 1;
  const name = select && meanings.selects.get(select)?.outputs[typed].name;
  return name === undefined || columns[typed]?.name === name
    ? typed
    : columns.findIndex((column) => column.name === name);
}

/** `select` is the one that names the columns: in a UNION, the first. */
export function translateOrderBy(
  items: readonly SortItem[],
  select: Select | undefined,
  columns: readonly Output[],
  around: Place,
): SortItem[] {
  const place = { ...around, aliases: aliasesOf(columns, around, () => true) };
  const meantColumns = (select && place.meanings.selects.get(select)?.outputs) ?? [];
  const isUnion = columns.every((column) => !('source' in column));
  const byColumn = (item: SortItem, position: number): SortItem => {
    const { name, value } = columns[position];
    const meant = meantColumns.find((column) => column.name === name)?.value;
    const key = checkedKey(makeOperand(nameAt(item.expression.span, name), value.type, meant, place), place);
    return { ...item, expression: sortKey(isUnion ? { ...key, spells: undefined } : key) };
  };
  return items.flatMap((item) => {
    const { expression } = item;
    const position = positionOf(expression, select, columns, place);
    if (position !== undefined) return byColumn(item, position);
    // Only `ORDER BY ALL` is a name that the analyzer does not resolve.
    const isAll = expression.kind === 'name' && !place.meanings.expressions.has(expression);
    return isAll ? columns.map((_, index) => byColumn(item, index)) : translateSortItem(item, place);
  });
}
