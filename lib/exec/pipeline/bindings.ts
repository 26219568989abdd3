import { type Backend, evaluatorFor, projectorFor } from '../../evaluate/index.js';
import type { Cursor } from '../../formats/reader.js';
import type { FieldSlot } from '../../formats/scanner/copier.js';
import { JSON_TEXT, Verbatim } from '../../formats/verbatim.js';
import type { OutputRow } from '../../formats/writer.js';
import { sharing } from '../../optimizer/expressions/share-subexpressions.js';
import { type Column, caseWhen, chain, type Expr, FALSE, TRUE } from '../../tree/expression.js';
import type { Item } from '../../tree/plan.js';
import { largerThan, mapChildren, termsOf } from '../../tree/traverse.js';
import { Sample } from '../../values/traps/sampling.js';
import type { Settings, Value } from '../../values/value.js';
import type { ByteCast } from './byte-casts.js';
import { byteCastIn } from './byte-casts.js';
import { numberWantedOf, textTestIn } from './byte-tests.js';

/** A predicate of more nodes than this decodes each field once, and makes no test on bytes. */
const MOST_NODES_ON_BYTES = 300;

/** A larger filter is run as it stands, since one more copy of it could fill a small heap. */
const MOST_NODES_REWRITTEN = 100_000;

/** Does something with the current row. Anything but `true` from a test drops the row. */
export type Action = (registers: readonly Value[]) => unknown;

/** What may stand in for a field that is only passed on. */
export type Passing = 'values' | 'bytes' | 'text as bytes' | 'objects';

interface Field {
  readonly cursor: Cursor;
  readonly index: number;
}

/**
 * Where each column of one pipeline is: in a register, or still in a cursor. It compiles expressions to
 * ask a cursor for just what they need, so no record is ever built.
 */
export class Bindings {
  readonly registers: Value[] = [];
  private readonly layout = new Map<number, number | (() => Value)>();
  private readonly fields = new Map<number, Field>();
  private standIns = 0;

  constructor(
    readonly backend: Backend,
    private readonly settings: Settings,
  ) {}

  bindField(column: Column, cursor: Cursor, index: number): void {
    this.layout.set(column.id, cursor.field(index));
    this.fields.set(column.id, { cursor, index });
  }

  bindGetter(column: Column, get: () => Value): void {
    this.layout.set(column.id, get);
    this.fields.delete(column.id);
  }

  /** Where the scanner notes an expression that is one of its fields. */
  slotOf(expr: Expr): FieldSlot | undefined {
    const field = expr.kind === 'column' ? this.fields.get(expr.id) : undefined;
    return field?.cursor.slot?.(field.index);
  }

  /** Gives the first of the columns' new registers. */
  allocate(columns: readonly Column[]): number {
    const start = this.registers.length;
    for (const { id } of columns) {
      this.layout.set(id, this.registers.push(null) - 1);
      this.fields.delete(id);
    }
    return start;
  }

  /** As in Spark, a filter stops at its first term that is not true, so an earlier term guards a later one. */
  test(condition: Expr): Action {
    if (largerThan(MOST_NODES_REWRITTEN, [condition])) return this.testEach(termsOf('and', condition));
    const terms = termsOf('and', this.lower([condition])[0]);
    const guarded = terms.map((term, index) =>
      index < terms.length - 1 ? caseWhen(term, TRUE, FALSE) : term,
    );
    return evaluatorFor(chain('and', guarded), this.layout, this.backend);
  }

  /** Binds the items' columns. One that only renames another costs nothing. */
  compute(items: readonly Item[]): Action | undefined {
    const computed = items.filter(({ expr }) => expr.kind !== 'column');
    const renamed = items.flatMap(({ column, expr }) =>
      expr.kind === 'column'
        ? [{ column, place: this.layout.get(expr.id), field: this.fields.get(expr.id) }]
        : [],
    );
    const action = computed.length > 0 ? this.assign(computed) : undefined;
    for (const { column, place, field } of renamed) {
      if (place === undefined) throw new Error(`The plan does not supply the column ${column.name}.`);
      this.layout.set(column.id, place);
      if (field) this.fields.set(column.id, field);
      else this.fields.delete(column.id);
    }
    return action;
  }

  /** Computes each item, a plain column too, into a register of its own. */
  assign(items: readonly Item[]): Action {
    const exprs = this.lower(items.map(({ expr }) => expr));
    const action = projectorFor(exprs, this.layout, this.backend, this.registers, this.registers.length);
    this.allocate(items.map(({ column }) => column));
    return action;
  }

  /** Gives what collects the expressions' values in a row, which it uses again. */
  gather(exprs: readonly Expr[], passing: Passing): (registers: readonly Value[]) => OutputRow {
    return projectorFor(
      this.lower(exprs.map((expr) => this.passed(expr, passing))),
      this.layout,
      this.backend,
    );
  }

  private testEach(terms: readonly Expr[]): Action {
    const decoded = new Map<number, Value>();
    const layout = new Map(this.layout);
    for (const [id, place] of this.layout) {
      if (typeof place === 'number') continue;
      layout.set(id, () => (decoded.has(id) ? decoded : decoded.set(id, place())).get(id) as Value);
    }
    const tests = terms.map((term) => evaluatorFor(term, layout, 'closures'));
    return (registers) => {
      decoded.clear();
      return tests.every((test) => test(registers) === true);
    };
  }

  private passed(expr: Expr, passing: Passing): Expr {
    const field = expr.kind === 'column' && passing !== 'values' ? this.fields.get(expr.id) : undefined;
    if (!field) return expr;
    const { cursor, index } = field;
    const read =
      passing === 'objects' ? cursor.passOn?.(index) : cursor.verbatim?.(index, passing === 'text as bytes');
    // Nothing computes with it: it goes straight to a writer, which knows what it is.
    return read ? this.standIn(expr, expr as Column, read as () => Value) : expr;
  }

  private lower(exprs: readonly Expr[]): Expr[] {
    const lowered = exprs.map((expr) =>
      largerThan(MOST_NODES_ON_BYTES, [expr]) ? expr : this.onBytes(expr, expr),
    );
    const isDecoded = (expr: Expr): boolean =>
      expr.kind === 'column' && typeof this.layout.get(expr.id) === 'function';
    return lowered.map(sharing(lowered, isDecoded, 'decoded'));
  }

  private onBytes(expr: Expr, parent: Expr): Expr {
    const cast = byteCastIn(expr, parent, this.settings);
    if (cast) return this.castOnBytes(expr, cast);
    const text = textTestIn(expr);
    const column = text?.field ?? numberWantedOf(parent, expr);
    const field = column && this.fields.get(column.id);
    if (!field?.cursor[text ? 'test' : 'number'])
      return mapChildren(expr, (child) => this.onBytes(child, expr));
    const { cursor, index } = field;
    const evaluate = evaluatorFor(expr, this.layout, this.backend);
    const slow = (): Value => evaluate(this.registers);
    const signed = (test: () => Value): (() => Value) => (text?.negated ? negation(test) : test);
    const read = text ? cursor.test?.(index, text.test, signed(slow)) : cursor.number?.(index, slow);
    const fast = signed(read as () => Value);
    return this.standIn(expr, column as Column, text?.test.kind === 'equals' ? sampling(slow, fast) : fast);
  }

  private castOnBytes(expr: Expr, { field: column, read }: ByteCast): Expr {
    const field = this.fields.get(column.id);
    const readBytes = field?.cursor.verbatim?.(field.index, false);
    if (!readBytes) return expr;
    const evaluate = evaluatorFor(expr, this.layout, this.backend);
    return this.standIn(expr, column, () => {
      const text = readBytes();
      return (
        (text instanceof Verbatim && text.form !== JSON_TEXT ? read(text) : undefined) ??
        evaluate(this.registers)
      );
    });
  }

  /** A new column whose value `read` gives in place of `expr`. It has the field's name, for errors. */
  private standIn(expr: Expr, field: Column, read: () => Value): Column {
    const id = -++this.standIns;
    this.layout.set(id, read);
    return { ...field, id, type: expr.type };
  }
}

/** Only the kernel warns of an equality that cannot hold, so it is given a sample of the rows. */
function sampling(kernel: () => Value, onBytes: () => Value): () => Value {
  const sample = new Sample();
  return () => (sample.picksNext() ? kernel() : onBytes());
}

function negation(test: () => Value): () => Value {
  return () => {
    const holds = test();
    return holds === null ? null : !holds;
  };
}
