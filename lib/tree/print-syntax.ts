import {
  printCall,
  printExpression,
  printList,
  printOrderBy,
  printWindow,
  type Style,
  words,
} from './print-expression.js';
import { printName, printText } from './print-literal.js';
import {
  type CommonTable,
  type From,
  type GroupItem,
  isGroupingSets,
  type Join,
  type LateralView,
  type Pivot,
  type Query,
  type Select,
  type SelectItem,
  type TableAlias,
} from './query.js';
import type { Syntax } from './syntax.js';

export interface Layout extends Style {
  /** What goes between two clauses. */
  readonly gap: string;
}

const ONE_LINE: Layout = {
  maxItems: Number.POSITIVE_INFINITY,
  gap: ' ',
  name: printName,
  subquery: (query) => `(${printClauses(query, ONE_LINE)})`,
};

const OUTLINE: Layout = {
  maxItems: 20,
  gap: '\n',
  name: printName,
  subquery: (query) => `(\n${printClauses(query, OUTLINE).replace(/^/gm, '  ')}\n)`,
};

/** The whole expression on one line, with every operator in parentheses. It parses back to the same tree. */
export function printSyntax(syntax: Syntax): string {
  return printExpression(syntax, ONE_LINE);
}

/** The query with a clause on each line and subqueries indented. Long lists and chains are cut short. */
export function printQuery(query: Query): string {
  return printClauses(query, OUTLINE);
}

function joinClauses(layout: Layout, clauses: (string | false | undefined)[]): string {
  return clauses.filter(Boolean).join(layout.gap);
}

export function printClauses(query: Query, layout: Layout): string {
  const tables = printList(query.with, layout, printCommonTable);
  return joinClauses(layout, [
    tables && words('WITH', query.with[0].recursion && 'RECURSIVE', tables),
    printRelation(query.body, layout),
    printOrderBy(query.orderBy, layout),
    query.limit && `LIMIT ${printExpression(query.limit, layout)}`,
    query.limitAll && 'LIMIT ALL',
    query.offset && `OFFSET ${printExpression(query.offset, layout)}`,
  ]);
}

function printCommonTable({ alias, query, recursion }: CommonTable, style: Style): string {
  const levels = recursion?.maxLevels !== undefined && `MAX RECURSION LEVEL ${recursion.maxLevels}`;
  return words(printTableName(alias, style), levels, 'AS', style.subquery(query));
}

function printRelation(relation: Query['body'] | From, layout: Layout): string {
  switch (relation.kind) {
    case 'select':
      return printSelect(relation, layout);
    case 'union':
    case 'intersect':
    case 'except': {
      const separator = layout.gap + words(relation.kind.toUpperCase(), relation.all && 'ALL') + layout.gap;
      return printList(relation.operands, layout, (operand) => printRelation(operand, layout), separator);
    }
    case 'join':
      return printJoin(relation, layout);
    case 'pivot':
      return aliased(printPivot(relation, layout), relation.alias, layout);
    case 'watermark': {
      const [time, delay] = [printItem(relation.time, layout), printExpression(relation.delay, layout)];
      return `${printRelation(relation.source, layout)} WATERMARK ${time} DELAY OF ${delay}`;
    }
    case 'values': {
      const rows = printList(relation.rows, layout, (row) => `(${printList(row, layout, printExpression)})`);
      return aliased(`VALUES ${rows}`, relation.alias, layout);
    }
    case 'nested':
      return aliased(layout.subquery(relation.query), relation.alias, layout);
    case 'table':
      return aliased(
        relation.path === undefined ? layout.name(relation.name) : printText(relation.path),
        relation.alias,
        layout,
      );
    case 'function':
      return aliased(printCall(relation.call, layout), relation.alias, layout);
  }
}

function printSelect(select: Select, layout: Layout): string {
  const { distinctOn, from, where, groupBy, having, qualify } = select;
  const windows = printList(
    select.windows,
    layout,
    ({ name, spec }) => `${layout.name(name)} AS ${printWindow(spec, layout)}`,
  );
  return joinClauses(layout, [
    words(
      'SELECT',
      select.distinct && 'DISTINCT',
      distinctOn && `DISTINCT ON (${printList(distinctOn, layout, printExpression)})`,
      printList(select.items, layout, printItem),
    ),
    from && `FROM ${printRelation(from, layout)}`,
    printList(select.lateralViews, layout, printLateralView, layout.gap),
    where && `WHERE ${printExpression(where, layout)}`,
    groupBy && `GROUP BY ${groupBy === 'all' ? 'ALL' : printList(groupBy, layout, printGroupItem)}`,
    having && `HAVING ${printExpression(having, layout)}`,
    windows && `WINDOW ${windows}`,
    qualify && `QUALIFY ${printExpression(qualify, layout)}`,
  ]);
}

function printGroupItem(item: GroupItem | readonly Syntax[], style: Style): string {
  if (isGroupingSets(item)) {
    const sets = `${item.kind.toUpperCase()} (${printList(item.items, style, printGroupItem)})`;
    return words(item.keys && printList(item.keys, style, printExpression), sets);
  }
  return 'kind' in item ? printExpression(item, style) : `(${printList(item, style, printExpression)})`;
}

function printItem({ expression, aliases, fields = [] }: SelectItem, style: Style): string {
  const names =
    aliases.length > 1
      ? `(${printNames(aliases, style)})`
      : [...aliases, ...fields].map(style.name).join('.');
  return words(printExpression(expression, style), names && `AS ${names}`);
}

function printLateralView({ outer, call, alias }: LateralView, style: Style): string {
  const columns = alias.columns.length > 0 && `AS ${printNames(alias.columns, style)}`;
  return words(
    'LATERAL VIEW',
    outer && 'OUTER',
    printCall(call, style),
    alias.name && style.name(alias.name),
    columns,
  );
}

function printPivot({ source, aggregates, columns, values }: Pivot, layout: Layout): string {
  const [computed, listed] = [aggregates, values].map((items) => printList(items, layout, printItem));
  const clause = `PIVOT (${computed} FOR (${printList(columns, layout, printExpression)}) IN (${listed}))`;
  return joinClauses(layout, [printRelation(source, layout), clause]);
}

function printJoin({ type, left, right, on, using, natural, lateral }: Join, layout: Layout): string {
  const table = printRelation(right, layout);
  const join = words(
    natural && 'NATURAL',
    `${type.toUpperCase()} JOIN`,
    lateral && 'LATERAL',
    right.kind === 'join' || right.kind === 'pivot' ? `(${table})` : table,
    on && `ON ${printExpression(on, layout)}`,
    using && `USING (${printNames(using, layout)})`,
  );
  return joinClauses(layout, [printRelation(left, layout), join]);
}

function aliased(table: string, alias: TableAlias | undefined, style: Style): string {
  return alias ? `${table} AS ${printTableName(alias, style)}` : table;
}

function printTableName({ name, columns }: TableAlias, style: Style): string {
  return columns.length > 0 ? `${style.name(name)}(${printNames(columns, style)})` : style.name(name);
}

function printNames(names: readonly string[], style: Style): string {
  return names.map(style.name).join(', ');
}
