import { quoted } from '../../errors/display.js';
import { orNull, queryError, rowError, type SqlxError } from '../../errors/error.js';
import { OVERSIZED_EXCERPT } from '../../errors/limits.js';
import { option } from '../../errors/option-names.js';
import { foldName } from '../../types/traits.js';
import {
  COLON,
  isOpener,
  isWhitespace,
  LINE_FEED,
  OPEN_ARRAY,
  OPEN_OBJECT,
  QUOTE,
} from '../../values/json/characters.js';
import { parseJson } from '../../values/json/parse.js';
import { textIn } from '../../values/variant.js';
import type { InputWindow } from '../input-window.js';
import { Framer, type Step } from './framer.js';
import { Outline } from './outline.js';

const NAME = /`((?:[^`]|``)+)`|[^.`]+/g;
const PATH = new RegExp(`^(?:${NAME.source})(?:\\.(?:${NAME.source}))*$`);
/** An escape spells a character in this many bytes. */
const MOST_BYTES_A_CHARACTER = 6;

/** The names in `data.items`, which may also be written as for jq or JSONPath: `.data.items[]`, `$.data.items[*]`. */
export function rootPath(root: string): string[] {
  const bare = root.replace(/^\$?\.|\[\*?\]$/g, '');
  if (PATH.test(bare))
    return [...bare.matchAll(NAME)].map(([name, inner]) => inner?.replaceAll('``', '`') ?? name);
  throw queryError('INVALID_OPTION', `${quoted(root)} is no path.`, {
    hint: `Join names with dots, as in ${option('root', 'data.items')}, and put one that holds a dot in backticks.`,
  });
}

/** Follows a top-level value, and pauses just inside each array that lies at the path. */
class Wrapper extends Outline {
  hasRoot = false;
  /** Whether the path leads to anything at all. */
  hasPath = false;
  /** How many of the open brackets are objects on the path. */
  private depthOnPath = 0;
  private nextValueIsOnPath = true;
  /** The bytes of the last key in the innermost of those objects, as many as could spell its name. */
  private key: number[] | undefined = undefined;

  constructor(private readonly path: readonly string[]) {
    super(false, OPEN_OBJECT);
  }

  protected override take(byte: number): boolean {
    const depth = this.closers.length;
    if (this.expected === 'key' && byte === QUOTE) this.key = depth === this.depthOnPath ? [] : undefined;
    else if (this.expected === 'colon' && byte === COLON)
      this.nextValueIsOnPath = this.keyIs(this.path[depth - 1]);
    else if (this.expected === 'value' && this.nextValueIsOnPath && !isWhitespace(byte)) {
      this.nextValueIsOnPath = false;
      this.hasPath ||= depth === this.path.length;
      if (byte === OPEN_ARRAY && depth === this.path.length) return this.pause();
      if (byte === OPEN_OBJECT && depth < this.path.length) this.depthOnPath++;
    }
    const isTaken = super.take(byte);
    this.depthOnPath = Math.min(this.depthOnPath, this.closers.length);
    return isTaken;
  }

  protected override skipString(bytes: Uint8Array, from: number, to: number): number {
    const end = super.skipString(bytes, from, to);
    if (this.key && this.expected === 'colon') {
      const room = MOST_BYTES_A_CHARACTER * this.path[this.depthOnPath - 1].length + 1 - this.key.length;
      this.key.push(...bytes.subarray(from, Math.min(end, from + room)));
    }
    return end;
  }

  private keyIs(name: string): boolean {
    const key = this.key && orNull(parseJson)(`"${Buffer.from(this.key)}`);
    return key !== undefined && key !== null && foldName(textIn(key) as string) === foldName(name);
  }

  private pause(): true {
    this.hasRoot = true;
    this.expected = 'separator';
    this.verdict = 'paused';
    return true;
  }
}

/** Frames the elements of the array at a path in each top-level value, as they come. */
export class RootFramer extends Framer {
  private wrapper: Wrapper | undefined = undefined;
  private wrapperLine = 0;
  /** The bytes of a value that stay in the window, for the rejects, until it shows that it has the array. */
  private held = 0;
  /** After damage, nothing is trusted up to the next line that starts an object. */
  private isLost = false;
  private elementIndent = 0;

  constructor(
    window: InputWindow,
    maxRecordSize: number,
    private readonly root: string,
  ) {
    super(window, maxRecordSize);
  }

  override restart(offset: number, line: number): void {
    super.restart(offset, line);
    this.wrapper = undefined;
    this.held = 0;
    this.isLost = false;
  }

  override seek(): boolean {
    if (super.seek()) return true;
    if (this.window.ended && this.wrapper) throw this.refuseValue(this.window.end, cutShort());
    return false;
  }

  protected override step(byte: number): Step {
    const startsValue = byte === OPEN_OBJECT && this.indent === 0;
    if (this.inArray) {
      // A line was cut short within the array, unless its elements start their lines too.
      if (!(startsValue && this.place === 'damagedArray' && this.elementIndent !== 0))
        return this.stepToElement(byte);
      this.place = 'start';
      this.wrapper = undefined;
    }
    this.isLost &&= !startsValue;
    if (this.isLost) return this.skipByte('start');
    if (this.wrapper) return this.stepInWrapper(this.wrapper);
    if (!isOpener(byte)) return super.step(byte);
    this.wrapper = new Wrapper(rootPath(this.root));
    this.wrapperLine = this.line;
    return this.stepInWrapper(this.wrapper);
  }

  protected override unclosedArray(): SqlxError {
    this.wrapper = undefined;
    return super.unclosedArray();
  }

  private stepToElement(byte: number): Step {
    const isFirst = this.place === 'firstElement';
    const step = super.step(byte);
    if (isFirst && step === 'record') this.elementIndent = this.indent;
    return step;
  }

  private stepInWrapper(wrapper: Wrapper): Step {
    const { bytes, start, end } = this.window;
    const reached = wrapper.advance(bytes, start + this.held, end);
    if (wrapper.verdict === 'damaged') {
      this.isLost = true;
      const lineEnd = bytes[reached - 1] === LINE_FEED ? 0 : bytes.subarray(reached, end).indexOf(LINE_FEED);
      throw this.refuseValue(lineEnd < 0 ? end : reached + lineEnd, damaged());
    }
    if (wrapper.verdict === 'whole' && !wrapper.hasRoot)
      throw this.refuseValue(reached, this.lacking(wrapper));

    const holds = !wrapper.hasRoot && reached - start <= this.maxRecordSize;
    this.held = holds ? reached - start : 0;
    if (!holds) this.consume(reached);
    if (wrapper.verdict === 'open') return 'wait';
    if (wrapper.verdict === 'whole') this.wrapper = undefined;
    else {
      wrapper.verdict = 'open';
      this.arrayLine = this.line;
      this.place = 'firstElement';
    }
    return 'skipped';
  }

  private refuseValue(end: number, error: SqlxError): SqlxError {
    const { start } = this.window;
    this.mark(end - start > this.maxRecordSize ? Math.min(end, start + OVERSIZED_EXCERPT) : end);
    if (!this.wrapper?.hasRoot) this.record.line = this.wrapperLine;
    this.consume(end);
    this.wrapper = undefined;
    this.held = 0;
    return error;
  }

  private lacking({ hasPath }: Wrapper): SqlxError {
    const reason = hasPath
      ? `What the value has at ${quoted(this.root)} is no array.`
      : `The value has nothing at ${quoted(this.root)}.`;
    return rowError('ROOT_NOT_FOUND', reason, {
      hint: `${option('root')} takes the path of the array of records.`,
    });
  }
}

function damaged(): SqlxError {
  return rowError('MALFORMED_JSON', 'The JSON around the array of records is not valid.');
}

function cutShort(): SqlxError {
  return rowError('MALFORMED_JSON', 'The JSON around the array of records is not closed.', {
    hint: 'The input may have been cut short.',
  });
}
