import { type Column, columnsIn, type Expr, isVolatile } from '../tree/expression.js';
import type { Item } from '../tree/plan.js';
import type { SqlType } from '../types/types.js';
import type { Instruction, Pipeline, Sink, Stage, Step } from './plan.js';

/** Gives the instructions that send some rows down a tail. */
export type Feed = (tail: Tail) => Instruction[];

/** The end of a pipeline. A plan is made from its result down, so each pipeline grows at its front. */
export class Tail {
  private constructor(
    readonly steps: readonly Step[],
    readonly sink: Sink,
    /** The columns that it must be given, by id. */
    private readonly needed: ReadonlySet<number>,
    /** Whether a row may be refused in it or further on, while its record can still be blamed. */
    readonly mayFail: boolean,
  ) {}

  static of(sink: Sink, mayFail = sink.kind === 'stage' && sink.keepsOrigin): Tail {
    return new Tail(
      [],
      sink,
      new Set(
        exprsOfSink(sink)
          .flatMap(columnsIn)
          .map(({ id }) => id),
      ),
      mayFail,
    );
  }

  /** Whether it counts or draws for itself, so that two copies of it would not act as one. */
  get isVolatile(): boolean {
    return this.steps.flatMap(exprsOfStep).some(isVolatile);
  }

  needs(column: Column): boolean {
    return this.needed.has(column.id);
  }

  /** Those of the columns that it needs, each once. */
  neededOf(columns: readonly Column[]): Column[] {
    return unique(columns).filter((column) => this.needs(column));
  }

  after(step: Step): Tail {
    const exprs = exprsOfStep(step);
    const needed = new Set(this.needed);
    if (step.kind === 'compute') for (const { column } of step.items) needed.delete(column.id);
    for (const { id } of exprs.flatMap(columnsIn)) needed.add(id);
    const mayFail =
      step.kind === 'generate' || step.kind === 'probe' || exprs.some(({ children }) => children.length > 0);
    return new Tail([step, ...this.steps], this.sink, needed, this.mayFail || mayFail);
  }

  afterComputing(items: readonly Item[]): Tail {
    const kept = items.filter(
      ({ column, expr }) => expr.kind !== 'column' || (expr.id !== column.id && this.needs(column)),
    );
    return kept.length === 0 ? this : this.after({ kind: 'compute', items: kept });
  }

  from(stage: Stage, columns: readonly (Column | undefined)[]): Pipeline {
    return { source: { kind: 'held', stage, columns }, steps: this.steps, sink: this.sink };
  }
}

export function unique(columns: readonly Column[]): Column[] {
  return [...new Map(columns.map((column) => [column.id, column])).values()];
}

export function exprsOfStep(step: Step): Expr[] {
  switch (step.kind) {
    case 'filter':
      return [step.condition];
    case 'compute':
      return step.items.map(({ expr }) => expr);
    case 'generate':
      return [...step.args];
    case 'probe':
      return [...step.key.map(({ expr }) => expr), ...(step.gate ? [step.gate] : []), step.condition];
  }
}

export function exprsOfSink(sink: Sink): Expr[] {
  if (sink.kind === 'result') return [...sink.columns];
  const parts = [...(sink.key?.parts ?? []), ...(sink.order ?? [])];
  return [
    ...parts.map((part) => ('expr' in part ? part.expr : 'column' in part ? part.column : part)),
    ...sink.values,
  ];
}

/** Far above the ids that the analyzer gives. */
let nextId = 2 ** 40;

/** A column that only the physical plan has. */
export function helperColumn(name: string, type: SqlType): Column {
  return { kind: 'column', id: nextId++, name, type, children: [] };
}
