/** Something that may be a mistake, and that does not stop the run. */
export interface Warning {
  /** Stable, like an error's. */
  readonly code: string;
  readonly message: string;
}

/** The warnings raised so far, each under its code and subject. */
export type RaisedWarnings = Map<string, Warning>;

let current: RaisedWarnings | undefined;

/**
 * Warns whichever compilation or run is computing. Only the first warning of a code about a subject is
 * kept, and `message` is called for no other. Kernels are shared between runs, so they cannot hold the run.
 */
export function raiseWarning(code: string, message: () => string, subject = ''): void {
  const key = subject ? `${code} ${subject}` : code;
  if (current && !current.has(key)) current.set(key, { code, message: message() });
}

/** Sends warnings to `raised` from now on, and gives where they went before, for the caller to restore. */
export function collectWarningsIn(raised: RaisedWarnings | undefined): RaisedWarnings | undefined {
  const outer = current;
  current = raised;
  return outer;
}

/** Does synchronous work, and keeps the warnings that it raises. */
export function collectingWarnings<Result>(raised: RaisedWarnings, work: () => Result): Result {
  const outer = collectWarningsIn(raised);
  try {
    return work();
  } finally {
    collectWarningsIn(outer);
  }
}
