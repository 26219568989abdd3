import type { StreamLayout } from '../format.js';

export interface CsvLayout extends StreamLayout {
  /** No two are the same, and none is blank. */
  readonly names: readonly string[];
  readonly delimiter: string;
  /** Whether spaces around a cell are padding, as they are when the header has one after each separator. */
  readonly padded: boolean;
  /** Where lines end in separators a record may have this many cells, those past the names being empty. */
  readonly maxCells: number;
  /** The header's rows as they are spelt, by which a second copy of them is known. */
  readonly headings?: readonly string[];
}
