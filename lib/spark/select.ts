import type { Relation } from '../analyzer/context.js';
import { withTimeWindow } from '../analyzer/event-time.js';
import { resolve } from '../analyzer/expression.js';
import { analyzeFrom, withLateralView } from '../analyzer/from.js';
import { isGeneratorCall, resolveGenerator } from '../analyzer/generator.js';
import { toldApart } from '../analyzer/record.js';
import { Scope } from '../analyzer/scope.js';
import { aliasesOf, defaultNames, type Output, settleNames } from '../analyzer/select-list.js';
import { literal } from '../parser/nodes.js';
import { nameAt } from '../tree/compose.js';
import { isTimeWindow } from '../tree/event-time.js';
import { ONE_ROW } from '../tree/plan.js';
import type {
  From,
  GroupItem,
  GroupingSets,
  LateralView,
  Select,
  SelectItem,
  SortItem,
} from '../tree/query.js';
import { groupKeysOf, isGroupingSets } from '../tree/query.js';
import type { CallSyntax, StarSyntax, Syntax } from '../tree/syntax.js';
import { allNodes } from '../tree/traverse.js';
import { matchName } from '../types/traits.js';
import { INT } from '../types/types.js';
import { translate, translateCondition } from './expression.js';
import type { Sorted } from './first-rows.js';
import { asSubqueries } from './first-rows.js';
import { checkComparable, checkedKey, translateKey, translateSortItem } from './keys.js';
import { withFieldSet } from './nested-items.js';
import { makeOperand, type Translation, type TranslationScope } from './operand.js';
import { cannotExport, tableOutOfSight } from './refusal.js';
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
): Sorted {
  const { context, meanings, translateQuery } = translation;
  const placeIn = ({ entries }: Relation): TranslationScope => ({
    context,
    meanings,
    translateQuery,
    scope: new Scope(entries, outer),
    windows: select.windows,
  });
  let source: Relation = from ? analyzeFrom(from, context, outer) : { plan: ONE_ROW, entries: [] };
  const lateralViews = select.lateralViews.map((view, index): LateralView => {
    checkMayGenerate(view.call);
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
  const place: TranslationScope = {
    ...placeIn(windowed ?? source),
    timeWindow: windowed?.timeWindow,
    timeWindowCall,
  };
  const columns = translateItems(select, place);
  if (select.distinct) for (const { source, value } of columns) checkComparable(source, value.type, place);

  const grouped: TranslationScope = {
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
  const { groupBy, qualify, distinctOn } = select;
  const body: Select = {
    kind: 'select',
    distinct: select.distinct,
    items: itemsOf(columns),
    ...(from && { from }),
    lateralViews,
    ...(where && { where }),
    ...(groupBy &&
      groupBy.length > 0 && {
        groupBy: groupBy === 'all' ? 'all' : groupBy.map((item) => mapGroupKeys(item, translateGroupKey)),
      }),
    ...(select.having && { having: translateCondition(select.having, grouped) }),
    windows: [],
    span: select.span,
  };
  if (!qualify && !distinctOn) return { body, orderBy: translateOrderBy(orderBy, select, columns, place) };

  // These clauses move into the select list, where an alias must be written out.
  const translateResultKey = (key: Syntax): Syntax => {
    const position = positionOf(key, select, columns, place);
    return position === undefined ? translateKey(key, grouped).syntax : columns[position].source;
  };
  const filtered: Select = {
    ...body,
    ...(qualify && { qualify: translateCondition(qualify, grouped) }),
    ...(distinctOn && { distinctOn: distinctOn.map(translateResultKey) }),
  };
  const names = columns.map(({ name }) => name);
  const order = translateOrderBy(orderBy, select, columns, select.distinct ? place : grouped);
  if (!select.distinct) return asSubqueries({ body: filtered, orderBy: order }, names);
  return { ...asSubqueries({ body: filtered, orderBy: [] }, names), orderBy: order };
}

function mapGroupKeys(item: GroupItem, change: (key: Syntax) => Syntax): GroupItem {
  if (!isGroupingSets(item)) return change(item);
  const items = item.items.map((part) =>
    isGroupingSets(part) ? (mapGroupKeys(part, change) as GroupingSets) : part.map(change),
  );
  return { ...item, items, ...(item.keys && { keys: item.keys.map(change) }) };
}

function translateTimeWindow({ items, groupBy }: Select, place: TranslationScope): Syntax | undefined {
  const clauses = [...items.map(({ expression }) => expression), ...groupKeysOf(groupBy)];
  const call = clauses.flatMap(allNodes).find((node) => node.kind === 'call' && isTimeWindow(node.name));
  return call && translate(call, place);
}

/** Every column is written out and named, so that Spark's own rules for names and stars do not matter. */
function translateItems(select: Select, around: TranslationScope): Column[] {
  const columns: Column[] = [];
  const place = {
    ...around,
    aliases: aliasesOf(columns, around, (_, column) => !column),
    earlierItems: columns,
  };
  const isOpen = around.meanings.selects.get(select)?.outputs.some(({ open }) => open);
  for (const { expression: syntax, aliases, fields, replacing } of select.items) {
    if (syntax.kind === 'star') {
      checkInSight(syntax, select, place);
      columns.push(...starOutputs(syntax, place));
      continue;
    }
    if (fields) continue;
    const source = translate(syntax, place);
    const item = { syntax, source, replacing: isOpen && replacing === 'fields' ? undefined : replacing };
    if (isGeneratorCall(source, place.context) && !isTimeWindow(source.name)) {
      checkMayGenerate(source);
      const made = resolveGenerator(source, aliases, false, place).columns;
      columns.push(...made.map((value) => ({ name: value.name, value, ...item, generated: true })));
    } else {
      const names = aliases.length > 0 ? { name: aliases[0] } : defaultNames(syntax, place.context.sql);
      columns.push({ ...names, value: resolve(source, place), ...item });
    }
  }
  const complete = select.items.reduce(
    (list, item) => withNestedItem(list, item, place),
    settleNames(columns) as Column[],
  );
  if (complete.length === 0) throw cannotExport('A result with no columns', undefined, select.span);
  return toldApart(complete);
}

function withNestedItem(
  columns: Column[],
  { expression, aliases: [name], fields }: SelectItem,
  place: TranslationScope,
): Column[] {
  if (!fields) return columns;
  const [whole] = matchName(columns, name);
  const source = withFieldSet(whole?.source, fields, translate(expression, place), place);
  const column = { name: whole?.name ?? name, value: resolve(source, place), syntax: expression, source };
  return whole ? columns.with(columns.indexOf(whole), column) : [...columns, column];
}

function checkInSight(
  { qualifier, span }: StarSyntax,
  { from }: Select,
  { meanings, scope }: TranslationScope,
): void {
  const meant = new Scope((from && meanings.tables.get(from)) ?? []);
  if (qualifier.length === 1 && meant.table(qualifier[0]) && !scope.table(qualifier[0]))
    throw tableOutOfSight(qualifier[0], span);
}

function checkMayGenerate({ name, span }: CallSyntax): void {
  if (/^(?:range|variant_explode(?:_outer)?)$/.test(name))
    throw cannotExport(`${name} outside FROM`, `Write FROM t, LATERAL ${name}(…).`, span);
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
  { meanings }: TranslationScope,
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
  around: TranslationScope,
): SortItem[] {
  const place = { ...around, aliases: aliasesOf(columns, around, () => true) };
  const meantColumns = (select && place.meanings.selects.get(select)?.outputs) ?? [];
  const isUnion = columns.every((column) => !('source' in column));
  const byColumn = (item: SortItem, position: number): SortItem => {
    const { name, value } = columns[position];
    const meant = meantColumns.find((column) => column.name === name)?.value;
    const written = matchName(place.weakAliases ?? [], name)[0]?.syntax ?? nameAt(item.expression.span, name);
    const key = checkedKey(makeOperand(written, value.type, meant, place), place);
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
