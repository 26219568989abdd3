import { excerpt } from '../../errors/display.js';
import { rowError, withDetails } from '../../errors/error.js';
import { option } from '../../errors/option-names.js';
import { isUtf8 } from '../../platform/utf8.js';
import { sameType } from '../../types/traits.js';
import { VARIANT } from '../../types/types.js';
import { OPEN_ARRAY, OPEN_OBJECT, QUOTE } from '../../values/json/characters.js';
import { parseJson } from '../../values/json/parse.js';
import type { Value, Variant } from '../../values/value.js';
import { objectIn, variantAt } from '../../values/variant.js';
import { fieldReader } from '../cells.js';
import type { InputWindow } from '../input-window.js';
import { lookalikeHint } from '../lookalikes.js';
import { invalidEncoding, refuseRow } from '../problems.js';
import {
  type ByteReader,
  type ReaderOptions,
  type TextTest,
  textOrBytes,
  type WantedField,
} from '../reader.js';
import { bytesMatcher } from '../scanner/bytes.js';
import type { FieldSlot, ScannedRecords } from '../scanner/copier.js';
import { END, START } from '../scanner/numbers.js';
import { type TextSlicer, textReaderFor } from '../scanner/text-slicer.js';
import { JSON_TEXT, PLAIN, TEXT, Verbatim } from '../verbatim.js';
import { Framer } from './framer.js';
import { hasPath, PathSample } from './paths.js';
import { RootFramer } from './root.js';
import { ESCAPED, FLAGS, Scanner, SLOT_LENGTH, SPACED } from './scanner.js';
import { NULL_INITIAL, variantIn, whitespaceDropper } from './spans.js';
import { wantedTree } from './wanted.js';

/** Reads NDJSON, an array of objects, or objects that follow each other in any layout. */
export function jsonReader(fields: readonly WantedField[], options: ReaderOptions): ByteReader {
  return new JsonReader(fields, options);
}

/** The scanner reads what it can. Each record that it declines is framed and parsed in JavaScript. */
export class JsonReader implements ByteReader {
  private readonly scanner: Scanner;
  private readonly window: InputWindow;
  private readonly framer: Framer;
  private readonly texts: Pick<TextSlicer, 'at'>;
  /** For each field, where the slots of the names along its path lie within a scanned record. */
  private readonly routes: readonly (readonly number[])[];
  private readonly sample = new PathSample();
  private readonly whole = new Verbatim();
  private unseen: readonly number[];
  /** Whether the current record is the scanner's. If not, it is `parsed`. */
  private isScanned = false;
  private parsed: Variant | null = null;

  constructor(
    private readonly fields: readonly WantedField[],
    private readonly options: ReaderOptions,
  ) {
    const { names, routes } = wantedTree(fields.map(({ path }) => path));
    this.scanner = new Scanner(names, options.maxRecordSize);
    this.window = this.scanner.window;
    this.texts = textReaderFor(this.window, false);
    this.framer =
      options.root === undefined
        ? new Framer(this.window, options.maxRecordSize)
        : new RootFramer(this.window, options.maxRecordSize, options.root);
    this.routes = routes.map((route) => route.map((index) => index * SLOT_LENGTH));
    this.unseen = [...fields.keys()];
    this.scanner.isWatched = fields.length > 0;
  }

  get scanned(): ScannedRecords {
    return this.scanner;
  }

  get line(): number {
    return this.isScanned ? this.scanner.line : this.framer.record.line;
  }

  get offset(): number {
    return this.framer.offset;
  }

  get nextLine(): number {
    return this.framer.line;
  }

  get resumable(): boolean {
    return this.framer.resumable;
  }

  reserve(size: number): Buffer {
    return this.window.reserve(size);
  }

  commit(length: number): void {
    this.window.commit(length);
  }

  end(): void {
    this.window.ended = true;
  }

  restart(offset: number, line: number): void {
    this.scanner.dropBatch();
    this.framer.restart(offset, line);
  }

  next(): boolean {
    if (!this.scanner.next() && !this.readOn()) return false;
    if (!this.scanner.isValidText && this.isScanned) checkEncoding(this.recordBytes());
    if (this.unseen.length > 0) this.noteSeen();
    return true;
  }

  raw(): string | Buffer {
    return textOrBytes(this.recordBytes());
  }

  rawBytes(): Verbatim {
    const { window, framer } = this;
    if (!this.isScanned) return this.whole.pointAt(window, framer.record.start, framer.record.end, TEXT);
    const { record } = this.scanner;
    return this.whole.pointAt(window, window.ints[record + START], window.ints[record + END], TEXT);
  }

  hasSeen(index: number): boolean {
    return !this.unseen.includes(index);
  }

  samplePaths(): Iterable<readonly string[]> {
    return this.sample.paths();
  }

  field(index: number): () => Value {
    const { path } = this.fields[index];
    const slot = this.slotOf(index);
    const texts = textReaderFor(this.window, this.options.slices);
    const untyped = (): Variant | null => {
      if (!this.isScanned) return variantAt(this.parsed, path);
      return this.startOf(slot) === 0
        ? (this.throughArray(index, variantAt) ?? null)
        : variantIn(this.scanner, this.scanner.record + slot, texts);
    };
    return fieldReader(untyped, this.fields[index], this.options.settings);
  }

  number(index: number, slow: () => Value): () => Value {
    if (!this.isUntyped(index)) return slow;
    const { scanner } = this;
    const { numbers } = scanner;
    const slot = this.slotOf(index);
    return () => (this.isScanned ? numbers.variantAt(scanner.record + slot) : undefined) ?? slow();
  }

  test(index: number, test: TextTest, slow: () => Value): () => Value {
    if (!this.isUntyped(index) && this.fields[index].type.kind !== 'string') return slow;
    const { scanner, window } = this;
    const slot = this.slotOf(index);
    const matches = bytesMatcher(test);
    return () => {
      if (!this.isScanned) return slow();
      const { bytes, ints } = window;
      const at = scanner.record + slot;
      const start = ints[at + START];
      if (bytes[start] !== QUOTE || ints[at + FLAGS] & ESCAPED) return slow();
      return matches(bytes, start + 1, ints[at + END] - 1);
    };
  }

  verbatim(index: number, decodesScalars: boolean): () => Value | Verbatim {
    const slow = this.field(index);
    if (!this.isUntyped(index)) return slow;
    const { scanner, window } = this;
    const slot = this.slotOf(index);
    const verbatim = new Verbatim();
    const dropWhitespace = whitespaceDropper();
    return () => {
      if (!this.isScanned) return slow();
      const { bytes, ints } = window;
      const at = scanner.record + slot;
      const start = ints[at + START];
      const end = ints[at + END];
      const first = bytes[start];
      if (first === QUOTE && !(ints[at + FLAGS] & ESCAPED))
        return verbatim.pointAt(window, start + 1, end - 1, PLAIN);
      if (start === 0 || first === NULL_INITIAL) return slow();
      if (decodesScalars && first !== QUOTE && first !== OPEN_ARRAY && first !== OPEN_OBJECT)
        return variantIn(scanner, at, this.texts);
      verbatim.pointAt(window, start, end, JSON_TEXT);
      return ints[at + FLAGS] & SPACED ? dropWhitespace(verbatim) : verbatim;
    };
  }

  slot(index: number): FieldSlot | undefined {
    if (!this.isUntyped(index)) return undefined;
    return { offset: this.slotOf(index), isNested: this.fields[index].path.length > 1 };
  }

  private readOn(): boolean {
    const { framer } = this;
    this.isScanned = false;
    this.scanner.copier = undefined;
    if (!framer.seek()) return false;
    // The scanner sees a record when it starts, and once more when it is whole, never once a chunk.
    const { isWaiting } = framer;
    if (!isWaiting && this.scan()) return true;
    if (!framer.frame()) return false;
    if (isWaiting && this.scan()) return true;
    framer.take();
    this.parsed = parseRecord(this.recordBytes());
    return true;
  }

  private scan(): boolean {
    const { framer } = this;
    const batch = this.options.scanner && this.scanner.scan(framer.line, framer.inArray);
    if (!batch) return false;
    framer.pass(batch.end, batch.lines);
    this.isScanned = true;
    return true;
  }

  private noteSeen(): void {
    if (this.unseen.some((index) => this.has(index)))
      this.unseen = this.unseen.filter((index) => !this.has(index));
    this.scanner.isWatched = this.unseen.length > 0;
    if (this.unseen.length > 0 && this.sample.wantsNext()) {
      this.sample.add(this.isScanned ? this.variantOf(0) : this.parsed);
    }
  }

  private has(index: number): boolean {
    if (!this.isScanned) return hasPath(this.parsed, this.fields[index].path);
    return this.startOf(this.slotOf(index)) !== 0 || this.throughArray(index, hasPath) === true;
  }

  /** The scanner follows no path into an array. If it stopped at one, this follows the rest of the path. */
  private throughArray<Result>(
    index: number,
    follow: (array: Variant | null, rest: readonly string[]) => Result,
  ): Result | undefined {
    const route = this.routes[index];
    for (let depth = 1; depth < route.length - 1; depth++) {
      if (this.window.bytes[this.startOf(route[depth])] !== OPEN_ARRAY) continue;
      return follow(this.variantOf(route[depth]), this.fields[index].path.slice(depth));
    }
    return undefined;
  }

  private isUntyped(index: number): boolean {
    return sameType(this.fields[index].type, VARIANT);
  }

  private slotOf(index: number): number {
    const route = this.routes[index];
    return route[route.length - 1];
  }

  /** The address of a scanned value, or 0 if the record lacks it. */
  private startOf(slot: number): number {
    return this.window.ints[this.scanner.record + slot + START];
  }

  private variantOf(slot: number): Variant | null {
    return variantIn(this.scanner, this.scanner.record + slot, this.texts);
  }

  private recordBytes(): Buffer {
    const { bytes, start, end } = this.rawBytes();
    return bytes.subarray(start, end);
  }
}

function parseRecord(bytes: Buffer): Variant {
  checkEncoding(bytes);
  const text = bytes.toString();
  let record: Variant | null;
  try {
    record = parseJson(text);
  } catch (error) {
    throw text.startsWith('{') ? error : withDetails(error, { hint: lookalikeHint(text) });
  }
  if (record !== null && objectIn(record)) return record;
  const hint = Array.isArray(record)
    ? `For rows that are arrays, pass ${option('input', 'json-rows')}.`
    : undefined;
  throw rowError('NOT_AN_OBJECT', `A record must be a JSON object, and this is ${excerpt(text)}.`, { hint });
}

function checkEncoding(bytes: Buffer): void {
  if (!isUtf8(bytes)) refuseRow(invalidEncoding());
}
