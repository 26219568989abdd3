import {
  AS_DOUBLE,
  AS_NUMBER,
  Copier,
  DESCENDING,
  EDITED,
  MATCHES,
  NULL_MATCHES,
  NULLS_LAST,
  type Part,
  READY,
  type Recipe,
  type ScannedRecords,
  SPELLS,
  UNTYPED,
} from '../../formats/scanner/copier.js';
import { Verbatim } from '../../formats/verbatim.js';
import type { OutputRow, RowTemplate } from '../../formats/writer.js';
import type { Key, MatchKey, OrderKey, Stage } from '../../physical/plan.js';
import { holdsVariant } from '../../state/match-keys.js';
import { callOf, type Expr, NULL } from '../../tree/expression.js';
import { sameType } from '../../types/traits.js';
import { DOUBLE, NUMBER } from '../../types/types.js';
import type { Settings, Value } from '../../values/value.js';
import type { Bindings, Passing } from './bindings.js';
import type { RecordEdit } from './edited-record.js';
import { recordEditIn } from './edited-record.js';

type Gather = (registers: readonly Value[]) => OutputRow;

/** Room for the rows that a batch of scanned records makes, and for some keys of a join. */
const [ROWS_SIZE, KEYS_SIZE] = [96 * 1024, 4096];

/** What the copier must know of the values of one row. */
export interface Sources {
  readonly records: ScannedRecords | undefined;
  readonly bindings: Bindings;
  readonly settings: Settings;
}

/** One value of a row: which of the expressions it is, and how it is written. */
interface Use {
  readonly index: number;
  readonly flags?: number;
  readonly prefix?: string;
}

/** Has the copier make a pipeline's rows. Fields stay in their slots, and all else is computed and given to it. */
export class Copying {
  /** The row that `copy` was last asked for, with nothing computed twice that could differ. */
  row: Gather;
  private given: OutputRow = [];
  private give = (values: OutputRow): boolean => this.copier.give(values);

  private constructor(
    readonly copier: Copier,
    /** The places in a row of the values that are given. */
    private readonly places: readonly number[],
    private readonly gatherGiven: Gather,
    gatherFields: Gather,
  ) {
    this.row = (registers) => {
      const row = gatherFields(registers) as (Value | Verbatim)[];
      for (let index = 0; index < places.length; index++) row[places[index]] = this.given[index];
      return row;
    };
  }

  /** For a result. It is undefined where the copier would be no quicker. */
  static ofRows(exprs: readonly Expr[], template: RowTemplate, sources: Sources): Copying | undefined {
    const { prefixes, suffix, delimiter } = template;
    const edit = exprs.length === 1 && delimiter === 0 ? recordEditIn(exprs[0]) : undefined;
    if (edit && sources.bindings.slotOf(edit.record))
      return Copying.ofEdit(exprs[0], edit, template, sources);
    const fields = exprs.filter((expr) => sources.bindings.slotOf(expr)).length;
    if (fields === 0 || fields < exprs.length / 2) return undefined;
    const uses = prefixes.map((prefix, index) => ({ index, prefix }));
    const copying = Copying.of(exprs, uses, { makes: 'rows', suffix, delimiter }, ROWS_SIZE, sources);
    if (copying) copying.give = spelling(copying.copier, template, copying.places);
    return copying;
  }

  private static ofEdit(
    expr: Expr,
    { record, dropped, added }: RecordEdit,
    template: RowTemplate,
    sources: Sources,
  ): Copying | undefined {
    const names = added.map(({ name }) => name);
    const uses = [
      { index: 0, flags: EDITED, prefix: template.prefixes[0] },
      ...names.map((name, index) => ({ index: index + 1, prefix: `,"${name}":` })),
    ];
    const recipe = {
      makes: 'rows',
      suffix: `}${template.suffix}`,
      delimiter: 0,
      dropped,
      added: names,
    } as const;
    const copying = Copying.of(
      [record, ...added.map(({ value }) => value)],
      uses,
      recipe,
      ROWS_SIZE,
      sources,
    );
    if (!copying) return undefined;
    // Each added value is a VARIANT, as the one column is.
    copying.give = spelling(
      copying.copier,
      template,
      copying.places.map(() => 0),
    );
    copying.row = sources.bindings.gather([expr], 'bytes');
    return copying;
  }

  /** `indexOf` gives the place among `exprs` of each of the stage's own. */
  static ofEntries(
    { key, order = [], values, keepsOrigin }: Stage,
    exprs: readonly Expr[],
    indexOf: (expr: Expr) => number,
    sources: Sources,
  ): Copying | undefined {
    const keys = key ? usesOf(key, indexOf, sources.settings) : [];
    const second = usesOf({ purpose: 'order', parts: order }, indexOf, sources.settings);
    if (keepsOrigin || !keys || !second) return undefined;
    const isHashed = key !== undefined && key.purpose !== 'order';
    const recipe = { makes: 'entries', keyParts: keys.length, orderParts: second.length, isHashed } as const;
    const uses = [...keys, ...second, ...values.map((column) => ({ index: indexOf(column) }))];
    return Copying.of(exprs, uses, recipe, ROWS_SIZE, sources);
  }

  /** For entries that are only the key to look up in a join's table. */
  static ofProbes(parts: readonly MatchKey[], sources: Sources): Copying | undefined {
    const exprs = parts.map(({ expr }) => expr);
    const uses = usesOf({ purpose: 'match', parts }, (expr) => exprs.indexOf(expr), sources.settings);
    const recipe = { makes: 'entries', keyParts: parts.length, orderParts: 0, isHashed: true } as const;
    return uses && Copying.of(exprs, uses, recipe, KEYS_SIZE, sources);
  }

  private static of(
    exprs: readonly Expr[],
    uses: readonly Use[],
    recipe: Recipe,
    room: number,
    { records, bindings, settings }: Sources,
  ): Copying | undefined {
    if (!records) return undefined;
    const fields = exprs.map((expr) => {
      const cast = recipe.makes === 'entries' && !settings.decimalComma ? numberCastOf(expr) : 0;
      const slot = bindings.slotOf(cast ? (expr.children[0] as Expr) : expr);
      return slot && { slot, cast };
    });
    const places = [...exprs.keys()].filter((index) => !fields[index]);
    const parts = uses.map(({ index, flags = 0, prefix = '' }): Part => {
      const { slot, cast = 0 } = fields[index] ?? {};
      return { slot, given: places.indexOf(index), flags: flags | cast, prefix };
    });
    const copier = Copier.for(records, recipe, parts, room);
    if (!copier) return undefined;
    const passing: Passing = recipe.makes === 'rows' ? 'bytes' : 'text as bytes';
    const gather = (some: readonly Expr[]): Gather => bindings.gather(some, passing);
    return new Copying(
      copier,
      places,
      gather(places.map((index) => exprs[index])),
      gather(exprs.map((expr, index) => (fields[index] ? expr : NULL))),
    );
  }

  /** Makes up to `most` rows from the current one on, and counts them. If it makes none, `row` has the current one. */
  copy(registers: readonly Value[], most: number): number {
    if (this.places.length === 0) return this.copier.copy(most);
    this.given = this.gatherGiven(registers);
    return most > 0 && this.give(this.given) ? this.copier.copy(1) : 0;
  }
}

/** Gives the copier values as the writer spells them in these columns. The end of the output is borrowed for that. */
function spelling(
  copier: Copier,
  template: RowTemplate,
  columns: readonly number[],
): (values: OutputRow) => boolean {
  const { output, writeValue } = template;
  const texts = columns.map(() => new Verbatim());
  const spelt: (Verbatim | null)[] = columns.map(() => null);
  return (values) => {
    const { length } = output;
    try {
      for (let index = 0; index < columns.length; index++) {
        const value = values[index];
        const start = output.length;
        if (value !== null) writeValue(columns[index], value);
        spelt[index] = value === null ? null : texts[index].pointAt(output, start, output.length, READY);
      }
      return copier.give(spelt);
    } finally {
      output.length = length;
    }
  };
}

function numberCastOf(expr: Expr): number {
  if (!callOf(expr, 'cast')) return 0;
  return sameType(expr.type, DOUBLE) ? AS_DOUBLE : sameType(expr.type, NUMBER) ? AS_NUMBER : 0;
}

/** Undefined where the copier cannot write such a key. */
function usesOf(key: Key, indexOf: (expr: Expr) => number, { decimalComma }: Settings): Use[] | undefined {
  if (key.purpose === 'equality') return key.parts.map((column) => ({ index: indexOf(column) }));
  if (key.purpose === 'order')
    return decimalComma && key.parts.some(({ column }) => column.type.kind === 'cell')
      ? undefined
      : key.parts.map((part) => ({ index: indexOf(part.column), flags: orderFlags(part) }));
  return key.parts.some(({ meetsDate }) => meetsDate)
    ? undefined
    : key.parts.map((part) => ({ index: indexOf(part.expr), flags: matchFlags(part) }));
}

function orderFlags({ column, descending, nullsFirst }: OrderKey): number {
  return (
    (descending ? DESCENDING : 0) | (nullsFirst ? 0 : NULLS_LAST) | (column.type.kind === 'cell' ? SPELLS : 0)
  );
}

function matchFlags({ type, nullMatches }: MatchKey): number {
  return MATCHES | (holdsVariant(type) ? UNTYPED : 0) | (nullMatches ? NULL_MATCHES : 0);
}
