import { excerpt } from './display.js';
import { pointAt, type Span } from './span.js';

/** What is at fault: the query or its options, one record, or the run as a whole (I/O, memory). */
export type ErrorKind = 'query' | 'row' | 'run';

export interface ErrorDetails {
  /** The way out. */
  readonly hint?: string | undefined;
  /** Where in the query the fault is. */
  readonly span?: Span | undefined;
  /** The query's text. */
  readonly sql?: string | undefined;
  /** The name of the file or table that holds the record. */
  readonly source?: string | undefined;
  /** The record's first line, from 1. For objects, the record's position. */
  readonly line?: number | undefined;
  /** The fields that the failing expression reads. */
  readonly field?: string | undefined;
  /** The record as it came: its text, its bytes where they are not valid UTF-8, or the object. */
  readonly record?: unknown;
  readonly cause?: unknown;
}

/** Every error that sqlx raises. Programs should test `code`; the wording of `message` may change. */
export class SqlxError extends Error {
  override readonly name = 'SqlxError';
  /** Stable. It is Spark's condition name where there is one. */
  readonly code: string;
  readonly kind: ErrorKind;
  /** What went wrong, without the place or the hint. */
  readonly reason: string;
  readonly hint: string | undefined;
  readonly source: string | undefined;
  readonly line: number | undefined;
  readonly field: string | undefined;
  readonly record: unknown;
  /** @internal */
  declare readonly details: ErrorDetails;

  /** @internal */
  constructor(kind: ErrorKind, code: string, reason: string, details: ErrorDetails = {}) {
    super(describe(reason, details), details.cause === undefined ? undefined : { cause: details.cause });
    this.kind = kind;
    this.code = code;
    this.reason = reason;
    this.hint = details.hint;
    this.source = details.source;
    this.line = details.line;
    this.field = details.field;
    this.record = details.record;
    Object.defineProperty(this, 'details', { value: details, writable: true });
  }

  /** @internal Names the field in place, since a dirty input has millions of errors, and each is costly to make. */
  inField(field: string): this {
    const details = { ...this.details, field };
    return Object.assign(this, { field, details, message: describe(this.reason, details) });
  }
}

/** What to do about a bad record. A function is awaited, and the run goes on unless it throws. */
export type OnError = 'fail' | 'skip' | ((error: SqlxError) => unknown);

function describe(reason: string, { hint, span, sql, source, line, field }: ErrorDetails): string {
  let place = source ? excerpt(source) : '';
  if (line) place += `${place && ', '}line ${line}`;
  if (field) place += `${place && ', '}field ${excerpt(field)}`;
  const caret = span && sql !== undefined ? `\n${pointAt(sql, span)}` : '';
  return `${place && `${place}: `}${reason}${caret}${hint ? `\n${hint}` : ''}`;
}

/** A fault in the query or its options, found before any row. */
export function queryError(code: string, reason: string, details?: ErrorDetails): SqlxError {
  return new SqlxError('query', code, reason, details);
}

/** A fault that ends the run whatever `onError` says. */
export function runError(code: string, reason: string, details?: ErrorDetails): SqlxError {
  return new SqlxError('run', code, reason, details);
}

/** A fault in one record. It has no stack: a dirty input or a `try_` function makes millions. */
export function rowError(code: string, reason: string, details?: ErrorDetails): SqlxError {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  const error = new SqlxError('row', code, reason, details);
  Error.stackTraceLimit = stackTraceLimit;
  return error;
}

export function isRowError(error: unknown): error is SqlxError {
  return error instanceof SqlxError && error.kind === 'row';
}

/** Adds what an outer layer knows to a sqlx error. What it already says wins. */
export function withDetails<Thrown>(error: Thrown, details: ErrorDetails): Thrown | SqlxError {
  if (!(error instanceof SqlxError)) return error;
  const known = Object.entries(error.details).filter(([, value]) => value !== undefined);
  const make = { query: queryError, row: rowError, run: runError }[error.kind];
  return make(error.code, error.reason, { ...details, ...Object.fromEntries(known) });
}

/** A sqlx error with another way out. */
export function withHint<Thrown>(error: Thrown, hint: string): Thrown | SqlxError {
  return error instanceof SqlxError
    ? new SqlxError(error.kind, error.code, error.reason, { ...error.details, hint })
    : error;
}

/** The same function, giving NULL in place of a row error: what every `try_` form does. */
export function orNull<Args extends unknown[], Result>(
  compute: (...args: Args) => Result,
): (...args: Args) => Result | null {
  return (...args) => {
    try {
      return compute(...args);
    } catch (error) {
      if (isRowError(error)) return null;
      throw error;
    }
  };
}
