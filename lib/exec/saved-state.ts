// Which of a run's state depends on the input, and how it is carried to another run of the same query.

import { addDetached } from '../batch/held-row.js';
import { Entries, type EntrySink, Page } from '../batch/page.js';
import { queryError, runError } from '../errors/error.js';
import { option } from '../errors/option-names.js';
import type { PhysicalPlan } from '../physical/plan.js';
import { type Pipeline, pipelinesOf, type Stage } from '../physical/plan.js';
import { exprsOfSink } from '../physical/tail.js';
import { printQuery } from '../tree/print-syntax.js';
import { typeKey } from '../types/traits.js';
import type { Execution } from './execution.js';
import type { RunOptions } from './options.js';
import type { Program } from './program.js';
import type { Run } from './run.js';

const PAGE_BYTES = 256 * 1024;

/** The pipelines that the input's rows pass through, from its scan on. */
export function inputPath({ plan }: Pick<Run, 'plan'>): Pipeline[] {
  const pipelines = pipelinesOf(plan);
  const path = pipelines.filter(({ source }) => source.kind === 'scan' && source.table === undefined);
  for (const { sink } of path)
    path.push(
      ...pipelines.filter(
        (next) => next.source.kind === 'held' && next.source.stage === sink && !path.includes(next),
      ),
    );
  return path;
}

/** The stages that the input can change, in an order that is the same for each run of a query. */
export function inputStages(run: Pick<Run, 'plan'>): Stage[] {
  const stages = inputPath(run).flatMap(({ steps, sink }) => [
    // An outer join's table knows which of its rows have been matched.
    ...steps.flatMap((step) => (step.kind === 'probe' && step.notesMatches ? [step.table] : [])),
    ...(sink.kind === 'stage' ? [sink] : []),
  ]);
  return [...new Set(stages)];
}

/** `use` names the option that needs the input to be read just once. */
export function refuseRereading({ passes }: Program, use: string): void {
  if (passes < 2) return;
  throw queryError('INVALID_OPTION', `The query reads its input twice, so it cannot run with ${use}.`, {
    hint: 'A window function can often take the place of a subquery over the input.',
  });
}

/** Refuses the options for long runs where they could not work, or would do nothing. */
export function checkLongRun(program: Program, { every, idle, maxFuture }: RunOptions): void {
  if (every && program.waits) refuseRereading(program, option('every'));
  const needsTime = idle !== undefined ? 'idle' : maxFuture !== undefined && 'maxFuture';
  if (!needsTime || program.hasWatermark) return;
  throw queryError(
    'INVALID_OPTION',
    `The query has no watermark, so there is no use for ${option(needsTime)}.`,
    {
      hint: `Group by a time window with ${option('watermark')}, or name the time with WATERMARK.`,
    },
  );
}

/** Rows that wait for a spilled table are in no stage of the plan. Call it once the input's scan is reached. */
export function refuseSpilledTables(run: Run, use: string): void {
  if (inputPath(run).every((pipeline) => run.execution.route(pipeline) === pipeline)) return;
  throw runError('MEMORY_LIMIT_EXCEEDED', `With ${use}, a lookup table must fit in memory.`, {
    hint: `Raise ${option('maxMemory')}.`,
  });
}

/** What two runs must agree in for one to take the other's state. Each part is named for the user. */
export function identityOf(run: Run): Record<string, string> {
  const { query, catalog, settings } = run.program;
  const text = (value: unknown): string =>
    JSON.stringify(value, (_, part) =>
      typeof part === 'bigint' ? String(part) : part instanceof Map ? [...part] : part,
    );
  const params = [...catalog.params].sort(([left], [right]) => (left < right ? -1 : 1));
  return {
    query: printQuery(query)
      .replace(/\s*\n\s*/g, ' ')
      .trim(),
    parameters: text(params.map(([name, { value }]) => [name, value])),
    watermark: String(catalog.watermark ?? ''),
    'time zone': settings.timeZone,
    'decimal mark': settings.decimalComma ? ',' : '.',
    schema: text(catalog.input.fields.map(({ name, type }) => [name, typeKey(type)])),
    plan: text(inputStages(run).map((stage) => exprsOfSink(stage).map(({ type }) => typeKey(type)))),
  };
}

/** Gives a stage's state a page at a time, so that one which has spilled need not fit in memory. Each page is lent. */
export function saveStage(execution: Execution, stage: Stage, take: (page: Page) => void): void {
  const page = new Page();
  const sink: EntrySink = {
    add(from, at) {
      addDetached(page, from, at);
      if (page.length < PAGE_BYTES) return;
      take(page);
      page.clear();
    },
  };
  execution.operatorOf(stage).save(sink);
  if (page.length > 0) take(page);
}

/** Gives a stage, which has been cleared, the next page of a saved state. */
export function restoreStage(execution: Execution, stage: Stage, page: Page): void {
  const operator = execution.operatorOf(stage);
  operator.take(new Entries().over(page));
  while (operator.next());
  operator.settle();
}

/** Gives a new execution the state of a run that is reading its input, and gives the instructions that come after that. */
export function copyState(run: Run, copy: Execution): PhysicalPlan {
  const { plan, execution } = run;
  refuseSpilledTables(run, option('every'));
  const [scan] = inputPath(run);
  const next =
    plan.findIndex((instruction) => instruction.kind === 'run' && instruction.pipeline === scan) + 1;
  const fedBy = (part: PhysicalPlan): Stage[] =>
    pipelinesOf(part).flatMap(({ sink }) => (sink.kind === 'stage' ? [sink] : []));
  const changing = new Set([...inputStages(run), ...fedBy(plan.slice(next))]);
  for (const stage of fedBy(plan.slice(0, next))) if (!changing.has(stage)) copy.borrow(stage, execution);
  for (const stage of changing) saveStage(execution, stage, (page) => restoreStage(copy, stage, page));
  return plan.slice(next);
}
