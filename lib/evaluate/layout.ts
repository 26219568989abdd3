import { SqlxError } from '../errors/error.js';
import { type Call, type Column, type Expr, splitPath } from '../tree/expression.js';
import type { Value } from '../values/value.js';

export type Evaluator = (row: readonly Value[]) => Value;

/** Where each column is, by id: at a position in the row, or behind a function that decodes it. */
export type Layout = ReadonlyMap<number, number | (() => Value)>;

export function layoutOf(columns: readonly Column[]): Layout {
  return new Map(columns.map(({ id }, index) => [id, index]));
}

export function locate(layout: Layout, column: Column): number | (() => Value) {
  const place = layout.get(column.id);
  if (place === undefined) throw new Error(`The plan does not supply the column ${column.name}.`);
  return place;
}

const FIELDS_READ = new WeakMap<Call, string>();

/** Names in a call's error the fields that the call reads. */
export function blame(error: unknown, call: Call | undefined): unknown {
  if (!call || !(error instanceof SqlxError) || error.field !== undefined) return error;
  const field = FIELDS_READ.get(call) ?? fieldsReadBy(call);
  FIELDS_READ.set(call, field);
  return field === '' ? error : error.inField(field);
}

function fieldsReadBy(call: Call): string {
  const names = new Set<string>();
  const visit = (expr: Expr): void => {
    const { base, path } = splitPath(expr);
    if (base.kind === 'column') names.add([base.name, ...path].filter((name) => name !== '*').join('.'));
    else base.children.forEach(visit);
  };
  call.children.forEach(visit);
  return [...names].join(', ');
}
