export interface CsvOptions {
  /** What separates cells. By default it is found from the header. */
  readonly delimiter?: string | undefined;
  /** False reads the first row as data, and names the columns `_c0`, `_c1` and so on. */
  readonly header?: boolean | undefined;
  /** How many lines come before the header. Giving it, even as 0, turns off the search for a title. */
  readonly skipLines?: number | undefined;
  /** Text that means NULL in an unquoted cell, as an empty cell does. */
  readonly nullText?: string | undefined;
  /** Whether cells spelt as JSON numbers or booleans become those. */
  readonly inferTypes?: boolean | undefined;
}
