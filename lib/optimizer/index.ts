import type { Builder } from '../analyzer/builder.js';
import type { Plan } from '../tree/plan.js';
import { decorrelate } from './decorrelation/index.js';
import { dropDeadBranches } from './expressions/drop-dead-branches.js';
import { foldConstants } from './expressions/fold-constants.js';
import { mergeEqualities } from './expressions/merge-equalities.js';
import { mergeLikes } from './expressions/merge-likes.js';
import { propagateNulls } from './expressions/propagate-nulls.js';
import { removeNeedlessCasts } from './expressions/remove-needless-casts.js';
import { removeNegations } from './expressions/remove-negations.js';
import { shareSubexpressions } from './expressions/share-subexpressions.js';
import { simplifyBooleans } from './expressions/simplify-booleans.js';
import { simplifyLike } from './expressions/simplify-like.js';
import { followEventTime } from './plans/follow-event-time.js';
import { inlineTables } from './plans/inline-tables.js';
import { keepTopOfEach } from './plans/keep-top-of-each.js';
import { keepTopRows } from './plans/keep-top-rows.js';
import { liftLimits } from './plans/lift-limits.js';
import { mergeFilters } from './plans/merge-filters.js';
import { mergeProjections } from './plans/merge-projections.js';
import { nullAsFalse } from './plans/null-as-false.js';
import { pruneColumns } from './plans/prune-columns.js';
import { pushFilters } from './plans/push-filters.js';
import { readFields } from './plans/read-fields.js';
import { streamTheInput } from './plans/stream-the-input.js';
import type { Rule } from './rule.js';

interface Batch {
  readonly rules: readonly Rule[];
  /** The batch repeats until nothing changes, at most this often. Every round leaves a correct plan. */
  readonly rounds: number;
}

const ESSENTIAL: Batch = { rounds: 1, rules: [inlineTables, followEventTime, decorrelate] };

const BATCHES: readonly Batch[] = [
  ESSENTIAL,
  {
    rounds: 20,
    rules: [
      foldConstants,
      // Early, because it can shrink a huge predicate to one node for all the other rules.
      mergeEqualities,
      propagateNulls,
      nullAsFalse,
      simplifyBooleans,
      removeNegations,
      dropDeadBranches,
      removeNeedlessCasts,
      simplifyLike,
      mergeLikes,
      pushFilters,
      mergeFilters,
      liftLimits,
      mergeProjections,
      streamTheInput,
    ],
  },
  {
    rounds: 1,
    rules: [keepTopRows, readFields, pruneColumns, mergeProjections, keepTopOfEach, shareSubexpressions],
  },
];

export interface OptimizerOptions {
  /** The bytes of each table by name, and of the input under `undefined`. An input of no size is live. */
  readonly sizes?: ReadonlyMap<string | undefined, number> | undefined;
  /** Hears of each rule that changed the plan. */
  readonly trace?: ((rule: Rule, plan: Plan) => void) | undefined;
}

export function optimize(analyzed: Plan, builder: Builder, options: OptimizerOptions = {}): Plan {
  return rewritten(analyzed, BATCHES, builder, options);
}

/** The analyzed plan, with only the changes that it needs to run. */
export function runnable(analyzed: Plan, builder: Builder): Plan {
  return rewritten(analyzed, [ESSENTIAL], builder, {});
}

function rewritten(
  analyzed: Plan,
  batches: readonly Batch[],
  builder: Builder,
  { trace }: OptimizerOptions,
): Plan {
  let plan = analyzed;
  for (const { rules, rounds } of batches) {
    for (let turn = 0, idle = 0; turn < rounds * rules.length && idle < rules.length; turn++) {
      const rule = rules[turn % rules.length];
      const next = rule.apply(plan, builder);
      idle = next === plan ? idle + 1 : 0;
      if (next !== plan) trace?.(rule, next);
      plan = next;
    }
  }
  return plan;
}
