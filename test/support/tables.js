// Small typed tables for properties of whole queries.
import fc from 'fast-check';
import { execute, linesOf } from './engine.js';

export const range = (length, make) => Array.from({ length }, (_, index) => make(index));
export const ndjsonOf = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

const upTo = (max) => fc.option(fc.integer({ min: 0, max }), { freq: 4 });

export const SCHEMA = 'id INT, k INT, x INT, y INT, flag BOOLEAN';

export const recordsOf = (maxLength) =>
  fc
    .array(fc.record({ k: upTo(1), x: upTo(20), y: upTo(20), flag: fc.boolean() }), {
      maxLength,
      size: 'max',
    })
    .map((records) => records.map((record, id) => ({ id, ...record })));

/** The rows of a query over these records, which must not fail. */
export async function rowsOf(sql, records, options = {}) {
  const { outcome } = await execute(sql, {
    input: 'ndjson',
    chunks: [ndjsonOf(records)],
    onError: 'fail',
    ...options,
  });
  if (outcome.failure) throw new Error(`${sql}\n${outcome.failure.message}`);
  return linesOf(outcome.output).map((line) => JSON.parse(line));
}
