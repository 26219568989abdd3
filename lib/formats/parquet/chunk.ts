import type { ColumnMetaData, PageHeader } from 'hyparquet';
import { crc32 } from '../../platform/hashes.js';
import type { RandomAccess } from '../format.js';
import type { Decoders } from './packages.js';

/** Small pages are fetched this many bytes at a time. */
const WINDOW = 64 * 1024;
/** Nearly every page header fits in this. One with long statistics is tried again with more. */
const USUAL_HEADER = 256;
const LONGEST_HEADER = 16 * 1024 * 1024;

/** Walks the pages of one column in one row group, and fetches only those that are asked for. */
export class Chunk {
  private offset: number;
  private window: Uint8Array = new Uint8Array();
  private windowStart = 0;

  constructor(
    private readonly file: RandomAccess,
    { dictionary_page_offset: dictionary, data_page_offset: data }: ColumnMetaData,
    private readonly decoders: Decoders,
  ) {
    // Some writers give 0 for an offset that does not apply.
    this.offset = Number(dictionary && (dictionary < data || !data) ? dictionary : data);
  }

  /** The next page's header. Follow it with `body` or `skip`. */
  header(): PageHeader {
    const left = this.file.size - this.offset;
    for (let size = USUAL_HEADER; ; size *= 16) {
      const bytes = this.bytes(Math.min(size, left));
      const reader = { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
      try {
        const header = this.decoders.parquetHeader(reader);
        if (!(header.compressed_page_size >= 0)) throw new RangeError('a page has no size');
        this.offset += reader.offset;
        return header;
      } catch (error) {
        if (size >= Math.min(left, LONGEST_HEADER)) throw error;
      }
    }
  }

  body(header: PageHeader): Uint8Array {
    const bytes = this.bytes(header.compressed_page_size);
    if (header.crc !== undefined && header.crc >>> 0 !== crc32(bytes))
      throw new RangeError('a page fails its checksum');
    this.skip(header);
    return bytes;
  }

  skip(header: PageHeader): void {
    this.offset += header.compressed_page_size;
  }

  private bytes(length: number): Uint8Array {
    const { file, offset } = this;
    if (offset < 0 || length < 0 || offset + length > file.size)
      throw new RangeError('a page lies outside the file');
    if (offset + length > this.windowStart + this.window.length) {
      this.window = file.read(offset, Math.min(Math.max(length, WINDOW), file.size - offset));
      this.windowStart = offset;
    }
    return this.window.subarray(offset - this.windowStart, offset - this.windowStart + length);
  }
}
