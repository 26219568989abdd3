import { collectingWarnings, type RaisedWarnings } from '../errors/warnings.js';

/** Work that yields a promise where it must wait. Until it does, it costs no turn of the event loop. */
export type Task<Result = void> = Generator<Promise<unknown>, Result, void>;

/** Does a task, and keeps the warnings that it raises. It gives a promise only if the task had to wait. */
export function perform<Result>(task: Task<Result>, raised: RaisedWarnings): Result | Promise<Result> {
  const step = collectingWarnings(raised, () => task.next());
  return step.done ? step.value : resume(task, raised, step.value);
}

/** Does a task with no waiting, for a caller that cannot. */
export function performNow<Result>(task: Task<Result>, raised: RaisedWarnings): Result {
  for (;;) {
    const step = collectingWarnings(raised, () => task.next());
    if (step.done) return step.value;
  }
}

async function resume<Result>(
  task: Task<Result>,
  raised: RaisedWarnings,
  first: Promise<unknown>,
): Promise<Result> {
  for (let waiting = first; ; ) {
    const next = await waiting.then(
      () => () => task.next(),
      (error: unknown) => () => task.throw(error),
    );
    const step = collectingWarnings(raised, next);
    if (step.done) return step.value;
    waiting = step.value;
  }
}
