import { chain, type Expr } from '../../tree/expression.js';
import { Fingerprints } from '../../tree/fingerprint.js';
import { termsOf } from '../../tree/traverse.js';
import { canFail } from '../failures.js';
import { chainRule } from '../rule.js';

/** `(a AND b) OR (a AND c)` becomes `a AND (b OR c)`, where a join can find `a` as its key. */
export const factorDisjunctions = chainRule('factor disjunctions', (kind, terms) => {
  if (kind !== 'or' || !terms.some((term) => term.kind === 'and')) return terms;
  const prints = new Fingerprints();
  const branches = terms.map((term) => termsOf<Expr>('and', term));
  const printed = branches.map((branch) => branch.map((part) => prints.of(part)));
  const sets = printed.map((branch) => new Set(branch));
  let leads = true;
  const common = branches[0].filter((part, place) => {
    const print = printed[0][place];
    leads &&= printed.every((branch) => branch[place] === print);
    // A term that can fail must not pass one that may be its guard.
    return leads || (sets.every((set) => set.has(print)) && !canFail(part));
  });
  if (common.length === 0) return terms;
  const taken = new Set(common.map((part) => prints.of(part)));
  const rests = branches.map((branch) =>
    chain(
      'and',
      branch.filter((part) => !taken.has(prints.of(part))),
    ),
  );
  return [chain('and', [...common, chain('or', rests)])];
});
