/** Something about the header that the user should know, and that does not stop the run. */
export interface CsvNote {
  readonly code: string;
  readonly message: string;
}

/** What the start of one source says about the rest. It is plain data, fit for a worker thread. */
export interface CsvLayout {
  /** No two are the same, and none is blank. */
  readonly names: string[];
  readonly delimiter: string;
  /** Whether spaces around a cell are padding, as they are when the header has one after each separator. */
  readonly padded: boolean;
  /** Where lines end in separators a record may have this many cells, those past the names being empty. */
  readonly maxCells: number;
  readonly dataOffset: number;
  readonly dataLine: number;
  readonly notes: CsvNote[];
}
