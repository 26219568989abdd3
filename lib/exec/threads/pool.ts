import type { Attempt } from '../attempt.js';
import type { StartThread, Thread } from '../host.js';
import type { Assignment, Reply, Request, Work, WorkerSetup } from './messages.js';

/** Enough that a worker seldom waits for the main thread to hand it more. */
export const QUEUE_DEPTH = 4;
const BUFFER_SIZE = 128 * 1024;

/** Follows one piece of work. One that is back with no attempt must be run in its turn. */
export interface Ticket<Made extends Attempt = Attempt> {
  state: 'new' | 'out' | 'back';
  attempt?: Made | undefined;
}

interface Member {
  readonly thread: Thread<Request>;
  /** What its next replies are for. */
  readonly tickets: Ticket[];
  isReady: boolean;
}

/** Worker threads that make attempts. If one dies its work comes back with nothing, and the main thread does it. */
export class Pool {
  wake = (): void => undefined;
  private readonly spareBuffers: ArrayBufferLike[] = [];
  private readonly members = new Set<Member>();
  private assignment: Assignment | undefined = undefined;

  constructor(
    private readonly start: StartThread,
    private readonly setup: WorkerSetup,
  ) {}

  get size(): number {
    return this.members.size;
  }

  /** Whether it has workers, and they have no assignment. */
  get isFree(): boolean {
    return this.members.size > 0 && !this.assignment;
  }

  get isStarting(): boolean {
    return [...this.members].some(({ isReady }) => !isReady);
  }

  addWorker(): void {
    const onReply = ({ attempt }: Reply): void => {
      member.isReady = true;
      Object.assign(member.tickets.shift() ?? {}, { state: 'back', attempt });
      this.wake();
    };
    const onDeath = (): void => {
      this.members.delete(member);
      for (const ticket of member.tickets.splice(0)) ticket.state = 'back';
      this.wake();
    };
    const member: Member = {
      thread: this.start(this.setup, { onReply, onDeath }),
      tickets: [],
      isReady: false,
    };
    this.members.add(member);
    if (this.assignment) member.thread.post(this.assignment);
  }

  assign(assignment: Assignment): void {
    this.assignment = assignment;
    for (const { thread } of this.members) thread.post(assignment);
  }

  /** Waits until no worker can be using a file, or the memory of a join or a sort. */
  async release(): Promise<void> {
    while ([...this.members].some(({ tickets }) => tickets.length > 0)) await this.change();
    this.assignment = undefined;
  }

  /** Gives the work to the least busy worker, unless each already has `depth` pieces. */
  offer(ticket: Ticket, work: () => Work, depth = QUEUE_DEPTH): boolean {
    let best: Member | undefined;
    for (const member of this.members)
      if (member.isReady && member.tickets.length < (best?.tickets.length ?? depth)) best = member;
    if (!best) return false;
    ticket.state = 'out';
    best.tickets.push(ticket);
    best.thread.post({ ...work(), buffer: this.takeBuffer() });
    return true;
  }

  /** Resolves at the next reply or `wake`. One caller waits at a time. */
  change(): Promise<void> {
    return new Promise((resolve) => {
      this.wake = resolve;
    });
  }

  /** For an attempt's output. */
  takeBuffer(): ArrayBufferLike {
    return this.spareBuffers.pop() ?? new SharedArrayBuffer(BUFFER_SIZE);
  }

  giveBack(buffer: ArrayBufferLike): void {
    this.spareBuffers.push(buffer);
  }

  close(): void {
    for (const { thread } of this.members) thread.stop();
    this.members.clear();
  }
}
