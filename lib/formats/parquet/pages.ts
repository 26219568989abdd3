import type { ColumnMetaData, Compressors, DataPageHeader, Encoding, PageHeader } from 'hyparquet';
import { quoted } from '../../errors/display.js';
import { withDetails } from '../../errors/error.js';
import type { Value } from '../../values/value.js';
import type { RandomAccess } from '../format.js';
import { Chunk } from './chunk.js';
import { damaged, decoding, unsupported } from './errors.js';
import type { ValueAt } from './leaf-types.js';
import type { Decoders } from './packages.js';
import { isOneRun, unpackRuns } from './runs.js';
import type { Leaf } from './schema.js';
import { LENGTH_PREFIX, storedValues } from './stored.js';
import { Texts } from './texts.js';

/** A run of a leaf's entries. An entry is a value, or a note of where on its path a null or an empty list is. */
export interface Page {
  readonly count: number;
  /** Undefined where every entry is a value. */
  readonly definitions: DataView | undefined;
  /** Undefined where every entry is a row. */
  readonly repetitions: Uint8Array | undefined;
  /** The values of the page, with no place for the other entries, or else those of a dictionary. */
  readonly values: Values;
  /** Where they are a dictionary's: the index of each of the page's values. */
  readonly indexes: Int32Array | undefined;
}

export interface Values {
  readonly at: ValueAt;
  /** The same as bytes, if they are text. */
  readonly texts: Texts | undefined;
  /** Those of a dictionary that have been converted. */
  readonly known: (Value | undefined)[];
}

const EACH_BYTE = 0x01010101;
const TOP_BITS = 0x80808080 | 0;

export const NO_VALUES: Values = { at: () => null, texts: undefined, known: [] };

export interface PageSource {
  readonly file: RandomAccess;
  readonly decoders: Decoders;
  readonly compressors: Compressors;
}

/** A page, decompressed and cut into its sections. */
interface Sections {
  readonly repetitions: Uint8Array;
  readonly definitions: Uint8Array;
  readonly values: Uint8Array;
}

/** Decodes the pages of one leaf in one row group, in order. */
export class Pages {
  /** How many entries lie before the next page. */
  passed = 0;
  readonly entries: number;
  private readonly chunk: Chunk;
  private dictionary: Values | undefined = undefined;

  constructor(
    private readonly leaf: Leaf,
    private readonly metadata: ColumnMetaData,
    private readonly source: PageSource,
  ) {
    this.chunk = new Chunk(source.file, metadata, source.decoders);
    this.entries = Number(metadata.num_values);
  }

  /** The page that holds an entry. Those before it are not even decompressed. */
  pageWith(entry: number): Page {
    try {
      return decoding(`the column ${quoted(this.leaf.name)}`, () => this.advanceTo(entry));
    } catch (error) {
      throw withDetails(error, { source: this.source.file.name });
    }
  }

  private advanceTo(entry: number): Page {
    if (entry >= this.entries) throw new RangeError('too few values');
    for (;;) {
      const header = this.chunk.header();
      const data = header.data_page_header ?? header.data_page_header_v2;
      const count = data?.num_values ?? 0;
      this.passed += count;
      if (!(count >= 0 && this.passed <= this.entries)) throw new RangeError('too many values');
      if (data && this.passed > entry) return this.dataPage(header, count, data.encoding);
      if (header.type === 'DICTIONARY_PAGE') this.readDictionary(header);
      else this.chunk.skip(header);
    }
  }

  /** Each of its values is converted once, when it is first asked for. */
  private readDictionary(header: PageHeader): void {
    const size = header.dictionary_page_header?.num_values ?? 0;
    const bytes = this.decompressed(this.chunk.body(header), header.uncompressed_page_size);
    const { at: convert, texts } = this.valuesIn(bytes, size, 'PLAIN');
    const known = new Array<Value | undefined>(size).fill(undefined);
    const at = (index: number): Value => {
      if (index >>> 0 >= size)
        throw damaged(`the column ${quoted(this.leaf.name)} has an index past its dictionary`);
      known[index] = convert(index);
      return known[index];
    };
    this.dictionary = { at, texts, known };
  }

  private dataPage(header: PageHeader, count: number, encoding: Encoding): Page {
    const { definition, repetition } = this.leaf;
    const sections = this.sectionsOf(header);
    const repetitions = repetition === 0 ? undefined : levelsIn(sections.repetitions, count, repetition);
    const isFull = definition === 0 || isOneRun(sections.definitions, definition, count);
    const levels = isFull ? undefined : viewOf(levelsIn(sections.definitions, count, definition));
    const present = levels ? countOf(levels, definition, 0, count) : count;
    const { values, indexes } = this.values(sections.values, present, encoding);
    return { count, definitions: present < count ? levels : undefined, repetitions, values, indexes };
  }

  private sectionsOf(header: PageHeader): Sections {
    const body = this.chunk.body(header);
    const { data_page_header: first, data_page_header_v2: second, uncompressed_page_size: size } = header;
    if (!second) return this.prefixedSections(this.decompressed(body, size), first as DataPageHeader);
    const middle = second.repetition_levels_byte_length;
    const end = middle + second.definition_levels_byte_length;
    const values = body.subarray(end);
    return {
      repetitions: body.subarray(0, middle),
      definitions: body.subarray(middle, end),
      values: second.is_compressed && size > end ? this.decompressed(values, size - end) : values,
    };
  }

  /** In a page of the first version, each kind of level that the leaf has comes with its length. */
  private prefixedSections(bytes: Uint8Array, header: DataPageHeader): Sections {
    let rest = bytes;
    const cut = (greatest: number, encoding: Encoding): Uint8Array => {
      if (greatest === 0) return rest.subarray(0, 0);
      if (encoding !== 'RLE')
        throw unsupported(
          `The column ${quoted(this.leaf.name)} has levels in the obsolete encoding ${encoding}.`,
        );
      const end = LENGTH_PREFIX + viewOf(rest).getUint32(0, true);
      const section = rest.subarray(LENGTH_PREFIX, end);
      rest = rest.subarray(end);
      return section;
    };
    const repetitions = cut(this.leaf.repetition, header.repetition_level_encoding);
    const definitions = cut(this.leaf.definition, header.definition_level_encoding);
    return { repetitions, definitions, values: rest };
  }

  private values(
    bytes: Uint8Array,
    count: number,
    encoding: Encoding | undefined,
  ): Pick<Page, 'values' | 'indexes'> {
    if (!encoding)
      throw unsupported(`The column ${quoted(this.leaf.name)} has an encoding that is newer than sqlx.`);
    if (count === 0 || !encoding.endsWith('_DICTIONARY'))
      return { values: this.valuesIn(bytes, count, encoding), indexes: undefined };
    if (!this.dictionary) throw new RangeError('no dictionary');
    return {
      values: this.dictionary,
      indexes: unpackRuns(bytes.subarray(1), bytes[0], new Int32Array(count)),
    };
  }

  private valuesIn(bytes: Uint8Array, count: number, encoding: Encoding): Values {
    if (count === 0) return NO_VALUES;
    const stored = storedValues(bytes, count, encoding, this.leaf.element, this.source.decoders);
    const texts = this.leaf.isText && 'starts' in stored ? new Texts(stored) : undefined;
    return { at: this.leaf.convert(stored), texts, known: [] };
  }

  private decompressed(bytes: Uint8Array, size: number): Uint8Array {
    const { decoders, compressors } = this.source;
    return size === 0
      ? new Uint8Array()
      : decoders.decompressPage(bytes, size, this.metadata.codec, compressors);
  }
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

function levelsIn(bytes: Uint8Array, count: number, greatest: number): Uint8Array {
  return unpackRuns(bytes, 32 - Math.clz32(greatest), new Uint8Array(count));
}

/** How many of the levels from `start` to `end` are this one. */
export function countOf(levels: DataView, level: number, start: number, end: number): number {
  let count = 0;
  let entry = start;
  // It has no branch, since nulls fall at random.
  for (const levelInEach = Math.imul(level, EACH_BYTE); entry + 4 <= end; entry += 4) {
    const differences = levels.getInt32(entry, true) ^ levelInEach;
    const matches = ~(((differences & ~TOP_BITS) + ~TOP_BITS) | differences) & TOP_BITS;
    count += Math.imul(matches >>> 7, EACH_BYTE) >>> 24;
  }
  for (; entry < end; entry++) count += ((levels.getUint8(entry) ^ level) - 1) >>> 31;
  return count;
}
