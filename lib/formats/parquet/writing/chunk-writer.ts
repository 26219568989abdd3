import type { Encoding, PageHeader, ParquetType } from 'hyparquet';
import { crc32 } from '../../../platform/hashes.js';
import { isFloating } from '../../../types/traits.js';
import type { SqlType } from '../../../types/types.js';
import { type Comparator, comparatorFor } from '../../../values/order.js';
import type { Present, Settings } from '../../../values/value.js';
import { OutputBuffer } from '../../output-buffer.js';
import type { Encoders } from '../packages.js';
import { LENGTH_PREFIX } from '../stored.js';
import type { ChunkSummary } from './footer.js';
import { appendBytes, type Storage, storageOf } from './storage.js';

/** What all the leaves of a file share. */
export interface WritingContext {
  readonly encoders: Encoders;
  readonly settings: Settings;
  /** About how many bytes the open row group holds. */
  held: number;
}

/** Where a leaf is in the schema, with its greatest levels. */
export interface LeafPlace {
  readonly path: readonly string[];
  readonly definition: number;
  readonly repetition: number;
}

const PAGE_ENTRIES = 16 * 1024;
const PAGE_BYTES = 1024 * 1024;
/** What an entry, and one more value in a dictionary, take in memory beside the value's bytes. */
const [ENTRY_COST, DICTIONARY_COST] = [2, 64];
/** A longer bound would bloat the footer, which every reader must load. */
const LONGEST_BOUND = 128;

/** Collects one leaf's entries in one row group, as compressed pages. */
export class ChunkWriter {
  private readonly storage: Storage;
  private readonly compare: Comparator;
  private readonly pages: Uint8Array[] = [];
  private readonly encodings = new Set<Encoding>(['RLE']);
  private plainSize = 0;
  private entries = 0;
  private nulls = 0;
  private least: Present | undefined = undefined;
  private greatest: Present | undefined = undefined;

  /** Each distinct value's index, for as long as values repeat enough for a dictionary to pay. */
  private known: Map<Present, number> | undefined = undefined;
  private readonly dictionary = new OutputBuffer();
  private distinct = 0;

  // The open page. It has either indexes or values.
  private readonly repetitions = new OutputBuffer();
  private readonly definitions = new OutputBuffer();
  private indexes: number[] = [];
  private readonly values = new OutputBuffer();

  constructor(
    private readonly type: SqlType,
    private readonly place: LeafPlace,
    private readonly context: WritingContext,
  ) {
    this.storage = storageOf(type);
    this.compare = comparatorFor(type, context.settings);
    if (type.kind !== 'boolean' && type.kind !== 'binary') this.known = new Map();
  }

  /** Adds a null or an empty list, at the level to which the leaf's path is there. */
  addGap(repetition: number, definition: number): void {
    this.addLevels(repetition, definition);
    this.nulls++;
  }

  add(repetition: number, value: Present): void {
    this.addLevels(repetition, this.place.definition);
    const { known } = this;
    if (!known) {
      this.store(this.values, value);
      return;
    }
    // A Map takes -0 for 0.
    const key = Object.is(value, -0) ? '-0' : value;
    let index = known.get(key);
    if (index === undefined) {
      index = this.distinct++;
      known.set(key, index);
      this.store(this.dictionary, value);
      this.context.held += DICTIONARY_COST;
    }
    this.indexes.push(index);
  }

  /** Gives its bytes, and what the footer must say of them if they start at `offset`. */
  close(offset: number): { parts: Uint8Array[]; summary: ChunkSummary } {
    this.closePage();
    const dictionary = this.distinct > 0 ? this.dictionaryPage() : [];
    const parts = [...dictionary, ...this.pages];
    const { entries, nulls, plainSize } = this;
    const summary = {
      type: this.storage.element.type as ParquetType,
      path: this.place.path,
      encodings: [...this.encodings],
      entries,
      nulls,
      offset,
      dictionarySize: sizeOf(dictionary),
      size: sizeOf(parts),
      plainSize,
      bounds: this.bounds(),
    };
    return { parts, summary };
  }

  private addLevels(repetition: number, definition: number): void {
    const { definitions, values, dictionary, known } = this;
    const isFull = definitions.length >= PAGE_ENTRIES || (known ? dictionary : values).length >= PAGE_BYTES;
    if (isFull && repetition === 0) this.closePage();
    definitions.byte(definition);
    if (this.place.repetition > 0) this.repetitions.byte(repetition);
    this.context.held += ENTRY_COST;
  }

  private store(output: OutputBuffer, value: Present): void {
    const before = output.length;
    this.storage.append(output, value);
    this.context.held += output.length - before;
    if (this.least === undefined || this.compare(value, this.least) < 0) this.least = value;
    if (this.greatest === undefined || this.compare(value, this.greatest) > 0) this.greatest = value;
  }

  private closePage(): void {
    const { place, indexes } = this;
    const count = this.definitions.length;
    const body = new OutputBuffer();
    if (place.repetition > 0) appendBytes(body, this.packed(this.repetitions.take(), place.repetition));
    appendBytes(body, this.packed(this.definitions.take(), place.definition));
    if (indexes.length > 0) {
      const greatest = Math.max(this.distinct - 1, 1);
      body.byte(bitWidth(greatest));
      body.append(this.packed(indexes, greatest));
    } else {
      body.append(this.type.kind === 'boolean' ? asBits(this.values.take()) : this.values.take());
    }
    const encoding = indexes.length > 0 ? 'RLE_DICTIONARY' : 'PLAIN';
    this.encodings.add(encoding);
    const levels = { definition_level_encoding: 'RLE', repetition_level_encoding: 'RLE' } as const;
    const header = {
      type: 'DATA_PAGE',
      data_page_header: { num_values: count, encoding, ...levels },
    } as const;
    this.pages.push(...this.page(header, body.take()));

    this.entries += count;
    this.indexes = [];
    const isMostlyNew = this.distinct > 0.75 * (this.entries - this.nulls);
    if (isMostlyNew || this.dictionary.length >= PAGE_BYTES) this.known = undefined;
  }

  private dictionaryPage(): Uint8Array[] {
    this.encodings.add('PLAIN');
    const dictionary_page_header = { num_values: this.distinct, encoding: 'PLAIN' } as const;
    return this.page({ type: 'DICTIONARY_PAGE', dictionary_page_header }, this.dictionary.take());
  }

  private page(header: Omit<PageHeader, `${string}_size`>, body: Uint8Array): Uint8Array[] {
    const { ByteWriter, snappyCompress, writePageHeader } = this.context.encoders;
    const [writer, compressed] = [new ByteWriter(), snappyCompress(body)];
    const sizes = { uncompressed_page_size: body.length, compressed_page_size: compressed.length };
    writePageHeader(writer, { ...header, ...sizes, crc: crc32(compressed) | 0 });
    this.plainSize += writer.offset + body.length;
    return [writer.getBytes(), compressed];
  }

  private packed(numbers: Uint8Array | number[], greatest: number): Uint8Array {
    const { ByteWriter, writeRleBitPackedHybrid } = this.context.encoders;
    const writer = new ByteWriter();
    writeRleBitPackedHybrid(writer, numbers, bitWidth(greatest));
    return writer.getBytes();
  }

  private bounds(): ChunkSummary['bounds'] {
    const { least, greatest } = this;
    // Readers disagree on where NaN lies, so no bound would be safe.
    if (least === undefined || greatest === undefined || Number.isNaN(greatest)) return undefined;
    // The two zeros are equal in SQL, and not for every reader.
    const isFloat = isFloating(this.type);
    const low = this.bytesOf(isFloat && least === 0 ? -0 : least);
    const high = this.bytesOf(isFloat && greatest === 0 ? 0 : greatest);
    return Math.max(low.length, high.length) <= LONGEST_BOUND ? [low, high] : undefined;
  }

  private bytesOf(bound: Present): Uint8Array {
    const output = new OutputBuffer();
    this.storage.append(output, bound);
    return new Uint8Array(
      output.take().subarray(this.storage.element.type === 'BYTE_ARRAY' ? LENGTH_PREFIX : 0),
    );
  }
}

function bitWidth(greatest: number): number {
  return 32 - Math.clz32(greatest);
}

function asBits(booleans: Uint8Array): Uint8Array {
  const bits = new Uint8Array(Math.ceil(booleans.length / 8));
  for (let index = 0; index < booleans.length; index++) bits[index >> 3] |= booleans[index] << (index & 7);
  return bits;
}

function sizeOf(parts: readonly Uint8Array[]): number {
  return parts.reduce((sum, { length }) => sum + length, 0);
}
