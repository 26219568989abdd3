import { type ErrorDetails, rowError, type SqlxError } from '../errors/error.js';
import type { Page } from './page.js';

/** A row error as plain data, fit for another thread or a spill file. */
export interface FaultData {
  readonly code: string;
  readonly reason: string;
  readonly details: ErrorDetails;
}

export interface Fault extends FaultData {
  /** The output's length when it came. */
  readonly position: number;
  /** How many of the batch's rows came before it. */
  readonly rows: number;
}

export function errorOf({ code, reason, details }: FaultData): SqlxError {
  return rowError(code, reason, details);
}

/** A result's rows as JavaScript objects. It keeps its array, which costs more to empty than to overwrite. */
export class ObjectRows {
  readonly items: unknown[] = [];
  length = 0;

  add(item: unknown): void {
    this.items[this.length++] = item;
  }

  clear(): void {
    for (; this.length > 0; this.length--) this.items[this.length - 1] = undefined;
  }
}

/** What a pipeline has made of the records that had arrived, with the bad ones beside it in order. */
export class Batch {
  faults: Fault[] = [];
  records = 0;
  rows = 0;

  constructor(readonly output: Page | ObjectRows) {}

  clear(): void {
    this.output.clear();
    if (this.faults.length > 0) this.faults = [];
    this.records = 0;
    this.rows = 0;
  }
}
