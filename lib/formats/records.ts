import { toVariant } from '../values/cast/to-variant.js';
import type { Variant, VariantObject } from '../values/value.js';
import { objectIn } from '../values/variant.js';
import type { OutputRow, WriterOptions } from './writer.js';

export type Member = readonly [name: string, value: Variant | null];

/** The object in a row of the shape `records`. */
export function recordIn([record]: OutputRow): VariantObject {
  return (record === null ? undefined : objectIn(record as Variant)) ?? new Map();
}

/** Reads a row of either shape as names with values. */
export function membersFor({ shape, settings }: WriterOptions): (row: OutputRow) => Iterable<Member> {
  if (shape.kind === 'records') return recordIn;
  const wrappers = shape.columns.map(({ type }) => toVariant(type, settings));
  return (row) =>
    shape.columns.map(({ name }, index) => {
      const value = row[index] as Variant | null;
      return [name, value === null ? null : wrappers[index](value)];
    });
}
