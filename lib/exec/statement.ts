import type { Catalog, Table } from '../analyzer/context.js';
import { SqlxError } from '../errors/error.js';
import { OPEN_SCHEMA } from '../formats/schema.js';
import type { ResultShape } from '../formats/writer.js';
import type { Literal } from '../tree/expression.js';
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
  private readonly templates = new Map<string, Program | undefined>();

  constructor(
    readonly parts: StatementParts,
    /** Gives a program with no compilation, if it can. */
    private readonly filled?: (input: Schema) => Program | undefined,
  ) {}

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
    const { parts } = this;
    const key = JSON.stringify([input.size, input.lacks, schemaKey(input)]);
    const program = this.programs.get(key) ?? this.filled?.(input) ?? compiled(parts, input);
    if (this.programs.size < MOST_PROGRAMS_KEPT) this.programs.set(key, program);
    return program;
  }

  /** The result's shape, unless it depends on a header that has not come. */
  knownShape(awaitsHeader: boolean): ResultShape | undefined {
    try {
      return this.programFor().shape;
    } catch (error) {
      if (awaitsHeader && error instanceof SqlxError) return undefined;
      throw error;
    }
  }

  /** The statement with other values for some parameters. */
  withValues(values: ReadonlyMap<string, Literal>): Statement {
    const params = new Map([...this.parts.params, ...values]);
    return new Statement({ ...this.parts, params }, (input) =>
      this.templateFor(values, input)?.filledWith((name) => values.get(name) as Literal),
    );
  }

  /** A program that serves any values of these types. There is none where a value decides the plan, as in `LIMIT :n`. */
  templateFor(
    values: ReadonlyMap<string, Literal>,
    input = this.parts.declared ?? OPEN_SCHEMA,
  ): Program | undefined {
    if ([...values.values()].some(decidesPlan)) return undefined;
    const key =
      schemaKey(input) + JSON.stringify([...values].map(([name, { type }]) => [name, typeKey(type)]));
    if (this.templates.has(key)) return this.templates.get(key);
    const params = new Map([...this.parts.params, ...values]);
    let template: Program | undefined;
    try {
      template = compiled({ ...this.parts, params, placeholders: new Set(values.keys()) }, input);
    } catch (error) {
      // If the query is at fault with the values too, that compilation will say so.
      if (!(error instanceof SqlxError)) throw error;
    }
    if (this.templates.size < MOST_PROGRAMS_KEPT) this.templates.set(key, template);
    return template;
  }
}

/** NULL folds much away, an array is as many members of a list as it has elements, and `'today'` is a date only as a literal. */
export function decidesPlan({ type, value }: Pick<Literal, 'type' | 'value'>): boolean {
  return (
    value === null ||
    type.kind === 'variant' ||
    (typeof value === 'string' && /^\s*(epoch|now|today|tomorrow|yesterday)\b/i.test(value))
  );
}

function compiled(parts: StatementParts, input: Schema): Program {
  return new Program(parts, { ...parts, input }, parts.settings, parts.optimized);
}

export function schemaKey({ open, fields }: Schema): string {
  return JSON.stringify([open, fields.map(({ name, type, trusted }) => [name, typeKey(type), trusted])]);
}
