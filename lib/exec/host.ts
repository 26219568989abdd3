import type { SpillFile } from '../state/spill-space.js';
import type { ByteSource } from './reading/source.js';

/** What a run needs of the place where it runs. */
export interface Host {
  /** The default for `maxMemory`. */
  readonly defaultMemory: number;
  /** Whether spilling frees any memory. */
  readonly hasDisk: boolean;
  openSpillFile(): SpillFile;
  /** Resolves once timers, signals and other streams have had a turn. */
  nextTurn(): Promise<void>;
  /** Text in the named encoding, as UTF-8. */
  decode(chunks: AsyncIterable<Uint8Array>, encoding: string): AsyncIterable<Uint8Array>;
  /** One clear error for a failure of the system. Anything else is given back as it is. */
  readError(error: unknown, source: string | undefined): unknown;
  /** These two are absent where there are no files. */
  readonly files?: Files;
  /** The sources that a file, a folder or a glob stands for. */
  sourcesAt?(path: string, encoding: string | undefined): ByteSource[];
}

/** A handle is good on every thread. */
export interface Files {
  open(path: string): number;
  /** Gives how many bytes it read, which is 0 only at the file's end. */
  read(handle: number, into: Uint8Array, position: number): number;
  close(handle: number): void;
}

/** A thread that runs `serve`. Its listeners are given when it is started. */
export interface Thread<Message> {
  post(message: Message): void;
  stop(): void;
}

export type StartThread = <Message, Reply>(
  data: unknown,
  listeners: { onReply(reply: Reply): void; onDeath(): void },
) => Thread<Message>;
