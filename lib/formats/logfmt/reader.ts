import { foldName } from '../../types/traits.js';
import { BACKSLASH, QUOTE, SPACE } from '../../values/json/characters.js';
import type { Value, Variant } from '../../values/value.js';
import { fieldReader, variantReader } from '../cells.js';
import { PathSample } from '../json/paths.js';
import { LineRecords } from '../lines/records.js';
import { lookalikeHint } from '../lookalikes.js';
import { refuseRow } from '../problems.js';
import type { ByteReader, ReaderOptions, WantedField } from '../reader.js';
import { unescaped } from './escapes.js';

const EQUALS = 0x3d;

/** The forms of a pair. */
const [BARE_KEY, UNQUOTED, QUOTED, ESCAPED] = Array(4).keys();

/** Finds each line's pairs on its bytes, and decodes only the values that are asked for. */
export class LogfmtReader extends LineRecords implements ByteReader {
  private count = 0;
  private readonly keys: string[] = [];
  /** For each key: its value's start and end, and the pair's form. */
  private readonly values: number[] = [];
  private readonly variantOf: (text: string) => Variant;
  private readonly sample = new PathSample();
  private unseen: readonly number[];

  constructor(
    private readonly fields: readonly WantedField[],
    options: ReaderOptions,
  ) {
    super(options);
    this.variantOf = variantReader(options);
    this.unseen = [...fields.keys()].filter((index) => fields[index].path.length > 0);
  }

  next(): boolean {
    if (!this.nextFilledRecord()) return false;
    this.findPairs();
    if (this.unseen.length > 0) this.noteSeen();
    return true;
  }

  hasSeen(index: number): boolean {
    return !this.unseen.includes(index);
  }

  samplePaths(): Iterable<readonly string[]> {
    return this.sample.paths();
  }

  field(index: number): () => Value {
    const { path } = this.fields[index];
    if (path.length === 0) return () => this.record();
    return fieldReader(() => this.valueIn(this.pairAt(path)), this.fields[index], this.options.settings);
  }

  private findPairs(): void {
    const { bytes } = this.window;
    const { stop } = this;
    this.count = 0;
    for (let at = this.start; at < stop; at++) {
      if (bytes[at] <= SPACE) continue;
      const keyStart = at;
      while (at < stop && bytes[at] > SPACE && bytes[at] !== EQUALS && bytes[at] !== QUOTE) at++;
      if (at === keyStart || (at < stop && bytes[at] === QUOTE)) this.refuse('a key', at);
      this.keys[this.count] = this.textAt(keyStart, at);
      if (at === stop || bytes[at] !== EQUALS) this.add(at, at, BARE_KEY);
      else
        at = at + 1 < stop && bytes[at + 1] === QUOTE ? this.takeQuoted(at + 2) : this.takeUnquoted(at + 1);
    }
  }

  /** Each of these two gives the address past the value. */
  private takeUnquoted(start: number): number {
    const { bytes } = this.window;
    let at = start;
    while (at < this.stop && bytes[at] > SPACE) at++;
    this.add(start, at, UNQUOTED);
    return at;
  }

  private takeQuoted(start: number): number {
    const { bytes } = this.window;
    const { stop } = this;
    let [at, form] = [start, QUOTED];
    for (; at < stop && bytes[at] !== QUOTE; at++) {
      if (bytes[at] !== BACKSLASH) continue;
      form = ESCAPED;
      at++;
    }
    if (at >= stop) this.refuse('a closing quote', stop);
    if (at + 1 < stop && bytes[at + 1] > SPACE) this.refuse('a space after the quote', at + 1);
    this.add(start, at, form);
    return at + 1;
  }

  private add(start: number, end: number, form: number): void {
    const at = 3 * this.count++;
    this.values[at] = start;
    this.values[at + 1] = end;
    this.values[at + 2] = form;
  }

  /** As in JSON, the last pair with that very key, or else the last in another letter case. */
  private pairAt(path: readonly string[]): number {
    if (path.length > 1) return -1;
    const { keys, count } = this;
    const [name] = path;
    for (let pair = count - 1; pair >= 0; pair--) if (keys[pair] === name) return pair;
    const folded = foldName(name);
    for (let pair = count - 1; pair >= 0; pair--) if (foldName(keys[pair]) === folded) return pair;
    return -1;
  }

  private valueIn(pair: number): Variant | null {
    if (pair < 0) return null;
    const form = this.values[3 * pair + 2];
    if (form === BARE_KEY) return true;
    const text = this.textAt(this.values[3 * pair], this.values[3 * pair + 1]);
    if (form === UNQUOTED && (text === '' || text === this.options.nullText)) return null;
    return text === '' ? text : this.variantOf(form === ESCAPED ? unescaped(text) : text);
  }

  private record(): Variant {
    return new Map(this.keys.slice(0, this.count).map((key, pair) => [key, this.valueIn(pair)]));
  }

  private noteSeen(): void {
    const isMissing = (index: number): boolean => this.pairAt(this.fields[index].path) < 0;
    if (!this.unseen.every(isMissing)) this.unseen = this.unseen.filter(isMissing);
    if (this.unseen.length > 0 && this.sample.wantsNext()) this.sample.add(this.record());
  }

  private refuse(expected: string, at: number): never {
    const column = [...this.textAt(this.start, at)].length + 1;
    const reason = `The line is not logfmt: expected ${expected} at column ${column}.`;
    refuseRow({ code: 'MALFORMED_LINE', reason, hint: lookalikeHint(String(this.raw()), 'logfmt') });
  }
}
