import { excerpt } from '../errors/display.js';
import { queryError, type SqlxError } from '../errors/error.js';
import type { Span } from '../errors/span.js';

/** The error for something that Spark cannot do as sqlx does. `what` is the subject of its sentence. */
export function cannotExport(what: string, hint?: string, span?: Span): SqlxError {
  return queryError('CANNOT_EXPORT', `${what} cannot be carried over to Spark.`, { hint, span });
}

export function noStandardInput(): SqlxError {
  return cannotExport('Standard input', 'Name the files that the script should read.');
}

/** Each pipe operator becomes a subquery, which hides the names of the tables inside it. */
export function tableOutOfSight(table: string, span: Span): SqlxError {
  return cannotExport(
    `This use of ${excerpt(table)} after |> or TABLESAMPLE`,
    'Give its columns names of their own first, with |> SELECT or |> EXTEND.',
    span,
  );
}
