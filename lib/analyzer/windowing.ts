import { didYouMean, excerpt } from '../errors/display.js';
import { queryError } from '../errors/error.js';
import type { AggregateDefinition, WindowDefinition } from '../functions/definition.js';
import type { Column, Deferred, Expr } from '../tree/expression.js';
import { Fingerprints } from '../tree/fingerprint.js';
import type { FrameOffset, WindowCall } from '../tree/plan.js';
import type { Frame, SortDirection, WindowSpec } from '../tree/query.js';
import type { CallSyntax } from '../tree/syntax.js';
import { foldName } from '../types/traits.js';
import type { SqlType } from '../types/types.js';
import { aggregateCall, argumentEnvironment, deferAggregate } from './aggregation.js';
import { resolveArguments } from './call.js';
import { type Environment, resolve } from './expression.js';
import { resolveFrame } from './frame.js';
import { deferredIn, forbid, type Stage } from './stage.js';

/** A call with OVER. Its children are the partition keys, then the sort keys, then the call's inputs. */
interface WindowWork extends Deferred {
  readonly role: 'window';
  readonly label: string;
  readonly partitionCount: number;
  readonly directions: readonly SortDirection[];
  toCall(column: Column, inputs: readonly Column[]): WindowCall;
}

/** A function bound to its arguments, apart from its window. */
interface Computation {
  readonly name: string;
  readonly type: SqlType;
  readonly children: readonly Expr[];
  toCall(column: Column, inputs: readonly Column[], frame: Frame<FrameOffset>): WindowCall;
}

export function deferWindow(
  call: CallSyntax,
  over: WindowSpec,
  definition: AggregateDefinition | WindowDefinition,
  outer: Environment,
): Expr {
  const env = { ...argumentEnvironment(call, outer), aliases: outer.aliases?.inWindow ?? outer.aliases };
  const spec = withBase(over, env, []);
  const computation =
    definition.kind === 'window'
      ? bindWindowFunction(call, definition, spec, env)
      : bindAggregate(call, definition, env);
  const partitionBy = spec.partitionBy.map((key) => resolve(key, env));
  const { frame, orderBy, description } = resolveFrame(spec, env);
  const children = [...partitionBy, ...orderBy, ...computation.children];
  forbid(children, ['window'], 'another window function');

  const directions = spec.orderBy.map(({ descending, nullsFirst }) => ({ descending, nullsFirst }));
  const work: WindowWork = {
    kind: 'deferred',
    role: 'window',
    label: call.name,
    name: JSON.stringify([computation.name, partitionBy.length, directions, description]),
    type: computation.type,
    children,
    span: call.span,
    partitionCount: partitionBy.length,
    directions,
    toCall: (column, inputs) => computation.toCall(column, inputs, frame),
  };
  return work;
}

function bindAggregate(call: CallSyntax, definition: AggregateDefinition, env: Environment): Computation {
  const work = deferAggregate(call, definition, env);
  return { ...work, toCall: (column, inputs, frame) => ({ ...aggregateCall(work, column, inputs), frame }) };
}

function bindWindowFunction(
  call: CallSyntax,
  definition: WindowDefinition,
  spec: WindowSpec,
  env: Environment,
): Computation {
  const { name, ignoreNulls = false } = call;
  const given = resolveArguments(call, env);
  const { builder } = env.context;
  const { binding, args } = builder.bind(builder.overloads(definition, name, given.length), given, {
    ignoreNulls,
  });
  if (binding.kernel.needsOrder && spec.orderBy.length === 0) {
    throw queryError('WINDOW_FUNCTION_FRAME_NOT_ORDERED', `${name} needs ORDER BY in its window.`);
  }
  return {
    name: `${name} ${ignoreNulls}`,
    type: binding.returns,
    children: args,
    toCall: (column, inputs, frame) => ({ column, name, kernel: binding.kernel, args: inputs, frame }),
  };
}

/** The window with whatever it takes from the named window that it extends. */
export function withBase(spec: WindowSpec, env: Environment, within: readonly string[]): WindowSpec {
  if (spec.base === undefined) return spec;
  const wanted = foldName(spec.base);
  const named = env.windows?.find(({ name }) => foldName(name) === wanted);
  if (!named || within.includes(wanted)) {
    const hint = didYouMean(spec.base, env.windows?.map(({ name }) => name) ?? []);
    throw queryError(
      'MISSING_WINDOW_SPECIFICATION',
      `The WINDOW clause does not define ${excerpt(spec.base)}.`,
      { span: spec.span, hint },
    );
  }
  const base = withBase(named.spec, env, [...within, wanted]);
  return {
    partitionBy: spec.partitionBy.length > 0 ? spec.partitionBy : base.partitionBy,
    orderBy: spec.orderBy.length > 0 ? spec.orderBy : base.orderBy,
    frame: spec.frame ?? base.frame,
    span: spec.span,
  };
}

/** Adds one window node for each different partitioning and order. */
export function planWindows(stage: Stage): void {
  const prints = new Fingerprints();
  const works = new Map(deferredIn<WindowWork>(stage.exprs, 'window').map((work) => [prints.of(work), work]));
  const results = new Map<number, Column>();
  const windows = new Map<
    string,
    { partitionBy: Column[]; orderBy: (SortDirection & { column: Column })[]; calls: WindowCall[] }
  >();

  stage.withColumns((columnFor) => {
    for (const [print, work] of works) {
      const inputs = work.children.map(columnFor);
      const partitionBy = inputs.splice(0, work.partitionCount);
      const orderBy = inputs
        .splice(0, work.directions.length)
        .map((column, index) => ({ column, ...work.directions[index] }));
      const key = JSON.stringify([partitionBy, orderBy]);
      const window = windows.get(key) ?? { partitionBy, orderBy, calls: [] };
      const column = stage.builder.column(work.label, work.type);
      window.calls.push(work.toCall(column, inputs));
      windows.set(key, window);
      results.set(print, column);
    }
  });
  for (const window of windows.values()) stage.plan = { kind: 'window', ...window, children: [stage.plan] };
  if (results.size > 0)
    stage.rewrite((node) => (node.kind === 'deferred' ? results.get(prints.of(node)) : undefined));
}
