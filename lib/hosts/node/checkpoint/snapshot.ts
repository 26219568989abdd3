// A run's state as bytes. docs/checkpoints.md describes the format, and every later release must read it.
import { Page } from '../../../batch/page.js';
import { excerpt } from '../../../errors/display.js';
import { queryError, runError, type SqlxError } from '../../../errors/error.js';
import type { Run } from '../../../exec/run.js';
import { identityOf, inputStages, restoreStage, saveStage } from '../../../exec/saved-state.js';
import type { RandomAccess } from '../../../formats/format.js';
import { zlib } from '../decompress.js';

const MAGIC = 'SQLXSNAP';
const VERSION = 1;
const PREAMBLE_SIZE = MAGIC.length + 4;
/** A frame's kind, its length and the checksum of all so far, before its content. */
const FRAME_HEAD_SIZE = 12;
/** A kind from 0 up is the number of a stage. */
const [HEADER, END] = [-1, -2];

interface Header<Position> {
  readonly identity: Readonly<Record<string, string>>;
  readonly position: Position;
}

/** Writes the state of a run that is between batches. `position` is the driver's own JSON. Each chunk is lent. */
export function writeSnapshot(run: Run, position: unknown, write: (chunk: Uint8Array) => void): void {
  const preamble = Buffer.alloc(PREAMBLE_SIZE, MAGIC);
  preamble.writeUInt32LE(VERSION, MAGIC.length);
  write(preamble);
  let checksum = zlib().crc32(preamble);
  const frame = (kind: number, content: Uint8Array): void => {
    const head = Buffer.alloc(FRAME_HEAD_SIZE);
    head.writeInt32LE(kind, 0);
    head.writeUInt32LE(content.length, 4);
    checksum = checksumWith(checksum, head, content);
    head.writeUInt32LE(checksum, 8);
    write(head);
    write(content);
  };
  frame(HEADER, Buffer.from(JSON.stringify({ identity: identityOf(run), position })));
  for (const [number, stage] of inputStages(run).entries())
    saveStage(run.execution, stage, ({ bytes, length }) => frame(number, bytes.subarray(0, length)));
  frame(END, Buffer.alloc(0));
}

export function snapshotBytes(run: Run, position: unknown): Buffer {
  const chunks: Buffer[] = [];
  writeSnapshot(run, position, (chunk) => chunks.push(Buffer.from(chunk)));
  return Buffer.concat(chunks);
}

/** A snapshot whose every byte has been checked, so that damage is found before any state is changed. */
export class Snapshot<Position> {
  private readonly header: Header<Position>;

  /** `name` is for messages. */
  constructor(
    private readonly bytes: RandomAccess,
    private readonly name: string,
  ) {
    let header = '';
    for (const { kind, content } of this.frames()) if (kind === HEADER) header = content.toString();
    this.header = JSON.parse(header);
  }

  static of<Position>(bytes: Uint8Array, name: string): Snapshot<Position> {
    const read = (offset: number, length: number): Uint8Array => bytes.subarray(offset, offset + length);
    return new Snapshot({ size: bytes.length, read }, name);
  }

  get position(): Position {
    return this.header.position;
  }

  /** Refuses a run of another query. */
  check(run: Run): void {
    const identity = identityOf(run);
    for (const [part, saved] of Object.entries(this.header.identity))
      if (saved !== identity[part]) throw mismatch(this.name, part, saved);
  }

  /** For a run that has reached the input's scan, and has read nothing of it. */
  restore(run: Run): void {
    this.check(run);
    const stages = inputStages(run);
    for (const stage of stages) run.execution.operatorOf(stage).clear();
    const page = new Page();
    for (const { kind, content } of this.frames()) {
      if (kind === HEADER) continue;
      page.clear();
      page.append(content);
      restoreStage(run.execution, stages[kind], page);
    }
  }

  private *frames(): Iterable<{ kind: number; content: Buffer }> {
    let offset = 0;
    const take = (length: number): Buffer => {
      if (offset + length > this.bytes.size) throw this.damaged('it is cut short');
      const bytes = this.bytes.read(offset, length);
      offset += length;
      return Buffer.from(bytes.buffer, bytes.byteOffset, length);
    };
    const preamble = take(PREAMBLE_SIZE);
    if (preamble.toString('latin1', 0, MAGIC.length) !== MAGIC)
      throw this.damaged('it does not start as one');
    for (let checksum = zlib().crc32(preamble); ; ) {
      const head = take(FRAME_HEAD_SIZE);
      const [kind, content] = [head.readInt32LE(0), take(head.readUInt32LE(4))];
      checksum = checksumWith(checksum, head, content);
      if (checksum !== head.readUInt32LE(8)) throw this.damaged('its checksum is wrong');
      if (kind === HEADER) this.checkVersion(preamble.readUInt32LE(MAGIC.length));
      if (kind === END) break;
      yield { kind, content };
    }
    if (offset < this.bytes.size) throw this.damaged('it goes on past its end');
  }

  private checkVersion(version: number): void {
    if (version === VERSION) return;
    throw runError(
      'CHECKPOINT_MISMATCH',
      `The checkpoint has version ${version}, which needs a later sqlx.`,
      {
        source: this.name,
      },
    );
  }

  private damaged(how: string): SqlxError {
    return runError('CHECKPOINT_DAMAGED', `The checkpoint is damaged: ${how}.`, { source: this.name });
  }
}

/** `part` names what differs, and `saved` is what the checkpoint has for it. */
export function mismatch(name: string, part: string, saved: string): SqlxError {
  const what = part === 'query' ? 'another query' : `another query, which differs in its ${part}`;
  return queryError('CHECKPOINT_MISMATCH', `The checkpoint is of ${what}: ${excerpt(saved) || 'none'}`, {
    source: name,
    hint: 'To start afresh, remove the checkpoints or keep the new ones elsewhere.',
  });
}

function checksumWith(checksum: number, head: Buffer, content: Uint8Array): number {
  const withHead = zlib().crc32(head.subarray(0, 8), checksum);
  // zlib takes a buffer with no memory as a request for the initial value.
  return content.length === 0 ? withHead : zlib().crc32(content, withHead);
}
