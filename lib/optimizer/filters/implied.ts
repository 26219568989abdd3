import {
  type Column,
  callOf,
  chain,
  columnsIn,
  conjunctsOf,
  type Expr,
  isVolatile,
  readsOnly,
  substitute,
} from '../../tree/expression.js';
import { Fingerprints } from '../../tree/fingerprint.js';
import { termsOf } from '../../tree/traverse.js';
import { equalColumns } from '../equalities.js';
import { mayHold } from '../failures.js';

/**
 * A test of these columns alone that passes every row that the term can, and never fails. From
 * `(a = 1 AND b = 2) OR (a = 3 AND b = 4)` it takes `a = 1 OR a = 3`.
 */
export function impliedFor(term: Expr, columns: readonly Column[]): Expr[] {
  const local = (part: Expr): Expr | undefined => {
    if (readsOnly(part, columns)) return columnsIn(part).length > 0 ? part : undefined;
    if (part.kind !== 'and' && part.kind !== 'or') return undefined;
    const parts = termsOf<Expr>(part.kind, part).map(local);
    const found = parts.filter((each) => each !== undefined);
    return found.length >= (part.kind === 'or' ? parts.length : 1) ? chain(part.kind, found) : undefined;
  };
  const implied = isVolatile(term) ? undefined : local(term);
  return implied ? conjunctsOf(implied).map(mayHold) : [];
}

/** Where `a = b` is among the equalities, a test of `a` alone holds for `b` too. It gives the tests that are new. */
export function carriedOver(tests: readonly Expr[], equalities: readonly Expr[]): Expr[] {
  const equal = equalColumns(equalities);
  const copies = tests.flatMap((test) => {
    const [column, ...others] = new Set(columnsIn(test));
    if (!column || others.length > 0) return [];
    const twins = equal.of(column).filter((twin) => twin !== column);
    return twins.map((twin) => mayHold(substitute(test, new Map([[column.id, twin]]))));
  });
  if (copies.length === 0) return [];
  const prints = new Fingerprints();
  const known = new Set(tests.map((test) => prints.of(test)));
  return copies.filter((copy) => !known.has(prints.of(copy)) && known.add(prints.of(copy)));
}

/** Whether a term drops every row in which all these columns are NULL. */
export function rejectsNulls(term: Expr, columns: ReadonlySet<Column>): boolean {
  const isNull = (expr: Expr): boolean =>
    expr.kind === 'call'
      ? expr.children.some((child, index) => expr.strict[index] && isNull(child))
      : expr.kind === 'column' && columns.has(expr);
  const rejects = (part: Expr): boolean => {
    if (part.kind === 'and') return part.children.some(rejects);
    if (part.kind === 'or') return part.children.every(rejects);
    return isNull(callOf(part, 'isnotnull')?.children[0] ?? part);
  };
  return rejects(term);
}
