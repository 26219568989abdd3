// What the copier is told. `formats/scanner/copier.ts` writes it, and says what the copier is for.

/** How one row is made. Its parts follow it. */
@unmanaged
export class Recipe {
  /** Where the next row goes, and the address that none may pass. */
  at: usize;
  limit: usize;
  /** The bytes between one record's slots and the next's. */
  stride: usize;
  isJson: u32;
  /** The addresses after the key's parts, after those of the second key, and after the last. */
  keyEnd: usize;
  orderEnd: usize;
  partsEnd: usize;
  isHashed: u32;
  /** The first words of a key past which an entry is not worth writing. */
  cutoff: usize;
  cutoffEnd: usize;
  /** Between a row's cells. It is 0 for a row of JSON. */
  delimiter: u32;
  /** What ends a row. */
  suffix: usize;
  suffixEnd: usize;
  /** For an EDITED part: the names that it drops and then those that it gains, each after a byte of length. */
  names: usize;
  droppedEnd: usize;
  namesEnd: usize;
}

export const RECIPE_SIZE: usize = 64;

/** One value of a row. */
@unmanaged
export class Part {
  /** Its slot's offset within a record's, or with GIVEN its address. */
  slot: usize;
  flags: u32;
  /** What comes before it in a row of text. */
  prefix: usize;
  prefixEnd: usize;
}

export const PART_SIZE: usize = 16;

/** JavaScript has computed it, and its slot's flags are its kind. */
export const GIVEN: u32 = 1;
/** It lies within another field. */
export const NESTED: u32 = 2;
/** It is cast to DOUBLE, or to NUMBER. */
export const AS_DOUBLE: u32 = 4;
export const AS_NUMBER: u32 = 8;
export const DESCENDING: u32 = 16;
export const NULLS_LAST: u32 = 32;
/** It is a cell, which is ordered as the number that it spells, if it spells one. */
export const SPELLS: u32 = 64;
/** It is of a join's key; one that is untyped; one in which NULL equals NULL. */
export const MATCHES: u32 = 128;
export const UNTYPED: u32 = 256;
export const NULL_MATCHES: u32 = 512;
/** It is a record that loses some members, and whose closing brace comes after the later parts. */
export const EDITED: u32 = 1024;

// The kinds of value. The first three are the forms of a `Verbatim`.
export const PLAIN: u32 = 0;
export const TEXT: u32 = 1;
export const JSON_TEXT: u32 = 2;
/** A number, `true` or `false`, as it is spelt. In a row of text it is any value that is ready to be copied. */
export const SCALAR: u32 = 3;
export const NULL: u32 = 4;
export const NUMBER: u32 = 5;
/** JSON with whitespace between its tokens. */
export const SPACED_JSON: u32 = 6;
/** A DOUBLE that a bare number would not stand for, with its spelling if that matters. */
export const BOXED: u32 = 7;
export const BOOLEAN: u32 = 8;
/** Only JavaScript can tell. */
export const ODD: u32 = 9;

/** Room for the last vector that is stored, and for the words around a value. */
export const MARGIN: usize = 64;
