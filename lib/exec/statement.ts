import type { Catalog, Table } from '../analyzer/context.js';
import { SqlxError } from '../errors/error.js';
import { OPEN_SCHEMA } from '../formats/schema.js';
import { typeKey } from '../types/traits.js';
import type { Schema } from '../types/types.js';
import type { Settings } from '../values/value.js';
import { type ParsedQuery, Program } from './program.js';

export interface StatementParts extends ParsedQuery, Omit<Catalog, 'input'> {
  readonly settings: Settings;
  readonly declared: Schema | undefined;
  readonly optimized: boolean;
}

const MOST_PROGRAMS_KEPT = 32;

/** Errors that a query may have while the input's columns are unknown, and not once a header has named them. */
const HEADER_MAY_MEND =
  /AMBIGUOUS|MISMATCH|POS_OUT_OF_RANGE|MISSING_AGG|MISSING_GROUP|SUBQUERY|WRONG_NUM_ARGS|UNSUPPORTED/;

/** A parsed query with all that it needs but the input's columns, which a CSV header brings only later. */
export class Statement {
  private readonly programs = new Map<string, Program>();

  constructor(readonly parts: StatementParts) {}

  /** Checks all that can be checked before a CSV header has come. */
  check(): void {
    try {
      this.programFor();
    } catch (error) {
      if (!(error instanceof SqlxError && HEADER_MAY_MEND.test(error.code))) throw error;
    }
  }

  get readsInput(): boolean {
    try {
      return this.programFor().passes > 0;
    } catch (error) {
      if (error instanceof SqlxError) return true;
      throw error;
    }
  }

  /** The query, bound to an input. With none it is bound as for JSON or objects. */
  programFor(input: Table = this.parts.declared ?? OPEN_SCHEMA): Program {
    const key = JSON.stringify([
      input.open,
      input.size,
      input.fields.map(({ name, type, trusted }) => [name, typeKey(type), trusted]),
    ]);
    const { parts } = this;
    const program =
      this.programs.get(key) ?? new Program(parts, { ...parts, input }, parts.settings, parts.optimized);
    if (this.programs.size < MOST_PROGRAMS_KEPT) this.programs.set(key, program);
    return program;
  }
}
