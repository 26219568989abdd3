import type { Warning } from '../errors/warnings.js';
import type { WantedField } from '../formats/reader.js';
import {
  allInstructions,
  type Instruction,
  type PhysicalPlan,
  type Pipeline,
  pipelinesOf,
  type Stage,
} from '../physical/plan.js';
import type { Schema } from '../types/types.js';
import type { HeldTable, Records } from './tables.js';

/** A lookup table whose rows `setTable` can swap. Runs notice by its version. */
export class ReplaceableTable implements HeldTable {
  readonly fields: Schema['fields'];
  readonly open: boolean;
  readonly known: HeldTable['known'];
  version = 0;
  /** The names that a compilation has been told of. They only grow, so that no name loses its meaning. */
  private names: readonly string[] | undefined;

  constructor(private table: HeldTable) {
    this.fields = table.fields;
    this.open = table.open;
    this.known =
      table.known &&
      (() => {
        this.names ??= this.table.known?.() ?? [];
        return this.names;
      });
  }

  get size(): number | undefined {
    return this.table.size;
  }

  get source(): string {
    return this.table.source;
  }

  get notes(): readonly Warning[] {
    return this.table.notes;
  }

  records(fields: readonly WantedField[]): Records {
    return this.table.records(fields);
  }

  /** Gives whether the new rows have names that a compilation would have liked to know. */
  replace(table: HeldTable): boolean {
    const { names } = this;
    this.table = table;
    this.version++;
    if (!names) return false;
    this.names = [...new Set([...names, ...(table.known?.() ?? [])])];
    return this.names.length > names.length;
  }
}

/** What builds anew the join tables that are in use at `scan`, and that come of lookup tables alone. */
export function rebuildingAt(
  plan: PhysicalPlan,
  scan: Pipeline,
): { instructions: Instruction[]; stages: Set<Stage> } {
  const at = plan.findIndex((instruction) => instruction.kind === 'run' && instruction.pipeline === scan);
  const fromInput = stagesFedByInput(plan);
  const wanted = pipelinesOf(plan.slice(at))
    .flatMap(({ steps }) =>
      steps.flatMap((step) => (step.kind === 'probe' && !step.notesMatches ? [step.table] : [])),
    )
    .filter((table) => !fromInput.has(table));
  const stages = new Set(wanted);
  const earlier = at < 0 ? [] : plan.slice(0, at);
  // A set's loop also visits what is added during it.
  for (const stage of stages)
    for (const pipeline of pipelinesOf(earlier).filter(({ sink }) => sink === stage))
      for (const read of stagesReadBy(pipeline)) stages.add(read);
  const concerns = (instruction: Instruction): boolean =>
    allInstructions([instruction]).some(
      (part) =>
        (part.kind === 'run' && stages.has(part.pipeline.sink as Stage)) ||
        (part.kind === 'catch up' && stages.has(part.probe.table)) ||
        (part.kind === 'free' && stages.has(part.stage)),
    );
  const instructions = earlier.filter(concerns);
  return { instructions, stages: new Set(pipelinesOf(instructions).map(({ sink }) => sink as Stage)) };
}

function stagesReadBy({ source, steps }: Pipeline): Stage[] {
  const tables = steps.flatMap((step) => (step.kind === 'probe' ? [step.table] : []));
  return source.kind === 'held' ? [source.stage, ...tables] : tables;
}

function stagesFedByInput(plan: PhysicalPlan): Set<unknown> {
  const fed = new Set<unknown>();
  for (const pipeline of pipelinesOf(plan)) {
    const { source, sink } = pipeline;
    const isInput = source.kind === 'scan' && source.table === undefined;
    if (isInput || stagesReadBy(pipeline).some((stage) => fed.has(stage))) fed.add(sink);
  }
  return fed;
}
