import { Builder } from '../../analyzer/builder.js';
import { isRowError, SqlxError, withDetails } from '../../errors/error.js';
import { withinTime } from '../../errors/time-limit.js';
import { closureFor } from '../../evaluate/closures.js';
import type { Evaluator } from '../../evaluate/layout.js';
import { OPEN_SCHEMA } from '../../formats/schema.js';
import { parseQuery } from '../../parser/index.js';
import type { Literal } from '../../tree/expression.js';
import {
  builtInCall,
  type Column,
  conjunctsOf,
  type Expr,
  isPlaceholder,
  substitute,
  TRUE,
} from '../../tree/expression.js';
import type { Plan } from '../../tree/plan.js';
import { replaceDown } from '../../tree/traverse.js';
import { isUntyped } from '../../types/traits.js';
import type { SqlType } from '../../types/types.js';
import type { Value } from '../../values/value.js';
import type { RunOptions } from '../options.js';
import { type ParsedQuery, Program } from '../program.js';
import { refuseState } from '../single-records.js';
import type { StatementParts } from '../statement.js';
import { EqualityIndex, type Filing } from './equality-index.js';
import type { Form } from './form.js';
import { formOf, indexOfParameter, parameterAt } from './form.js';
import { SharedRecord } from './shared-record.js';

type Test = (record: unknown) => boolean;

interface Rule {
  readonly id: string;
  readonly order: number;
  readonly test: Test;
  /** For the parameters of its form. */
  readonly values: readonly Literal[];
  filing?: Filing | undefined;
}

/** A compiled form, or a rule that has been compiled as it is. */
interface Compiled {
  /** Absent where it does more than filter. */
  readonly condition: Expr | undefined;
  readonly test: Test;
}

const MOST_FORMS_KEPT = 1024;
const NO_ROW: readonly Value[] = [];

/** Rules that only filter are bare conditions over one shared record. Any other runs as a query of its own. */
export class RuleSet {
  private readonly rules = new Map<string, Rule>();
  private readonly unindexed = new Set<Rule>();
  private readonly index: EqualityIndex<Rule>;
  private readonly record: SharedRecord;
  /** One for all the rules, which so share their functions' signatures and casts. */
  private readonly builder: Builder;
  /** The fields of a schema, which are checked whether or not a rule looks at them. */
  private readonly declared = new Set<() => Value>();
  private readonly forms = new Map<string, Compiled | undefined>();
  /** Those of the rule that is being tested. */
  private values: readonly Literal[] = [];
  private added = 0;

  constructor(
    private readonly parts: Omit<StatementParts, keyof ParsedQuery>,
    private readonly options: RunOptions,
    private readonly testOf: (program: Program) => Test,
  ) {
    const { settings } = parts;
    this.builder = new Builder(settings);
    this.record = new SharedRecord({ ...options.reading, settings, scanner: options.tuning.scanner });
    this.index = new EqualityIndex(this.record.layout, settings);
  }

  get size(): number {
    return this.rules.size;
  }

  set(id: string, parsed: ParsedQuery): void {
    const form = formOf(parsed);
    const { condition, test } = this.compiledForm(form) ?? this.compiledRule(parsed);
    const rule: Rule = { id, order: this.rules.get(id)?.order ?? this.added++, test, values: form.values };
    this.delete(id);
    this.rules.set(id, rule);
    rule.filing =
      condition &&
      this.index.add(
        rule,
        filled(condition, (index) => form.values[index]),
      );
    if (!rule.filing) this.unindexed.add(rule);
  }

  delete(id: string): boolean {
    const rule = this.rules.get(id);
    if (!rule) return false;
    if (rule.filing) this.index.remove(rule, rule.filing);
    this.unindexed.delete(rule);
    return this.rules.delete(id);
  }

  match(record: unknown): string[] {
    const { maxTime } = this.parts.settings;
    const candidates = [...this.unindexed];
    try {
      this.record.moveTo(record);
      for (const read of this.declared) read();
      withinTime(maxTime, 'row', () => this.index.collect(candidates));
    } catch (error) {
      this.refuse(error, record, undefined);
      return [];
    }
    const ids: string[] = [];
    for (const { id, test, values } of candidates.sort((left, right) => left.order - right.order)) {
      this.values = values;
      try {
        if (withinTime(maxTime, 'row', () => test(record))) ids.push(id);
      } catch (error) {
        this.refuse(error, record, id);
      }
    }
    return ids;
  }

  private refuse(error: unknown, record: unknown, id: string | undefined): void {
    if (!isRowError(error)) throw error;
    const { onError } = this.options;
    if (onError === 'skip') return;
    const located = withDetails(error, { source: id, record }) as SqlxError;
    if (onError === 'fail') throw located;
    onError(located);
  }

  private compiledForm({ sql, key, values }: Form): Compiled | undefined {
    if (this.forms.has(key)) return this.forms.get(key);
    let compiled: Compiled | undefined;
    try {
      const condition = this.conditionOf(this.programOf({ sql, query: parseQuery(sql) }, values).plan);
      compiled = condition && { condition, test: this.testOfCondition(condition) };
    } catch (error) {
      // If the rule is at fault, its own text will show where.
      if (!(error instanceof SqlxError)) throw error;
    }
    if (this.forms.size === MOST_FORMS_KEPT) this.forms.clear();
    this.forms.set(key, compiled);
    return compiled;
  }

  private compiledRule(parsed: ParsedQuery): Compiled {
    const program = this.programOf(parsed, []);
    const condition = this.conditionOf(program.plan);
    return { condition, test: condition ? this.testOfCondition(condition) : this.testOf(program) };
  }

  private programOf(parsed: ParsedQuery, values: readonly Literal[]): Program {
    const { parts } = this;
    const open = new Map(values.map((value, index) => [parameterAt(index), value]));
    const catalog = {
      ...parts,
      input: parts.declared ?? OPEN_SCHEMA,
      params: new Map([...parts.params, ...open]),
      placeholders: new Set(open.keys()),
    };
    const program = new Program(parsed, catalog, parts.settings, true, this.builder);
    refuseState(program, 'as a rule');
    return program;
  }

  /** For a plan that only filters the input: its condition, over the shared record's columns. */
  private conditionOf(plan: Plan): Expr | undefined {
    const picks = plan.kind === 'project' && plan.items.every(({ expr }) => expr.children.length === 0);
    const filtered = picks ? plan.children[0] : plan;
    const scan = filtered.kind === 'filter' ? filtered.children[0] : filtered;
    if (scan.kind !== 'scan' || scan.table !== undefined) return undefined;
    const columns = new Map<number, Column>();
    for (const read of scan.reads) {
      if (!('path' in read)) return undefined;
      const column = this.record.columnFor(read.path, read.column);
      columns.set(read.column.id, column);
      if (!isUntyped(column.type)) this.declared.add(this.record.layout.get(column.id) as () => Value);
    }
    return filtered.kind === 'filter' ? substitute(filtered.condition, columns) : TRUE;
  }

  /** As in any filter, the first term that is not true ends the test. */
  private testOfCondition(condition: Expr): Test {
    const current = (index: number, type: SqlType): Expr =>
      builtInCall(':', type, [], () => this.values[index].value);
    let terms: Evaluator[] | undefined;
    return () => {
      terms ??= conjunctsOf(filled(condition, current)).map((term) => closureFor(term, this.record.layout));
      return terms.every((term) => term(NO_ROW) === true);
    };
  }
}

function filled(condition: Expr, fill: (index: number, type: SqlType) => Expr): Expr {
  return replaceDown(condition, (expr) =>
    isPlaceholder(expr) ? fill(indexOfParameter(expr.parameter), expr.type) : undefined,
  );
}
