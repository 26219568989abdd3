import type { RandomAccess, SourceLayout } from '../../formats/format.js';
import type { InputOptions } from '../../formats/options.js';
import type { Partition } from '../../formats/partition.js';
import type { Bookmark } from './bookmark.js';
import type { ByteSource } from './source.js';

/** A source whose start has been read. */
export interface OpenedSource {
  readonly source: ByteSource;
  readonly layout: SourceLayout | 'empty';
  readonly options: InputOptions;
  readonly bookmark?: Bookmark | undefined;
}

/** What a thread must know of a source to read it. It is plain data. */
export interface SourceInfo {
  readonly name: string | undefined;
  readonly layout: SourceLayout;
  readonly options: InputOptions;
  readonly bookmark?: Bookmark | undefined;
  readonly partition?: Partition | undefined;
  /** Sources of one kind can share a reader, and the code that was compiled for it. */
  readonly kind: number;
  /** Present for a file that can be read at any offset. */
  readonly file?: { readonly handle: number; readonly size: number } | undefined;
  /** Takes the place of `file` for a pipe whose format is read at any offset. No other thread can read it. */
  readonly copy?: RandomAccess | undefined;
}

/** A stretch of a source, which one thread reads. */
export type Split = {
  readonly source: SourceInfo;
  readonly isFirst: boolean;
  readonly isLast: boolean;
} & (
  | /** The last one runs to the file's end, wherever that is by then. */
  { readonly kind: 'range'; readonly offset: number; readonly end: number }
  | { readonly kind: 'bytes'; readonly offset: number; readonly end: number; readonly bytes: Uint8Array }
  | { readonly kind: 'part'; readonly part: number }
);

/** Small enough that a block and its spans stay in the processor's cache. */
export const BLOCK_SIZE = 256 * 1024;
