// What a host can add to a job, so that it runs for weeks.
import type { SourceLayout } from '../../formats/format.js';
import type { Pipeline } from '../../physical/plan.js';
import type { OpenedSource } from '../reading/split.js';
import type { Run } from '../run.js';
import type { Task } from '../task.js';
import type { Chore, Pulse } from './pulse.js';

/** An input that finds its own sources, and does not end. */
export interface EndlessInput {
  /** Waits until some source shows its columns. */
  open(): Promise<OpenedSource[]>;
  /** Reads until the run is interrupted, or wants no more. */
  read(run: Run, pipeline: Pipeline, pulse: Pulse | undefined): Promise<void>;
  layoutNamed(name: string | undefined): SourceLayout | undefined;
  close(): void;
}

/** Keeps a run's checkpoints. */
export interface Keeper {
  /** Called before any output. It gives the input's sources their bookmarks, or refuses the run. */
  begin(run: Run, input: readonly OpenedSource[]): readonly OpenedSource[];
  /** Called once the input's scan is reached. It restores the state, and gives the chore that saves it. */
  resume(run: Run): Chore;
  save(run: Run): Task;
  /** Whether an interrupted run gives the rows that it has held back, as it would with no checkpoints. */
  givesPartialResult(run: Run): boolean;
}
