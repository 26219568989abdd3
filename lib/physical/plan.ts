// A physical plan is a list of instructions over pipelines. A pipeline takes rows from a source through
// steps that hold no state, and ends in a stage, whose operator does, or in the result.

import type { Operator, OperatorContext } from '../operators/operator.js';
import type { Column, Expr } from '../tree/expression.js';
import type { Generate, Item, Scan } from '../tree/plan.js';
import type { SortDirection } from '../tree/query.js';
import type { SqlType } from '../types/types.js';

export type PhysicalPlan = readonly Instruction[];

export type Instruction =
  /** Runs the pipeline on all of a table's records, or on the rows that its stage has held back. */
  | { readonly kind: 'run'; readonly pipeline: Pipeline }
  /** Where the join's table has spilled, matches the rows that have waited for it. */
  | { readonly kind: 'catch up'; readonly probe: Probe }
  | { readonly kind: 'free'; readonly stage: Stage }
  /** Runs the body for as long as the last round of a recursion has given rows. */
  | {
      readonly kind: 'repeat';
      readonly rounds: Stage;
      readonly previous: Stage;
      readonly body: PhysicalPlan;
    };

export interface Pipeline {
  readonly source: Scan | Held;
  readonly steps: readonly Step[];
  readonly sink: Sink;
}

/** A stage's rows. */
export interface Held {
  readonly kind: 'held';
  readonly stage: Stage;
  /** By position in its rows. */
  readonly columns: readonly (Column | undefined)[];
}

export type Step =
  | { readonly kind: 'filter'; readonly condition: Expr }
  | { readonly kind: 'compute'; readonly items: readonly Item[] }
  | Omit<Generate, 'children'>
  | Probe;

/** Looks each row up in a join's table. */
export interface Probe {
  readonly kind: 'probe';
  readonly type: 'inner' | 'left' | 'single' | 'first' | 'mark';
  readonly table: Stage;
  readonly key: readonly MatchKey[];
  /** A row for which this is not true matches nothing. */
  readonly gate: Expr | undefined;
  readonly condition: Expr;
  /** What is left of the condition where the keys are surely equal. */
  readonly residue: Expr | undefined;
  /** For a `mark`, the column that says whether there was a match. */
  readonly mark: Column | undefined;
  /** Whether the table must know which of its rows have been matched. */
  readonly notesMatches: boolean;
  /** The way that rows take where the table has spilled. */
  readonly detour: () => Detour;
}

export interface Detour {
  /** Takes the rows in place of the probe. */
  readonly waiting: Stage;
  /** These two run for each partition, and end in a sort that restores the order. */
  readonly matching: Pipeline;
  readonly unmatched: Pipeline | undefined;
  /** From that sort on. */
  readonly rest: Pipeline;
}

export type Sink = Stage | Result;

export interface Result {
  readonly kind: 'result';
  readonly columns: readonly Column[];
}

export interface OrderKey extends SortDirection {
  readonly column: Column;
}

export interface MatchKey {
  readonly expr: Expr;
  /** The type that both sides are compared as. */
  readonly type: SqlType;
  readonly nullMatches: boolean;
  readonly meetsDate: boolean;
}

/** What an entry's key is made of, and what for. */
export type Key =
  | { readonly purpose: 'equality'; readonly parts: readonly Column[] }
  | { readonly purpose: 'order'; readonly parts: readonly OrderKey[] }
  | { readonly purpose: 'match'; readonly parts: readonly MatchKey[] };

/** An operator, with the entries that it takes. */
export interface Stage {
  readonly kind: 'stage';
  /** For `--explain`. */
  readonly name: string;
  readonly key?: Key;
  /** A second key, which becomes the entry's first value. */
  readonly order?: readonly OrderKey[];
  readonly values: readonly Column[];
  /** Whether each entry says which record it came from, since its row may yet fail. */
  readonly keepsOrigin: boolean;
  /** Where its rows go. Once that wants no more, neither does this. */
  readonly consumer: Sink | undefined;
  /** The pipeline that takes its rows as they become ready, unless they all wait for the end. */
  live?: Pipeline;
  /** Where its entries are the rows of closed time windows: what finishes with them, each time that some have closed. */
  perWindow?: PhysicalPlan;
  /** Whether it is a `Sort`, whose rows several threads can take in slices. */
  readonly isSliced?: boolean;
  /** Whether its watermark may keep up with that of the stage before it. */
  readonly followsWindows?: boolean;
  create(context: OperatorContext): Operator;
}

/** The instructions, those of loops included. */
export function allInstructions(plan: PhysicalPlan): Instruction[] {
  return plan.flatMap((instruction) =>
    instruction.kind === 'repeat' ? [instruction, ...allInstructions(instruction.body)] : [instruction],
  );
}

export function pipelinesOf(plan: PhysicalPlan): Pipeline[] {
  return allInstructions(plan).flatMap((instruction) =>
    instruction.kind === 'run' ? [instruction.pipeline] : [],
  );
}

/** The pipeline up to the probe at `index`, where its rows then wait. */
export function cutAt({ source, steps }: Pipeline, index: number): Pipeline {
  return { source, steps: steps.slice(0, index), sink: (steps[index] as Probe).detour().waiting };
}
