import { isVolatile } from '../tree/expression.js';
import { quoteName } from '../tree/names.js';
import { PlanPrinter } from '../tree/print-plan.js';
import type { Settings } from '../values/value.js';
import type { Instruction, PhysicalPlan, Pipeline, Sink, Stage, Step } from './plan.js';
import { exprsOfStep } from './tail.js';

/** Whether several threads can each run a copy of it, on their own parts of a table or a sort. */
export function isParallel({ source, steps }: Pipeline): boolean {
  const isShared = (step: Step): boolean =>
    exprsOfStep(step).some(isVolatile) || (step.kind === 'probe' && step.notesMatches);
  return (source.kind === 'scan' || source.stage.isSliced === true) && !steps.some(isShared);
}

/** A line for each pipeline, in the order in which they end. Stages are numbered where they first appear. */
export function explainPhysical(plan: PhysicalPlan, settings: Settings): string {
  const printer = new PlanPrinter(settings);
  const numbers = new Map<Stage, number>();
  const named = (stage: Stage): string => {
    if (!numbers.has(stage)) numbers.set(stage, numbers.size + 1);
    return `[${numbers.get(stage)}: ${stage.name}]`;
  };
  const stepText = (step: Step): string => {
    if (step.kind !== 'probe') return step.kind === 'generate' ? step.name : step.kind;
    const key = step.key.map(({ expr }) => printer.expr(expr)).join(', ');
    return `${step.type} join ${named(step.table)} ${key ? `by ${key}` : 'with every row'}`;
  };
  const sinkText = (sink: Sink): string => (sink.kind === 'result' ? 'result' : named(sink));
  const linesOf = (instruction: Instruction): string[] => {
    if (instruction.kind === 'repeat')
      return ['repeat:', ...instruction.body.flatMap(linesOf).map((line) => `  ${line}`)];
    if (instruction.kind !== 'run') return [];
    const { source, steps, sink } = instruction.pipeline;
    const from =
      source.kind === 'held'
        ? named(source.stage)
        : source.table === undefined
          ? 'input'
          : quoteName(source.table);
    const remark = isParallel(instruction.pipeline)
      ? '  -- on threads'
      : source.kind === 'held' && source.stage.live
        ? '  -- live'
        : '';
    return [[from, ...steps.map(stepText), sinkText(sink)].join(' -> ') + remark];
  };
  return plan.flatMap(linesOf).join('\n');
}
