import type { Cutoff } from '../../state/cutoff.js';
import type { StartThread, Thread } from '../host.js';
import type { Split } from '../reading/split.js';
import type { Attempt } from '../reading/split-reader.js';
import type { Assignment, Reply, Request, WorkerSetup } from './messages.js';

/** Enough that a worker seldom waits for the main thread to hand it more. */
export const QUEUE_DEPTH = 4;
/** Row groups are few and large, and a long queue of them would leave the other threads idle at the end. */
const PARTS_DEPTH = 2;

type Answer = (attempt: Attempt | undefined) => void;

interface Member {
  readonly thread: Thread<Request>;
  /** Who waits for each of its next replies. */
  readonly answers: Answer[];
  isReady: boolean;
}

/** Worker threads that attempt splits. If one dies its splits come back with nothing, and the main thread reads them. */
export class Pool {
  /** Called after each reply. */
  onChange = (): void => undefined;
  private readonly members = new Set<Member>();
  private assignment: Assignment | undefined = undefined;

  constructor(
    private readonly start: StartThread,
    private readonly setup: WorkerSetup,
  ) {}

  get size(): number {
    return this.members.size;
  }

  /** Whether no worker is starting, or reading a split. */
  get isQuiet(): boolean {
    return [...this.members].every(({ answers }) => answers.length === 0);
  }

  addWorker(): void {
    const onReply = ({ attempt }: Reply): void => {
      member.isReady = true;
      member.answers.shift()?.(attempt);
      this.onChange();
    };
    const onDeath = (): void => {
      this.members.delete(member);
      for (const answer of member.answers.splice(0)) answer(undefined);
      this.onChange();
    };
    const member: Member = {
      thread: this.start(this.setup, { onReply, onDeath }),
      answers: [() => undefined],
      isReady: false,
    };
    this.members.add(member);
    if (this.assignment) member.thread.post(this.assignment);
  }

  assign(assignment: Assignment): void {
    this.assignment = assignment;
    for (const { thread } of this.members) thread.post(assignment);
  }

  /** Whether any worker is reading a split, and so may be using a file or a join's table. */
  get isReading(): boolean {
    return [...this.members].some(({ answers, isReady }) => isReady && answers.length > 0);
  }

  /** Gives a split to the least busy worker, if one has room for it. */
  offer(split: Split, cutoff: Cutoff['key'], buffer: () => ArrayBufferLike, answer: Answer): boolean {
    const depth = split.kind === 'part' ? PARTS_DEPTH : QUEUE_DEPTH;
    let best: Member | undefined;
    for (const member of this.members)
      if (member.isReady && member.answers.length < (best?.answers.length ?? depth)) best = member;
    best?.answers.push(answer);
    best?.thread.post({ kind: 'split', split, cutoff, buffer: buffer() });
    return best !== undefined;
  }

  close(): void {
    for (const { thread } of this.members) thread.stop();
    this.members.clear();
  }
}
