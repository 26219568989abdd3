import type { Emit, Operator, OperatorContext } from '../operator.js';
import type { WindowSpec } from '../specs.js';
import { liveWindow, reachOf } from './live.js';
import { waitingWindow } from './waiting.js';

/** Whether each row's values are known as soon as it comes. */
export function windowIsLive({ orderBy, calls }: WindowSpec): boolean {
  return orderBy.length === 0 && calls.every((call) => reachOf(call) !== undefined);
}

export function windowOperator(spec: WindowSpec, context: OperatorContext, emit: Emit): Operator {
  return windowIsLive(spec) ? liveWindow(spec, context, emit) : waitingWindow(spec, context);
}
