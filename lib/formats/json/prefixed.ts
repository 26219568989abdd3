import { quoted } from '../../errors/display.js';
import { option } from '../../errors/option-names.js';
import { VARIANT } from '../../types/types.js';
import { LINE_FEED, OPEN_OBJECT } from '../../values/json/characters.js';
import type { Value } from '../../values/value.js';
import { addFields } from '../added-fields.js';
import { variantReader } from '../cells.js';
import { LineRecords } from '../lines/records.js';
import { refuseRow } from '../problems.js';
import type { ByteReader, ReaderOptions, TextTest, WantedField } from '../reader.js';
import type { Verbatim } from '../verbatim.js';
import { JsonReader } from './reader.js';

/** Reads lines of JSON behind a prefix, which becomes each record's first field. */
export function prefixedReader(
  name: string,
  fields: readonly WantedField[],
  options: ReaderOptions,
): ByteReader {
  const reader = new PrefixedReader(name, fields, options);
  const added = { name, text: () => reader.prefix(), variantOf: variantReader(options) };
  addFields(reader, fields, [added], 'first', options);
  return reader;
}

/** Hands the rest of each line to a reader of JSON. */
class PrefixedReader extends LineRecords implements ByteReader {
  private readonly json: JsonReader;
  private readonly ownField: () => Value;
  private brace = 0;
  private isInLine = false;

  constructor(
    private readonly name: string,
    fields: readonly WantedField[],
    options: ReaderOptions,
  ) {
    super(options);
    this.json = new JsonReader([...fields, { path: [name], type: VARIANT }], options);
    this.ownField = this.json.field(fields.length);
  }

  prefix(): string {
    return this.textAt(this.start, this.brace).trim();
  }

  next(): boolean {
    while (!this.isInLine || !this.json.next()) {
      this.isInLine = false;
      if (!this.nextFilledRecord()) return false;
      this.openLine();
    }
    if (this.ownField() === null) return true;
    const reason = `The record has a field ${quoted(this.name)} of its own, which the prefix would hide.`;
    refuseRow({ code: 'COLUMN_ALREADY_EXISTS', reason, hint: `Give ${option('prefix')} another name.` });
  }

  override restart(offset: number, line: number): void {
    super.restart(offset, line);
    this.isInLine = false;
  }

  hasSeen(index: number): boolean {
    return this.json.hasSeen(index);
  }

  samplePaths(): Iterable<readonly string[]> {
    return [[this.name], ...this.json.samplePaths()];
  }

  field(index: number): () => Value {
    return this.json.field(index);
  }

  number(index: number, slow: () => Value): () => Value {
    return this.json.number(index, slow);
  }

  test(index: number, test: TextTest, slow: () => Value): () => Value {
    return this.json.test(index, test, slow);
  }

  verbatim(index: number, decodesScalars: boolean): () => Value | Verbatim {
    return this.json.verbatim(index, decodesScalars);
  }

  private openLine(): void {
    const { json, start, stop } = this;
    const { bytes } = this.window;
    let brace = start;
    while (brace < stop && bytes[brace] !== OPEN_OBJECT) brace++;
    if (brace === stop) {
      const hint = `${option('onError', 'skip')} leaves such lines out.`;
      refuseRow({ code: 'NOT_AN_OBJECT', reason: 'The line holds no JSON object.', hint });
    }
    this.brace = brace;
    json.restart(1, this.line);
    const room = json.reserve(stop - brace + 1);
    bytes.copy(room, 0, brace, stop);
    room[stop - brace] = LINE_FEED;
    json.commit(room.length);
    json.end();
    this.isInLine = true;
  }
}
