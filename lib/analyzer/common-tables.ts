import { outputOf, type Plan } from '../tree/plan.js';
import type { CommonTable } from '../tree/query.js';
import { allNodes } from '../tree/traverse.js';
import { foldName } from '../types/traits.js';
import { at, type Context, type Relation } from './context.js';
import { aliased } from './from.js';
import { allowingRows, analyzeRecursive } from './recursion.js';
import type { Scope } from './scope.js';

/** The tables of one WITH. Each is analyzed when it is first named, and computed once however often it is read. */
export class CommonTables {
  /** In it, the tables can be named. */
  readonly context: Context;
  /** Those that have been named. Each comes after those that it reads. */
  private readonly used: { readonly id: number; readonly definition: Plan }[] = [];

  constructor(tables: readonly CommonTable[], around: Context, outer: Scope | undefined) {
    let context = around;
    for (const table of tables) {
      // Each sees only those before it, so `WITH t AS (SELECT … FROM t)` reads the input.
      const earlier = context;
      const read = this.reader(earlier, () =>
        at(table.query.span, () => analyzeDefinition(table, earlier, outer)),
      );
      context = {
        ...earlier,
        commonTables: new Map(earlier.commonTables).set(foldName(table.alias.name), read),
      };
    }
    this.context = context;
  }

  /** A plan that may read the tables, with their definitions. */
  around(body: Plan): Plan {
    return this.used.reduceRight<Plan>((inner, { id, definition }) => {
      const limits = allNodes(inner).map(
        (node) => (node.kind === 'reference' && node.id === id && node.maxRows) || 0,
      );
      const allowed = limits.reduce((most, limit) => Math.max(most, limit));
      return { kind: 'with', id, children: [allowingRows(definition, allowed), inner] };
    }, body);
  }

  private reader({ builder }: Context, analyze: () => Relation): () => Relation {
    const id = builder.tableId();
    let table: Relation | undefined;
    return () => {
      if (!table) {
        table = analyze();
        this.used.push({ id, definition: table.plan });
      }
      const output = outputOf(table.plan);
      const columns = output.map((column) => builder.copy(column));
      const positions = output.map((_, position) => position);
      return {
        plan: { kind: 'reference', id, columns, positions, children: [] },
        entries: table.entries.map((entry) => ({ ...entry, value: columns[output.indexOf(entry.value)] })),
      };
    };
  }
}

function analyzeDefinition(table: CommonTable, context: Context, outer: Scope | undefined): Relation {
  const relation = table.recursion
    ? analyzeRecursive(table, context, outer)
    : context.analyzeQuery(table.query, context, outer);
  return aliased(relation, table.alias);
}
