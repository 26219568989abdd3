import { tryConstantPatterns } from '../analyzer/backtracking.js';
import { Builder } from '../analyzer/builder.js';
import type { Catalog } from '../analyzer/context.js';
import { analyze, type Findings } from '../analyzer/index.js';
import { withDetails } from '../errors/error.js';
import { withinTime } from '../errors/time-limit.js';
import { collectingWarnings, type RaisedWarnings } from '../errors/warnings.js';
import type { ResultShape } from '../formats/writer.js';
import { optimize, runnable } from '../optimizer/index.js';
import { explainPhysical } from '../physical/explain.js';
import type { PhysicalPlan } from '../physical/plan.js';
import { physicalPlan } from '../physical/planner.js';
import { timingOf, waits } from '../physical/timing.js';
import type { Expr } from '../tree/expression.js';
import { isAsync, isPlaceholder } from '../tree/expression.js';
import { expressionsOf, mapExpressions, outputOf, type Plan } from '../tree/plan.js';
import { PlanPrinter } from '../tree/print-plan.js';
import { printQuery } from '../tree/print-syntax.js';
import type { Query } from '../tree/query.js';
import { allNodes, replaceDown, someNode, transformUp } from '../tree/traverse.js';
import type { SqlType } from '../types/types.js';
import type { Settings } from '../values/value.js';
import type { HeldTable } from './tables.js';

export interface ParsedQuery {
  readonly sql: string;
  readonly query: Query;
}

/** A query that is bound to its tables and optimized. Any number of runs can share it. */
export class Program {
  /** The analyzed plan is not kept: it can be as large as the optimized one, and only `explain` shows it. */
  readonly analysis: Findings;
  readonly plan: Plan;
  readonly shape: ResultShape;
  readonly warnings: RaisedWarnings = new Map();
  private readonly physicalPlans = new Map<boolean, PhysicalPlan>();

  constructor(
    private readonly parsed: ParsedQuery,
    readonly catalog: Catalog,
    readonly settings: Settings,
    optimized = true,
    builder = new Builder(settings),
  ) {
    const compile = (): [Findings, Plan] => {
      const { plan: analyzed, ...analysis } = analyze(parsed.query, parsed.sql, catalog, builder);
      if (settings.maxTime) tryConstantPatterns(analyzed);
      return [analysis, (optimized ? optimize : runnable)(analyzed, builder, catalog)];
    };
    try {
      [this.analysis, this.plan] = withinTime(settings.maxTime, 'query', () =>
        collectingWarnings(this.warnings, compile),
      );
    } catch (error) {
      throw withDetails(error, { sql: parsed.sql });
    }
    const columns = outputOf(this.plan).map(({ name, type }) => ({ name, type }));
    this.shape = this.analysis.shape === 'columns' ? { kind: 'columns', columns } : { kind: 'records' };
  }

  get query(): Query {
    return this.parsed.query;
  }

  /** Whether a placeholder is in a part of the plan that is computed before the first record. */
  get holdsPlaceholder(): boolean {
    return allNodes(this.plan).some(
      (node) =>
        !someNode(node, isInputScan) && expressionsOf(node).some((expr) => someNode(expr, isPlaceholder)),
    );
  }

  get callsAsync(): boolean {
    return someNode(this.plan, (node) => expressionsOf(node).some(isAsync));
  }

  /** A copy with an expression in place of each placeholder. */
  filledWith(fill: (parameter: string, type: SqlType) => Expr): Program {
    const filled = (root: Expr): Expr =>
      replaceDown(root, (expr) => (isPlaceholder(expr) ? fill(expr.parameter, expr.type) : undefined));
    const plan = transformUp(this.plan, (node) => mapExpressions(node, filled));
    return Object.assign(Object.create(Program.prototype), this, { plan, physicalPlans: new Map() });
  }

  get sql(): string {
    return this.parsed.sql;
  }

  /** Whether it asks for the input's columns as they are, as a query that only filters does. */
  get givesStar(): boolean {
    const { body } = this.parsed.query;
    if (body.kind !== 'select' || body.items.length > 1 || body.items[0].expression.kind !== 'star')
      return false;
    const names = outputOf(this.plan).map(({ name }) => name);
    return names.length === 1 && this.catalog.input.fields.every(({ name }) => name === names[0]);
  }

  get heldTables(): HeldTable[] {
    return [...this.catalog.tables.keys()].flatMap((name) => this.heldTable(name) ?? []);
  }

  heldTable(name: string | undefined): HeldTable | undefined {
    const table = name === undefined ? undefined : this.catalog.tables.get(name);
    return table && 'records' in table ? (table as HeldTable) : undefined;
  }

  physical(writesInOrder: boolean): PhysicalPlan {
    const plan = this.physicalPlans.get(writesInOrder) ?? physicalPlan(this.plan, writesInOrder);
    this.physicalPlans.set(writesInOrder, plan);
    return plan;
  }

  /** How many times it reads the input. */
  get passes(): number {
    return allNodes(this.plan).filter(isInputScan).length;
  }

  /** Whether its rows, or some of them, wait for the end of the input. */
  get waits(): boolean {
    const readsInput = (plan: Plan): boolean => someNode(plan, isInputScan);
    return someNode(
      this.plan,
      (node) =>
        (waits(node) && readsInput(node)) ||
        (node.kind === 'with' && readsInput(node.children[0])) ||
        (node.kind === 'join' && readsInput(node.children[1])),
    );
  }

  /** Whether the times of its rows move a watermark. */
  get hasWatermark(): boolean {
    return someNode(this.plan, (node) =>
      node.kind === 'aggregate'
        ? node.watermark?.isOrdered === false
        : node.kind === 'distinct' && node.watermark !== undefined,
    );
  }

  /** The first node, from the top, whose rows for one record depend on other records. */
  get statefulNode(): Plan | undefined {
    return allNodes(this.plan).find((node) => someNode(node, isInputScan) && !perRecord(node));
  }

  explain(): string {
    const analyzed = collectingWarnings(new Map(), () =>
      analyze(this.query, this.sql, this.catalog, new Builder(this.settings)),
    );
    const plans = {
      Parsed: printQuery(this.parsed.query),
      Analyzed: new PlanPrinter(this.settings).plan(analyzed.plan),
      Optimized: new PlanPrinter(this.settings, timingOf).plan(this.plan),
      Physical: explainPhysical(this.physical(false), this.settings),
    };
    return Object.entries(plans)
      .map(([phase, text]) => `== ${phase} ==\n${text.trimEnd()}\n`)
      .join('\n');
  }
}

function isInputScan(plan: Plan): boolean {
  return plan.kind === 'scan' && plan.table === undefined;
}

function perRecord(plan: Plan): boolean {
  if (plan.kind === 'with') return !someNode<Plan>(plan.children[0], isInputScan);
  if (plan.kind === 'join')
    return plan.type !== 'right' && plan.type !== 'full' && !someNode<Plan>(plan.children[1], isInputScan);
  return ['scan', 'filter', 'project', 'generate'].includes(plan.kind);
}
