import { rowError, type SqlxError } from '../errors/error.js';
import type { RunOptions } from '../exec/options.js';
import type { Program } from '../exec/program.js';
import { resultOf } from '../exec/result.js';
import { refuseState, SingleRecords } from '../exec/single-records.js';
import { rowToHost } from '../formats/objects/to-host.js';
import type { Row as Values } from '../operators/operator.js';
import type { InputRecord } from './options.js';

/** What is behind `test` and `apply`. */
export class RecordTester<Row> {
  private readonly records: SingleRecords;
  private rows = 0;
  private wantsRow = false;
  private row: Row | undefined;

  constructor(program: Program, options: RunOptions) {
    refuseState(program, 'with test() or apply()');
    const { shape, settings } = program;
    const toObject = rowToHost(shape, { settings, bigint: options.bigint, backend: options.tuning.backend });
    const result = resultOf((values) => (this.wantsRow ? toObject(values as Values) : undefined), 'objects');
    let isReady = false;
    const onError = (error: SqlxError): void => {
      // A table's bad record is never skipped: no caller could tell.
      if (options.onError === 'fail' || !isReady) throw error;
      if (options.onError !== 'skip') options.onError(error);
    };
    this.records = new SingleRecords(program, { ...options, onError }, result, (row) => {
      this.rows++;
      this.row = row as Row;
    });
    isReady = true;
  }

  count(record: InputRecord, wantsRow: boolean): number {
    this.rows = 0;
    this.wantsRow = wantsRow;
    this.records.push(record);
    return this.rows;
  }

  apply(record: InputRecord): Row | undefined {
    const rows = this.count(record, true);
    if (rows <= 1) return rows === 1 ? this.row : undefined;
    throw rowError('TOO_MANY_ROWS', `The record gives ${rows} rows, and apply() can return only one.`, {
      record,
      hint: 'Use run() or transform().',
    });
  }
}
