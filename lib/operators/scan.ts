import { type Backend, evaluatorFor, projectorFor } from '../evaluate/index.js';
import type { RecordCursor, WantedField } from '../formats/reader.js';
import { sharing } from '../optimizer/expressions/share-subexpressions.js';
import type { Column, Expr } from '../tree/expression.js';
import { outputOf, type Plan, type Scan } from '../tree/plan.js';
import { largerThan, mapChildren } from '../tree/traverse.js';
import { isUntyped } from '../types/traits.js';
import type { Value } from '../values/value.js';
import { numberWantedOf, textTestIn } from './byte-tests.js';
import type { Emit } from './operator.js';
import { conditionFor } from './stateless.js';

/** A scan with the filter and projection right above it. They run on the reader's cursor, and build no record. */
export interface FusedScan {
  readonly scan: Scan;
  readonly condition: Expr | undefined;
  readonly outputs: readonly Expr[];
}

/** Where a scan's records come from. */
export interface Feed {
  readonly cursor: RecordCursor;
  fact(name: string): () => Value;
  /** Whether the result's writer takes this cursor's `verbatim` values. */
  readonly copies: boolean;
}

/** A predicate of more nodes than this decodes each field once, and makes no test on bytes. */
const MOST_NODES_ON_BYTES = 300;

export function fuse(plan: Plan): FusedScan | undefined {
  const filtered = plan.kind === 'project' ? plan.children[0] : plan;
  const scan = filtered.kind === 'filter' ? filtered.children[0] : filtered;
  if (scan.kind !== 'scan') return undefined;
  const outputs = plan.kind === 'project' ? plan.items.map(({ expr }) => expr) : outputOf(scan);
  return { scan, outputs, condition: filtered.kind === 'filter' ? filtered.condition : undefined };
}

export function wantedFields({ reads }: Scan): WantedField[] {
  return reads.flatMap((read) => ('path' in read ? [{ path: read.path, type: read.column.type }] : []));
}

/** Gives what handles the cursor's current record. `isResult` says that `emit` is the result's writer. */
export function scanning(
  { scan, condition, outputs }: FusedScan,
  feed: Feed,
  isResult: boolean,
  backend: Backend,
  emit: Emit,
): () => void {
  const binding = new CursorBinding(scan, feed, backend);
  const test = condition && conditionFor(binding.lower([condition])[0], binding.layout, backend);
  const passed = outputs.map((output) => (isResult && feed.copies && binding.verbatim(output)) || output);
  const compute = projectorFor(binding.lower(passed), binding.layout, backend);
  const { checks } = binding;
  const declared: Value[] = checks.map(() => null);
  return () => {
    for (let index = 0; index < checks.length; index++) declared[index] = checks[index]();
    if (!test || test(declared) === true) emit(compute(declared));
  };
}

/** Rewrites expressions over a scan's columns to ask a cursor for just what they need. */
class CursorBinding {
  readonly layout = new Map<number, number | (() => Value)>();
  /** Reads each declared column. They are read for every record, because that is what checks them. */
  readonly checks: (() => Value)[] = [];
  private readonly fieldIndexes = new Map<Column, number>();
  private readonly cursor: RecordCursor;

  constructor(
    { reads }: Scan,
    feed: Feed,
    private readonly backend: Backend,
  ) {
    this.cursor = feed.cursor;
    for (const read of reads) {
      const { column } = read;
      if ('path' in read) this.fieldIndexes.set(column, this.fieldIndexes.size);
      const get = 'path' in read ? this.cursor.field(this.fieldIndexes.size - 1) : feed.fact(read.fact);
      this.layout.set(column.id, 'path' in read && !isUntyped(column.type) ? this.checks.push(get) - 1 : get);
    }
  }

  lower(exprs: readonly Expr[]): Expr[] {
    const lowered = exprs.map((expr) =>
      largerThan(MOST_NODES_ON_BYTES, [expr]) ? expr : this.onBytes(expr, expr),
    );
    const isDecoded = (expr: Expr): boolean =>
      expr.kind === 'column' && typeof this.layout.get(expr.id) === 'function';
    return lowered.map(sharing(lowered, isDecoded, 'decoded'));
  }

  verbatim(expr: Expr): Expr | undefined {
    const index = expr.kind === 'column' && isUntyped(expr.type) ? this.fieldIndexes.get(expr) : undefined;
    const read = index === undefined ? undefined : this.cursor.verbatim?.(index);
    // Nothing computes with it: it goes straight to the writer, which knows what it is.
    return read && this.standIn(expr, expr as Column, read as () => Value);
  }

  private onBytes(expr: Expr, parent: Expr): Expr {
    const text = textTestIn(expr);
    const field = text?.field ?? numberWantedOf(parent, expr);
    const index = field && this.fieldIndexes.get(field);
    if (!field || index === undefined) return mapChildren(expr, (child) => this.onBytes(child, expr));

    const evaluate = evaluatorFor(expr, this.layout, this.backend);
    const slow = (): Value => evaluate([]);
    const read = text ? this.textTest(index, text, slow) : this.cursor.number?.(index, slow);
    return read ? this.standIn(expr, field, read) : expr;
  }

  private textTest(
    index: number,
    { test, negated }: NonNullable<ReturnType<typeof textTestIn>>,
    slow: () => Value,
  ): (() => Value) | undefined {
    const positive = this.cursor.test?.(index, test, negated ? negation(slow) : slow);
    return positive && negated ? negation(positive) : positive;
  }

  /** A new column whose value `read` gives in place of `expr`. It has the field's name, for errors. */
  private standIn(expr: Expr, field: Column, read: () => Value): Column {
    const id = -1 - this.layout.size;
    this.layout.set(id, read);
    return { ...field, id, type: expr.type };
  }
}

function negation(test: () => Value): () => Value {
  return () => {
    const holds = test();
    return holds === null ? null : !holds;
  };
}
