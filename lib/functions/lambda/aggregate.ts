import { hasUntyped, innerTypes, isNested, isUntyped, sameType } from '../../types/traits.js';
import { arrayType, mapType, type SqlType, structType, VARIANT } from '../../types/types.js';
import type { Value } from '../../values/value.js';
import { elementTypeAt } from '../array/typing.js';
import { type CallSite, generic, scalar } from '../definition.js';
import { ANY, ANY_ARRAY, LAMBDA, nullable, optional } from '../parameters.js';
import { bindLambda, wrongBody } from './binding.js';

function sameShape(left: SqlType, right: SqlType): boolean {
  return isNested(left) && left.kind === right.kind && innerTypes(left).length === innerTypes(right).length;
}

/** The state's type with a VARIANT wherever the step gives an untyped value, so that none is narrowed. */
function widened(state: SqlType, step: SqlType): SqlType {
  if (!sameShape(state, step)) return hasUntyped(step) || isUntyped(state) ? VARIANT : state;
  const stepParts = innerTypes(step);
  const parts = innerTypes(state).map((part, index) => widened(part, stepParts[index]));
  if (state.kind === 'struct')
    return structType(state.fields.map(({ name }, index) => ({ name, type: parts[index] })));
  return state.kind === 'array' ? arrayType(parts[0]) : mapType(parts[0], parts[1]);
}

/** Whether a step's result can be the next state. The names of a struct's fields do not count. */
function fits(state: SqlType, step: SqlType): boolean {
  if (!sameShape(state, step)) return state.kind === 'variant' || sameType(state, step);
  const stepParts = innerTypes(step);
  return innerTypes(state).every((part, index) => fits(part, stepParts[index]));
}

/** Binds the step until the state's type stops widening, and gives that type. */
function bindStep(call: CallSite, state: SqlType): SqlType {
  const step = bindLambda(call, 2, [state, elementTypeAt(call, 0)]);
  const wider = widened(state, step);
  if (!sameType(wider, state)) return bindStep(call, wider);
  if (step.kind === 'void' || fits(state, step)) return state;
  throw wrongBody(call, state, step, 'Cast the starting value to the type that the lambda gives.');
}

export const aggregate = scalar({
  name: 'aggregate',
  aliases: ['reduce'],
  parameters: ['array', 'start', '(state, element) -> state', 'state -> result'],
  summary:
    'Folds an array into one value, from a starting state. A last lambda may turn the state into the result.',
  examples: [
    ['aggregate(array(1, 2, 3), 0, (sum, x) -> sum + x)', '6'],
    ['reduce(array(1, 2, 3), 0, (sum, x) -> sum + x, sum -> sum * 10)', '60'],
  ],
  signatures: [
    generic([ANY_ARRAY, nullable(ANY), LAMBDA, optional(LAMBDA)], "the last lambda's type", (call) => {
      const state = bindStep(call, call.types[1]);
      return {
        returns: call.types.length > 3 ? bindLambda(call, 3, [state]) : state,
        casts: [undefined, state, state],
        kernel: (array, start, step, finish) => {
          const last = array.reduce<Value>((current, element) => step(current, element), start);
          return finish ? finish(last) : last;
        },
      };
    }),
  ],
});
