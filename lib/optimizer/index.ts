import type { Builder } from '../analyzer/builder.js';
import type { Catalog } from '../analyzer/context.js';
import type { Plan } from '../tree/plan.js';
import { decorrelate } from './decorrelation/index.js';
import { dropDeadBranches } from './expressions/drop-dead-branches.js';
import { factorDisjunctions } from './expressions/factor-disjunctions.js';
import { foldConstants } from './expressions/fold-constants.js';
import { mergeEqualities } from './expressions/merge-equalities.js';
import { MERGED_MATCHES, mergeLikes } from './expressions/merge-likes.js';
import { propagateNulls } from './expressions/propagate-nulls.js';
import { removeNeedlessCasts } from './expressions/remove-needless-casts.js';
import { removeNegations } from './expressions/remove-negations.js';
import { shareSubexpressions } from './expressions/share-subexpressions.js';
import { simplifyBooleans } from './expressions/simplify-booleans.js';
import { simplifyLike } from './expressions/simplify-like.js';
import { filterOuterRows, pushFilters } from './filters/push-filters.js';
import { orderJoins } from './joins/order-joins.js';
import { followEventTime } from './plans/follow-event-time.js';
import { inlineTables } from './plans/inline-tables.js';
import { keepTopOfEach } from './plans/keep-top-of-each.js';
import { keepTopRows } from './plans/keep-top-rows.js';
import { liftLimits } from './plans/lift-limits.js';
import { mergeFilters } from './plans/merge-filters.js';
import { mergeProjections } from './plans/merge-projections.js';
import { nullAsFalse } from './plans/null-as-false.js';
import { projectAsyncCalls } from './plans/project-async-calls.js';
import { pruneColumns } from './plans/prune-columns.js';
import { readFields } from './plans/read-fields.js';
import { readStructFields } from './plans/read-struct-fields.js';
import type { Rule } from './rule.js';
import { given } from './vocabulary.js';

interface Batch {
  readonly rules: readonly Rule[];
  /** The batch repeats until nothing changes, at most this often. Every round leaves a correct plan. */
  readonly rounds: number;
}

const SIMPLIFY: Batch = {
  rounds: 20,
  rules: [
    foldConstants,
    // Early, because it can shrink a huge predicate to one node for all the other rules.
    given(['=', '<>', 'in'], mergeEqualities),
    given(['null'], propagateNulls),
    given(['null'], nullAsFalse),
    given(['true', 'false'], simplifyBooleans),
    given(['not'], removeNegations),
    given(['or'], factorDisjunctions),
    given(['case', 'coalesce'], dropDeadBranches),
    given(['cast'], removeNeedlessCasts),
    given(['like'], simplifyLike),
    given(MERGED_MATCHES, mergeLikes),
    mergeFilters,
    liftLimits,
    mergeProjections,
  ],
};

const once = (...rules: Rule[]): Batch => ({ rounds: 1, rules });

const BATCHES: readonly Batch[] = [
  once(inlineTables, followEventTime),
  SIMPLIFY,
  once(filterOuterRows, decorrelate),
  SIMPLIFY,
  once(pushFilters),
  SIMPLIFY,
  once(
    orderJoins,
    keepTopRows,
    readFields,
    readStructFields,
    pruneColumns,
    mergeProjections,
    keepTopOfEach,
    shareSubexpressions,
    projectAsyncCalls,
  ),
];

/** Hears of each rule that changed the plan. */
type Trace = (rule: Rule, plan: Plan) => void;

export function optimize(analyzed: Plan, builder: Builder, catalog: Catalog, trace?: Trace): Plan {
  return rewritten(analyzed, BATCHES, builder, catalog, trace);
}

/** The analyzed plan, with only the changes that it needs to run. */
export function runnable(analyzed: Plan, builder: Builder, catalog: Catalog): Plan {
  return rewritten(
    analyzed,
    [once(inlineTables, followEventTime, decorrelate, projectAsyncCalls)],
    builder,
    catalog,
  );
}

function rewritten(
  analyzed: Plan,
  batches: readonly Batch[],
  builder: Builder,
  catalog: Catalog,
  trace?: Trace,
): Plan {
  let plan = analyzed;
  const lastResults = new Map<Batch, Plan>();
  for (const batch of batches) {
    if (lastResults.get(batch) === plan) continue;
    const { rules, rounds } = batch;
    for (let turn = 0, idle = 0; turn < rounds * rules.length && idle < rules.length; turn++) {
      const rule = rules[turn % rules.length];
      const next = rule.apply(plan, builder, catalog);
      idle = next === plan ? idle + 1 : 0;
      if (next !== plan) trace?.(rule, next);
      plan = next;
    }
    lastResults.set(batch, plan);
  }
  return plan;
}
