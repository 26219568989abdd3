// How an expression waits for an async function, though evaluators cannot: the call throws, and once it has
// its answer the expression is evaluated afresh. So CASE, AND and lambdas decide on calls as they always do.
import type { Value } from '../values/value.js';

class Suspension {
  constructor(readonly answer: Promise<Value>) {}
}

/** A row's calls so far, by function and arguments. */
export type RowCalls = Map<string, Promise<Value>>;

interface Attempt {
  /** The answers to the expression's earlier calls, in order. */
  readonly answers: readonly Value[];
  readonly calls: RowCalls;
  position: number;
}

let attempt: Attempt;

/** For the kernel of an async function. Within a row, calls of the same `key` are made once. */
export function awaited(key: string | undefined, call: () => Promise<Value>): Value {
  const { answers, calls } = attempt;
  if (attempt.position < answers.length) return answers[attempt.position++];
  const answer = (key === undefined ? undefined : calls.get(key)) ?? call();
  if (key !== undefined) calls.set(key, answer);
  throw new Suspension(answer);
}

export async function evaluateWaiting(evaluate: () => Value, calls: RowCalls): Promise<Value> {
  const answers: Value[] = [];
  for (;;) {
    attempt = { answers, calls, position: 0 };
    try {
      return evaluate();
    } catch (thrown) {
      if (!(thrown instanceof Suspension)) throw thrown;
      answers.push(await thrown.answer);
    }
  }
}
