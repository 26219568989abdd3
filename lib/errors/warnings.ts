import { didYouMean } from './display.js';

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

/** That a name is misspelt. It stands until the name is sighted, and becomes a warning when the run ends. */
export interface Suspicion {
  readonly code: string;
  /** A sentence, less its full stop. */
  readonly message: string;
  readonly name: string;
  /** Names that were there in its place. The nearest is suggested. */
  readonly others: Set<string>;
}

/** Plain data, by subject. Null stands for a name that has been sighted. */
export type Suspicions = Map<string, Suspicion | null>;

const MOST_OTHERS = 500;
const SUSPICIONS = new WeakMap<RaisedWarnings, Suspicions>();

/** The suspicions that were left while `raised` was collecting. */
export function suspicionsIn(raised: RaisedWarnings): Suspicions {
  const suspicions = SUSPICIONS.get(raised) ?? new Map();
  SUSPICIONS.set(raised, suspicions);
  return suspicions;
}

/** What a kernel tells of a name that may be misspelt. Once a run has sighted it, each call is one comparison. */
export class Suspect {
  private sightedBy: RaisedWarnings | undefined = undefined;

  constructor(private readonly charge: Omit<Suspicion, 'others'>) {}

  get name(): string {
    return this.charge.name;
  }

  /** Whether the run that is computing has yet to sight the name. */
  get isWanted(): boolean {
    return current !== undefined && current !== this.sightedBy;
  }

  sighted(): void {
    this.sightedBy = current;
    if (current) suspicionsIn(current).set(this.charge.message, null);
  }

  missedAmong(others: Iterable<string>): void {
    if (current) addSuspicion(suspicionsIn(current), this.charge, others);
  }
}

function addSuspicion(all: Suspicions, charge: Omit<Suspicion, 'others'>, others: Iterable<string>): void {
  if (!all.has(charge.message)) all.set(charge.message, { ...charge, others: new Set() });
  const known = all.get(charge.message)?.others;
  if (known) for (const other of others) if (known.size < MOST_OTHERS) known.add(other);
}

/** Takes in another thread's suspicions. A sighting on either side clears one. */
export function mergeSuspicions(raised: RaisedWarnings, theirs: Suspicions): void {
  const ours = suspicionsIn(raised);
  for (const [subject, suspicion] of theirs) {
    if (suspicion) addSuspicion(ours, suspicion, suspicion.others);
    else ours.set(subject, null);
  }
}

/** Raises a warning for each suspicion that still stands, at the end of a run or after a while of a live one. */
export function confirmSuspicions(raised: RaisedWarnings, when = ''): void {
  for (const [subject, suspicion] of suspicionsIn(raised)) {
    if (!suspicion) continue;
    const { code, message, name, others } = suspicion;
    const key = `${code} ${subject}`;
    const hint = didYouMean(name, [...others].sort());
    if (!raised.has(key)) raised.set(key, { code, message: `${message}${when}.${hint ? ` ${hint}` : ''}` });
  }
}
