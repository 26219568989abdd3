import { nextOffset } from '../../../values/text.js';
import { unsupportedPattern } from './cursor.js';
import type { Match } from './engine.js';
import { ANCHOR, CHARACTER, FORK, JOIN, type RegexProgram, SAVE } from './program.js';

const MOST_BYTES = 256 * 1024 * 1024;
/** An entry of the stack: a step, and the first and last offsets to try it at. Or `~slot`, and its old value. */
const ENTRY = 3;

/**
 * Backtracks, but never comes to the same JOIN at the same offset twice: what failed once would fail again.
 * It remembers that from one match in a text to the next, so finding them all takes linear time, where
 * separate searches could each read to the end, as those of `a+b|a` do.
 */
export class Searcher {
  private text = '';
  /** Where the last match ended. A search from before it starts afresh. */
  private reached = Infinity;
  /** A bit for each offset and JOIN. */
  private visited = new Uint8Array(0);
  private stack = new Int32Array(64 * ENTRY);
  private readonly slots: Int32Array;

  constructor(
    private readonly pattern: string,
    private readonly program: RegexProgram,
  ) {
    this.slots = new Int32Array(program.slotCount);
  }

  find(text: string, from: number): Match | undefined {
    if (from === 0 || from < this.reached || text !== this.text) this.begin(text);
    const { slots } = this;
    slots.fill(-1);
    this.reached = Infinity;
    for (let start = from; start <= text.length; start = nextOffset(text, start)) {
      const end = this.matchAt(start);
      if (end < 0) continue;
      slots[0] = start;
      slots[1] = end;
      this.resumeAt(end);
      const group = (index: number): string =>
        slots[2 * index] >= 0 ? text.slice(slots[2 * index], slots[2 * index + 1]) : '';
      return { start, end, group };
    }
    return undefined;
  }

  private begin(text: string): void {
    const size = Math.ceil(((text.length + 1) * this.program.joinCount) / 8);
    this.text = text;
    if (size > this.visited.length) this.visited = new Uint8Array(this.checked(size));
    else this.visited.fill(0, 0, size);
  }

  /** The path of a match did not fail, and its last offset is the next search's first. */
  private resumeAt(offset: number): void {
    const { joinCount } = this.program;
    for (let bit = offset * joinCount; bit < (offset + 1) * joinCount; bit++)
      this.visited[bit >>> 3] &= ~(1 << (bit & 7));
    this.reached = offset;
  }

  /** The end of the match that starts at an offset, or -1. */
  private matchAt(start: number): number {
    const { text, visited, slots } = this;
    const { steps, sets, anchors, joinCount } = this.program;
    let at = this.program.start;
    let offset = start;
    let top = 0;
    for (;;) {
      const { kind, next, operand } = steps[at];
      let holds = true;
      if (kind === CHARACTER) {
        const codePoint = offset < text.length ? (text.codePointAt(offset) as number) : -1;
        holds = codePoint >= 0 && sets[operand].has(codePoint);
        offset += codePoint > 0xffff ? 2 : 1;
      } else if (kind === JOIN) {
        const bit = offset * joinCount + operand;
        holds = (visited[bit >>> 3] & (1 << (bit & 7))) === 0;
        visited[bit >>> 3] |= 1 << (bit & 7);
      } else if (kind === FORK) {
        // A loop such as `.*` needs only one entry.
        if (top > 0 && this.stack[top - ENTRY] === operand && this.stack[top - 1] === offset - 1)
          this.stack[top - 1] = offset;
        else top = this.push(top, operand, offset);
      } else if (kind === SAVE) {
        top = this.push(top, ~operand, slots[operand]);
        slots[operand] = offset;
      } else if (kind === ANCHOR) {
        anchors[operand].lastIndex = offset;
        holds = anchors[operand].test(text);
      } else return offset;

      at = next;
      if (holds) continue;
      const { stack } = this;
      for (; top > 0 && stack[top - ENTRY] < 0; top -= ENTRY) slots[~stack[top - ENTRY]] = stack[top - 1];
      if (top === 0) return -1;
      at = stack[top - ENTRY];
      offset = stack[top - 1]--;
      if (offset === stack[top - 2]) top -= ENTRY;
    }
  }

  private push(top: number, step: number, offset: number): number {
    if (top === this.stack.length) {
      const larger = new Int32Array(this.checked(2 * this.stack.byteLength) / Int32Array.BYTES_PER_ELEMENT);
      larger.set(this.stack);
      this.stack = larger;
    }
    const { stack } = this;
    stack[top] = step;
    stack[top + 1] = offset;
    stack[top + 2] = offset;
    return top + ENTRY;
  }

  private checked(bytes: number): number {
    if (bytes <= MOST_BYTES) return bytes;
    throw unsupportedPattern(this.pattern, `too much memory, on a text of ${this.text.length} characters`);
  }
}
