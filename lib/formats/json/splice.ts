import { CLOSE_OBJECT, COLON, COMMA, OPEN_OBJECT, QUOTE } from '../../values/json/characters.js';
import { OutputBuffer } from '../output-buffer.js';
import { JSON_TEXT, Verbatim } from '../verbatim.js';
import { skipElement, stopInString } from './skip.js';

const LOWER_CASE_BIT = 0x20;
const FIRST_NON_ASCII = 0x80;
const [OTHER, UNSURE] = [-1, -2];

/** Copies an object's JSON, less some members and with some more, and decodes none of it. */
export class ObjectSplicer {
  readonly output = new OutputBuffer();
  private readonly names: readonly Uint8Array[];
  /** By a key's length, whether it could be one of the names. */
  private readonly lengths: boolean[] = [];
  private readonly prefixes: readonly Verbatim[];
  private readonly run = new Verbatim();
  private readonly result = new Verbatim();

  /** The names are ASCII. */
  constructor(
    private readonly dropped: readonly string[],
    added: readonly string[],
  ) {
    this.names = [...dropped, ...added].map((name) => Buffer.from(name));
    for (const { length } of this.names) this.lengths[length] = true;
    this.lengths = Array.from(this.lengths, Boolean);
    this.prefixes = added.map((name) => new Verbatim(`${JSON.stringify(name)}:`));
  }

  /** Copies the members that stay. False says that a key may be one of the names in another spelling, or one to be added. */
  begin(object: Verbatim): boolean {
    const { bytes, view, start, end } = object;
    if (object.form !== JSON_TEXT || bytes[start] !== OPEN_OBJECT) return false;
    this.output.length = 0;
    let kept = start + 1;
    for (let at = kept; at < end - 1; ) {
      const keyEnd = stopInString(view, at + 1);
      const name =
        bytes[keyEnd] === QUOTE && bytes[keyEnd + 1] === COLON ? this.nameAt(bytes, at + 1, keyEnd) : UNSURE;
      if (name === UNSURE || name >= this.dropped.length) return false;
      const next = skipElement(object, keyEnd + 2) + 1;
      if (name !== OTHER) {
        this.keep(object, kept, at - 1);
        kept = next;
      }
      at = next;
    }
    this.keep(object, kept, end - 1);
    return true;
  }

  /** Writes the key of an added member, whose value the caller writes next. */
  addKey(index: number): void {
    this.separate();
    this.output.copy(this.prefixes[index]);
  }

  end(): Verbatim {
    const { output } = this;
    if (output.length === 0) output.byte(OPEN_OBJECT);
    output.byte(CLOSE_OBJECT);
    return this.result.pointAt(output, 0, output.length, JSON_TEXT);
  }

  private keep(object: Verbatim, start: number, end: number): void {
    if (end <= start) return;
    this.separate();
    this.output.copy(this.run.pointAt(object, start, end, JSON_TEXT));
  }

  private separate(): void {
    this.output.byte(this.output.length === 0 ? OPEN_OBJECT : COMMA);
  }

  private nameAt(bytes: Uint8Array, start: number, end: number): number {
    // Some letters beyond ASCII have their other case within it.
    for (let at = start; at < end; at++) if (bytes[at] >= FIRST_NON_ASCII) return UNSURE;
    if (end - start >= this.lengths.length || !this.lengths[end - start]) return OTHER;
    for (let index = 0; index < this.names.length; index++) {
      const name = this.names[index];
      let difference = name.length === end - start ? 0 : -1;
      for (let at = 0; at < name.length && (difference & ~LOWER_CASE_BIT) === 0; at++)
        difference |= name[at] ^ bytes[start + at];
      if ((difference & ~LOWER_CASE_BIT) === 0) return difference === 0 ? index : UNSURE;
    }
    return OTHER;
  }
}
