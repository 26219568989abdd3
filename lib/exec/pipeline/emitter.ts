import type { ObjectRows } from '../../batch/batch.js';
import { Page } from '../../batch/page.js';
import type { Cursor } from '../../formats/reader.js';
import type { OutputRow, RowTemplate } from '../../formats/writer.js';
import type { Stage } from '../../physical/plan.js';
import type { Cutoff } from '../../state/cutoff.js';
import type { Expr } from '../../tree/expression.js';
import type { Sample } from '../../values/traps/sampling.js';
import type { Value } from '../../values/value.js';
import type { Passing } from './bindings.js';
import { Copying, type Sources } from './copying.js';
import { EntryWriter } from './entry-writer.js';

export type ObjectOf = (row: OutputRow) => unknown;

/** Where the rows of the result are written. */
export interface ResultTarget {
  readonly output: Page | ObjectRows;
  readonly passing: Passing;
  readonly template?: RowTemplate | undefined;
  /** Present where the output is objects: what `write` adds to it. */
  readonly objectOf?: ObjectOf;
  write(row: OutputRow): void;
}

/** The copier's rows are moved to the output once they take this many bytes. */
const MOST_COPIED = 32 * 1024;

/** The end of a pipeline. It has the copier make each row that it can, and the plain writer the others. */
export class Emitter {
  private readonly registers: Value[];
  readonly gather: (registers: readonly Value[]) => OutputRow;
  private cutoffKey: Cutoff['key'] = undefined;

  private constructor(
    private readonly target: ResultTarget,
    exprs: readonly Expr[],
    { bindings }: Sources,
    private readonly copying: Copying | undefined,
    /** Picks the rows that the plain writer must see. */
    private readonly sample?: Sample,
    private readonly cutoff?: Cutoff,
  ) {
    this.registers = bindings.registers;
    this.gather = copying ? (registers) => copying.row(registers) : bindings.gather(exprs, target.passing);
  }

  static toResult(result: ResultTarget, exprs: readonly Expr[], sources: Sources): Emitter {
    const copying = result.template && Copying.ofRows(exprs, result.template, sources);
    return new Emitter(result, exprs, sources, copying);
  }

  /** `exprOf` gives what to compute for each column that the stage takes. */
  static toStage(
    stage: Stage,
    exprOf: (column: Expr) => Expr,
    sources: Sources,
    { cursor, cutoff, keepsObjects }: { cursor: Cursor; cutoff: Cutoff | undefined; keepsObjects: boolean },
  ): Emitter {
    const output = new Page();
    output.keepsObjects = keepsObjects;
    const writer = new EntryWriter(
      stage,
      output,
      stage.keepsOrigin ? cursor : undefined,
      sources.settings,
      cutoff,
    );
    const exprs = writer.exprs.map(exprOf);
    const copying = Copying.ofEntries(stage, exprs, (expr) => writer.indexOf(expr), sources);
    const target = { output, passing: 'text as bytes', write: writer.write.bind(writer) } as const;
    return new Emitter(target, exprs, sources, copying, writer.sample, cutoff);
  }

  get output(): Page | ObjectRows {
    return this.target.output;
  }

  /** What the output's length will be after `flush`. */
  get length(): number {
    return this.target.output.length + (this.copying?.copier.length ?? 0);
  }

  /** Writes the current row, and maybe those of up to `more` records after it. It gives how many it wrote. */
  emit(more: number): number {
    const copied = this.copying ? this.copy(this.copying, more) : 0;
    if (copied > 0) return copied;
    this.flush();
    this.target.write(this.gather(this.registers));
    return 1;
  }

  flush(): void {
    this.copying?.copier.moveTo(this.target.output as Page);
  }

  private copy(copying: Copying, more: number): number {
    const { sample, cutoff } = this;
    if (cutoff && cutoff.key !== this.cutoffKey) {
      this.cutoffKey = cutoff.key;
      copying.copier.cutOffAt(cutoff.key);
    }
    const count = copying.copy(this.registers, sample ? Math.min(1 + more, sample.gap) : 1 + more);
    if (sample) sample.gap -= count;
    if (copying.copier.length > MOST_COPIED) this.flush();
    return count;
  }
}
