import { Builder } from '../analyzer/builder.js';
import type { Catalog } from '../analyzer/context.js';
import { type Analysis, analyze } from '../analyzer/index.js';
import { withDetails } from '../errors/error.js';
import { collectingWarnings, type RaisedWarnings } from '../errors/warnings.js';
import type { ResultShape } from '../formats/writer.js';
import { timingOf, waits } from '../operators/planning.js';
import { optimize } from '../optimizer/index.js';
import { isVolatile } from '../tree/expression.js';
import { expressionsOf, outputOf, type Plan } from '../tree/plan.js';
import { PlanPrinter } from '../tree/print-plan.js';
import { printQuery } from '../tree/print-syntax.js';
import type { Query } from '../tree/query.js';
import { allNodes, someNode } from '../tree/traverse.js';
import type { Settings } from '../values/value.js';

export interface ParsedQuery {
  readonly sql: string;
  readonly query: Query;
}

/** A query that is bound to its tables and optimized. Any number of runs can share it. */
export class Program {
  readonly analysis: Analysis;
  readonly plan: Plan;
  readonly shape: ResultShape;
  readonly warnings: RaisedWarnings = new Map();

  constructor(
    private readonly parsed: ParsedQuery,
    readonly catalog: Catalog,
    readonly settings: Settings,
    optimized = true,
  ) {
    const builder = new Builder(settings);
    try {
      this.analysis = collectingWarnings(this.warnings, () =>
        analyze(parsed.query, parsed.sql, catalog, builder),
      );
      this.plan = optimized
        ? collectingWarnings(this.warnings, () => optimize(this.analysis.plan, builder))
        : this.analysis.plan;
    } catch (error) {
      throw withDetails(error, { sql: parsed.sql });
    }
    const columns = outputOf(this.plan).map(({ name, type }) => ({ name, type }));
    this.shape = this.analysis.shape === 'columns' ? { kind: 'columns', columns } : { kind: 'records' };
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
      (node) => (waits(node) && readsInput(node)) || (node.kind === 'join' && readsInput(node.children[1])),
    );
  }

  /** The first node, from the top, whose rows for one record depend on other records. */
  get statefulNode(): Plan | undefined {
    return allNodes(this.plan).find((node) => someNode(node, isInputScan) && !perRecord(node));
  }

  /** Whether threads can run it on splits of the input: record by record, up to the result or to one GROUP BY. */
  get parallel(): 'rows' | 'groups' | undefined {
    const nodes = allNodes(this.plan);
    if (
      nodes.some((node) => node.children.length > 1 || expressionsOf(node).some(isVolatile)) ||
      this.passes !== 1
    )
      return undefined;
    const first = nodes.findLast((node) => !perRecord(node));
    if (!first) return 'rows';
    return first.kind === 'aggregate' && !first.watermark ? 'groups' : undefined;
  }

  explain(): string {
    const plans = {
      Parsed: printQuery(this.parsed.query),
      Analyzed: new PlanPrinter(this.settings).plan(this.analysis.plan),
      Optimized: new PlanPrinter(this.settings, timingOf).plan(this.plan),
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
  if (plan.kind === 'join')
    return plan.type !== 'right' && plan.type !== 'full' && !someNode<Plan>(plan.children[1], isInputScan);
  return ['scan', 'filter', 'project', 'generate'].includes(plan.kind);
}
