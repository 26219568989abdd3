import type { Builder } from '../../analyzer/builder.js';
import { pathOf } from '../../analyzer/fields.js';
import { withColumns } from '../../tree/columns.js';
import { type Column, type Expr, splitPath } from '../../tree/expression.js';
import {
  extend,
  type Item,
  mapExpressions,
  outputOf,
  type Plan,
  type Project,
  type Reference,
  type Union,
  type With,
} from '../../tree/plan.js';
import { mapChildren, replaceDown } from '../../tree/traverse.js';
import { VARIANT } from '../../types/types.js';
import type { Rule } from '../rule.js';

/** A path of a record, as a column of its own. */
interface Field {
  readonly column: Column;
  readonly record: Column;
  readonly path: readonly string[];
}

/** `record.a.b` becomes a column that the scan reads itself, so that no record need be built. */
export const readFields: Rule = {
  name: 'read fields',
  apply: (plan, builder) => new FieldReader(plan, builder).giving(plan, []),
};

class FieldReader {
  /** The columns that hold a scan's record, or a part of one. */
  private readonly records = new Set<Column>();
  private readonly fields = new Map<string, Field>();
  /** For each kept table, by id: its columns, and the fields that its references want after them. */
  private readonly kept = new Map<number, { columns: readonly Column[]; fields: Field[] }>();

  constructor(
    plan: Plan,
    private readonly builder: Builder,
  ) {
    this.findRecords(plan);
  }

  /** The plan with its own columns, and then just these fields. */
  giving(plan: Plan, wanted: readonly Field[]): Plan {
    return withColumns(this.having(plan, wanted), [...outputOf(plan), ...wanted.map(({ column }) => column)]);
  }

  private findRecords(plan: Plan): void {
    if (plan.kind === 'with') this.kept.set(plan.id, { columns: outputOf(plan.children[0]), fields: [] });
    for (const child of plan.children) this.findRecords(child);
    const note = (column: Column, source: Expr | undefined): void => {
      if (source && this.records.has(splitPath(source).base as Column)) this.records.add(column);
    };
    if (plan.kind === 'scan')
      for (const read of plan.reads)
        if ('path' in read && read.path.length === 0) this.records.add(read.column);
    if (plan.kind === 'project') for (const { column, expr } of plan.items) note(column, expr);
    if (plan.kind === 'union')
      for (const side of plan.children.map(outputOf))
        for (const [place, column] of plan.columns.entries()) note(column, side[place]);
    if (plan.kind === 'reference')
      for (const [place, column] of plan.columns.entries())
        note(column, this.kept.get(plan.id)?.columns[plan.positions[place]]);
  }

  private fieldOf(record: Column, path: readonly string[]): Field {
    const key = JSON.stringify([record.id, path]);
    const field = this.fields.get(key) ?? {
      column: this.builder.column(path.join('.'), VARIANT),
      record,
      path,
    };
    this.fields.set(key, field);
    return field;
  }

  /** The plan with these fields among its columns. */
  private having(plan: Plan, wanted: readonly Field[]): Plan {
    switch (plan.kind) {
      case 'scan':
        return { ...plan, reads: [...plan.reads, ...wanted.map(({ column, path }) => ({ column, path }))] };
      case 'project':
        return this.projecting(plan, wanted);
      case 'union':
        return this.uniting(plan, wanted);
      case 'with':
        return this.keeping(plan, wanted);
      case 'reference':
        return this.kept.has(plan.id) ? this.referring(plan, wanted) : this.computing(plan, wanted);
      case 'rows':
      case 'aggregate':
      case 'recursive':
        return this.computing(
          mapChildren<Plan>(plan, (child) => this.giving(child, [])),
          wanted,
        );
      case 'distinct':
        return this.reading({ ...plan, keys: plan.keys ?? outputOf(plan) }, wanted);
      default:
        return this.reading(plan, wanted);
    }
  }

  /** Asks a node's children for the fields that it reads or passes on. */
  private reading(plan: Plan, passed: readonly Field[]): Plan {
    const needed = new Set(passed);
    const direct = (expr: Expr): Column | undefined => {
      const { base, path } = splitPath(expr);
      if (path.length === 0 || base.kind !== 'column' || !this.records.has(base)) return undefined;
      const field = this.fieldOf(base, path);
      needed.add(field);
      return field.column;
    };
    const rewritten = mapExpressions(plan, (expr) => replaceDown(expr, direct));
    const asked = mapChildren(rewritten, (child) => {
      const columns = new Set(outputOf(child));
      const own = [...needed].filter(({ record }) => columns.has(record));
      for (const field of own) needed.delete(field);
      return this.having(child, own);
    });
    return this.computing(asked, [...needed]);
  }

  private projecting(plan: Project, wanted: readonly Field[]): Plan {
    const sources = new Map(plan.items.map(({ column, expr }) => [column, expr]));
    const isPassed = ({ record }: Field): boolean =>
      this.records.has(splitPath(sources.get(record) as Expr).base as Column);
    const items = wanted.filter(isPassed).map(({ column, record, path }) => ({
      column,
      expr: pathOf(this.builder, sources.get(record) as Expr, path),
    }));
    const widened = this.reading({ ...plan, items: [...plan.items, ...items] }, []);
    return this.computing(
      widened,
      wanted.filter((field) => !isPassed(field)),
    );
  }

  private uniting(plan: Union, wanted: readonly Field[]): Plan {
    const children = plan.children.map((side) => {
      const columns = outputOf(side);
      return this.giving(
        side,
        wanted.map(({ record, path }) => this.fieldOf(columns[plan.columns.indexOf(record)], path)),
      );
    });
    return { ...plan, columns: [...plan.columns, ...wanted.map(({ column }) => column)], children };
  }

  private keeping(plan: With, wanted: readonly Field[]): Plan {
    const body = this.having(plan.children[1], wanted);
    return { ...plan, children: [this.giving(plan.children[0], this.kept.get(plan.id)?.fields ?? []), body] };
  }

  private referring(plan: Reference, wanted: readonly Field[]): Plan {
    const { columns, fields } = this.kept.get(plan.id) as { columns: readonly Column[]; fields: Field[] };
    const positions = wanted.map(({ record, path }) => {
      const field = this.fieldOf(columns[plan.positions[plan.columns.indexOf(record)]], path);
      if (!fields.includes(field)) fields.push(field);
      return columns.length + fields.indexOf(field);
    });
    return {
      ...plan,
      columns: [...plan.columns, ...wanted.map(({ column }) => column)],
      positions: [...plan.positions, ...positions],
    };
  }

  /** For a record that no scan can be asked about. */
  private computing(plan: Plan, wanted: readonly Field[]): Plan {
    return extend(
      plan,
      wanted.map(({ column, record, path }): Item => ({ column, expr: pathOf(this.builder, record, path) })),
    );
  }
}
