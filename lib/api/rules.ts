import { withDetails } from '../errors/error.js';
import { RuleSet } from '../exec/rules/rule-set.js';
import { parseQuery } from '../parser/index.js';
import { BY_NAME, COMPILE_CHECKS, checkAgainst, invalidOption, RUN_CHECKS } from './check-options.js';
import type { CompileOptions, InputRecord, RunOptions } from './options.js';
import { partsOf, resolveRunOptions } from './prepare.js';
import { RecordTester } from './record-tester.js';

/** They apply to each rule. `onError` is called once for each rule that a record fails in, and is not awaited. */
export type RulesOptions = Omit<CompileOptions, 'watermark' | 'tables' | 'files'> &
  Pick<RunOptions, 'onError' | 'maxRecordSize'> & {
    /** Lookup tables by name. */
    readonly tables?: Readonly<Record<string, Iterable<object>>> | undefined;
  };

/** Many conditions, tested on a record at once. The methods need no `this`. */
export interface Rules {
  /** How many rules there are. */
  readonly size: number;
  /** The ids of the rules that give a row for this record, in the order in which they were first set. */
  match(record: InputRecord): string[];
  /** Adds or replaces a rule. If it throws, nothing has changed. */
  set(id: string, sql: string): void;
  /** Gives whether there was such a rule. */
  delete(id: string): boolean;
}

/**
 * Compiles a set of rules, each a query that `test` would take. Of the rules that ask for a field to equal
 * some value, a record meets only those that it can match.
 *
 * @example
 * const rules = compileRules({ large: 'WHERE total > 100', foreign: "WHERE country <> 'DE'" });
 * rules.match({ total: 250, country: 'DE' }); // ['large']
 *
 * @throws {SqlxError} If a rule or an option is wrong. The error's `source` is the rule's id.
 */
export function compileRules(
  rules: Readonly<Record<string, string>> | ReadonlyMap<string, string> = {},
  options: RulesOptions = {},
): Rules {
  const { watermark: _watermark, files: _files, ...checks } = COMPILE_CHECKS;
  checkAgainst({ ...checks, onError: RUN_CHECKS.onError, maxRecordSize: RUN_CHECKS.maxRecordSize }, options);
  if (!(rules instanceof Map || BY_NAME[1](rules)))
    throw invalidOption('The rules must be an object or a Map, by id.');
  if (Object.values(options.tables ?? {}).some((rows) => typeof rows === 'string'))
    throw invalidOption("A rule set's tables must be arrays of objects, not files.");
  const resolved = resolveRunOptions(options);
  const ruleSet = new RuleSet(partsOf('', options), resolved, (program) => {
    const tester = new RecordTester(program, { ...resolved, onError: 'fail' });
    return (record) => tester.count(record as InputRecord, false) > 0;
  });

  const set = (id: string, sql: string): void => {
    if (typeof id !== 'string' || typeof sql !== 'string')
      throw invalidOption("A rule's id and query must be strings.");
    try {
      ruleSet.set(id, { sql, query: parseQuery(sql) });
    } catch (error) {
      throw withDetails(error, { source: id });
    }
  };
  for (const [id, sql] of rules instanceof Map ? rules : Object.entries(rules)) set(id, sql);
  return {
    get size() {
      return ruleSet.size;
    },
    match: (record) => ruleSet.match(record),
    set,
    delete: (id) => ruleSet.delete(id),
  };
}
