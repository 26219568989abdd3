import { type Expr, isVolatile, type Literal } from '../../tree/expression.js';
import { Fingerprints } from '../../tree/fingerprint.js';

/** A term, seen as one test of `base` against some constants. */
export interface ListTerm {
  /** The function that makes this test against any number of constants. */
  readonly test: string;
  readonly base: Expr;
  readonly constants: readonly Literal[];
}

/** Replaces the terms that make one test of one base by a single term, where the first of them stood. */
export function mergeTerms(
  terms: readonly Expr[],
  view: (term: Expr) => ListTerm | undefined,
  build: (merged: ListTerm) => Expr,
): Expr[] {
  const prints = new Fingerprints();
  const groups = new Map<string, ListTerm[]>();
  const groupOf = terms.map((term) => {
    const seen = view(term);
    if (!seen || isVolatile(seen.base)) return undefined;
    const key = `${seen.test} ${prints.of(seen.base)}`;
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    return { group, isFirst: group.push(seen) === 1 };
  });
  return terms.flatMap((term, index) => {
    const member = groupOf[index];
    if (!member || member.group.length === 1) return term;
    return member.isFirst
      ? build({ ...member.group[0], constants: member.group.flatMap(({ constants }) => constants) })
      : [];
  });
}
