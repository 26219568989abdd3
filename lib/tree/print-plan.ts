import { excerpt } from '../errors/display.js';
import { isDatetime, isInterval, typeLabel } from '../types/traits.js';
import { jsonTextFor } from '../values/json/write.js';
import type { Settings } from '../values/value.js';
import { argumentsOf, type Call, type Column, type Expr, FIELD, type Literal } from './expression.js';
import { quoteName } from './names.js';
import type { AggregateCall, Item, Plan, Sort, SortKey, Window, WindowCall } from './plan.js';
import { termsOf } from './traverse.js';

const MOST_SHOWN = 12;

/** Prints plans for people. Columns that share a name are told apart by a number. */
export class PlanPrinter {
  private readonly idsByName = new Map<string, number[]>();
  private readonly tableNumbers = new Map<number, number>();

  constructor(
    private readonly settings: Settings,
    private readonly remark: (plan: Plan) => string | undefined = () => undefined,
  ) {}

  plan(plan: Plan, indent = ''): string {
    const below = plan.children.map((child) => this.plan(child, `${indent}  `));
    const remark = this.remark(plan);
    return [`${indent}${this.node(plan)}${remark ? `  -- ${remark}` : ''}`, ...below].join('\n');
  }

  expr(expr: Expr): string {
    const children = (): string[] => expr.children.map((child) => this.expr(child));
    switch (expr.kind) {
      case 'literal':
        return this.literal(expr);
      case 'column':
        return this.column(expr);
      case 'variable':
        return expr.name.replace('\0', '$');
      case 'call':
        return this.call(expr);
      case 'and':
      case 'or':
        return `(${this.list(termsOf<Expr>(expr.kind, expr), (term) => this.expr(term), ` ${expr.kind.toUpperCase()} `)})`;
      case 'case': {
        const word = (index: number): string =>
          index === expr.children.length - 1 ? 'ELSE' : ['WHEN', 'THEN'][index % 2];
        return `CASE ${this.list(children(), (branch, index) => `${word(index)} ${branch}`, ' ')} END`;
      }
      case 'let':
        return `(LET ${expr.name.replace('\0', '$')} = ${children().join(' IN ')})`;
      case 'shared':
        return `${expr.name}{${children()}}`;
      case 'lambda':
        return `(${expr.parameters.join(', ')}) -> ${children()}`;
      default:
        return `${expr.kind}(${this.list(children(), (child) => child)})`;
    }
  }

  private node(plan: Plan): string {
    const columns = (list: readonly Column[]): string => this.list(list, (column) => this.column(column));
    switch (plan.kind) {
      case 'scan': {
        const reads = this.list(
          plan.reads,
          ({ column }) => `${this.column(column)} ${typeLabel(column.type)}`,
        );
        return `Scan ${plan.table === undefined ? 'input' : quoteName(plan.table)} (${reads})`;
      }
      case 'rows':
        return `Values (${columns(plan.columns)}): ${this.list(plan.rows, (row) => `(${this.list(row, (cell) => this.expr(cell))})`)}`;
      case 'filter':
        return `Filter ${this.expr(plan.condition)}`;
      case 'project':
        return `Project ${this.items(plan.items)}`.trimEnd();
      case 'generate':
        return `Generate ${plan.outer ? 'OUTER ' : ''}${plan.name}(${this.list(plan.args, (arg) => this.expr(arg))}) AS (${columns(plan.columns)})`;
      case 'join':
        return `Join ${plan.type} ${plan.type === 'mark' ? this.items(plan.marks) : `ON ${this.expr(plan.condition)}`}`;
      case 'aggregate':
        return `Aggregate ${this.calls(plan.calls)} BY (${columns(plan.keys)})`;
      case 'window':
        return `Window ${this.calls(plan.calls)} BY (${columns(plan.partitionBy)}) ORDER (${this.sortKeys(plan.orderBy)})${topOf(plan)}`;
      case 'sort':
        return `Sort ${this.sortKeys(plan.keys)}${topOf(plan)}`;
      case 'limit':
        return `Limit ${plan.count === Infinity ? 'ALL' : plan.count}${plan.offset > 0 ? ` OFFSET ${plan.offset}` : ''}`;
      case 'distinct':
        return `Distinct (${columns(plan.keys ?? [])})`;
      case 'with':
        return `With ${this.table(plan.id)}`;
      case 'reference':
        return `Reference ${this.table(plan.id)} (${columns(plan.columns)})`;
      case 'recursive':
        return `Recursive ${plan.distinct ? 'DISTINCT ' : ''}${this.table(plan.id)} (${columns(plan.columns)})`;
      case 'union':
        return 'Union';
    }
  }

  private call(call: Call): string {
    const args = argumentsOf(call);
    if (call.name === FIELD)
      return `${this.expr(args[0])}.${excerpt(quoteName(call.prepared[0].value as string))}`;
    if (call.name.endsWith('cast')) return `${call.name}(${this.expr(args[0])} AS ${typeLabel(call.type)})`;
    if (/^\W+$/.test(call.name) && args.length === 2)
      return `(${this.expr(args[0])} ${call.name} ${this.expr(args[1])})`;
    return `${call.name.replaceAll(' ', '_')}(${this.list(args, (arg) => this.expr(arg))})`;
  }

  private literal({ type, value }: Literal): string {
    if (value === null) return 'NULL';
    if (typeof value === 'string') return `'${excerpt(value)}'`;
    const json = excerpt(jsonTextFor(type, this.settings)(value));
    return isDatetime(type) || isInterval(type) ? `${typeLabel(type)} ${json}` : json;
  }

  private column({ id, name }: Column): string {
    const ids = this.idsByName.get(name) ?? [];
    if (!ids.includes(id)) this.idsByName.set(name, [...ids, id]);
    const number = (this.idsByName.get(name) as number[]).indexOf(id);
    return `${excerpt(name)}${number > 0 ? `#${number + 1}` : ''}`;
  }

  private table(id: number): string {
    if (!this.tableNumbers.has(id)) this.tableNumbers.set(id, this.tableNumbers.size + 1);
    return `table${this.tableNumbers.get(id)}`;
  }

  private items(items: readonly Item[]): string {
    return this.list(items, ({ column, expr }) =>
      column === expr ? this.column(column) : `${this.expr(expr)} AS ${this.column(column)}`,
    );
  }

  private calls(calls: readonly (AggregateCall | WindowCall)[]): string {
    return this.list(calls, (call) => {
      const args = `${'distinct' in call && call.distinct ? 'DISTINCT ' : ''}${this.list(call.args, (arg) => this.column(arg))}`;
      const filter = 'filter' in call && call.filter ? ` FILTER ${this.column(call.filter)}` : '';
      return `${call.name}(${args})${filter} AS ${this.column(call.column)}`;
    });
  }

  private sortKeys(keys: readonly SortKey[]): string {
    return this.list(keys, ({ column, descending, nullsFirst }) => {
      const nulls = nullsFirst === descending ? ` NULLS ${nullsFirst ? 'FIRST' : 'LAST'}` : '';
      return `${this.column(column)}${descending ? ' DESC' : ''}${nulls}`;
    });
  }

  private list<Element>(
    elements: readonly Element[],
    print: (element: Element, index: number) => string,
    separator = ', ',
  ): string {
    const more = elements.length > MOST_SHOWN ? [`… ${elements.length - MOST_SHOWN} more`] : [];
    return [...elements.slice(0, MOST_SHOWN).map(print), ...more].join(separator);
  }
}

function topOf({ top }: Sort | Window): string {
  return top === undefined ? '' : ` TOP ${top}`;
}
