import { HASH } from '../../batch/entry.js';
import { writeOrigin } from '../../batch/held-row.js';
import { Page } from '../../batch/page.js';
import { writeValue, writeWords } from '../../batch/values.js';
import type { Cursor } from '../../formats/reader.js';
import { TEXT, Verbatim } from '../../formats/verbatim.js';
import type { OutputRow } from '../../formats/writer.js';
import type { Key, OrderKey, Stage } from '../../physical/plan.js';
import type { Cutoff } from '../../state/cutoff.js';
import { hashOfKey } from '../../state/hash.js';
import { KeyWriter } from '../../state/keys.js';
import { MatchKeyWriter } from '../../state/match-keys.js';
import type { Expr } from '../../tree/expression.js';
import { Sample } from '../../values/traps/sampling.js';
import type { Settings, Value } from '../../values/value.js';

/** Writes rows as the entries that a stage takes. */
export class EntryWriter {
  /** What each row must hold. A column that is both key and value is there once. */
  readonly exprs: Expr[] = [];
  /** Picks the rows whose order keys are checked, if there are such keys. */
  readonly sample: Sample | undefined;
  private readonly orders: KeyWriter[] = [];
  private readonly key: KeyWriter | MatchKeyWriter | undefined;
  private readonly isHashed: boolean;
  private readonly order: KeyWriter | undefined;
  private readonly values: readonly number[];
  /** The computed texts that are both key and value, and where each is encoded for both. */
  private readonly twice: readonly { index: number; buffer: Page; text: Verbatim }[];

  constructor(
    stage: Stage,
    private readonly page: Page,
    /** The cursor whose record is to blame for each row, if the stage wants to know. */
    private readonly origin: Cursor | undefined,
    private readonly settings: Settings,
    private readonly cutoff: Cutoff | undefined,
  ) {
    this.key = stage.key && this.writerFor(stage.key);
    this.isHashed = stage.key !== undefined && stage.key.purpose !== 'order';
    this.order = stage.order && this.orderWriter(stage.order);
    this.sample = this.orders.length > 0 ? new Sample() : undefined;
    const keys = this.exprs.length;
    this.values = stage.values.map((column) => this.indexOf(column));
    this.twice = this.values
      .filter((index) => index < keys && ['string', 'variant'].includes(this.exprs[index].type.kind))
      .map((index) => ({ index, buffer: new Page(), text: new Verbatim() }));
  }

  /** A row that could not come out is not written. */
  write(row: OutputRow): void {
    const { page, values, order } = this;
    if (this.sample?.picksNext()) for (const writer of this.orders) writer.check(row);
    if (this.twice.length > 0) this.encodeOnce(row as (Value | Verbatim)[]);
    const at = page.open();
    page.closeKey(this.key ? this.key.write(page, row) : 0);
    if (this.cutoff?.refuses(page, at)) {
      page.length = 4 * at;
      return;
    }
    if (this.isHashed) page.words[at + HASH] = hashOfKey(page.words, at);
    if (this.origin) writeOrigin(page, this.origin);
    if (order) writeWords(page, order, row);
    for (let index = 0; index < values.length; index++) writeValue(page, row[values[index]]);
    page.close();
  }

  /** The place of an expression in `exprs`. */
  indexOf(expr: Expr): number {
    const isSame = (other: Expr): boolean =>
      other === expr || (other.kind === 'column' && expr.kind === 'column' && other.id === expr.id);
    const index = this.exprs.findIndex(isSame);
    return index < 0 ? this.exprs.push(expr) - 1 : index;
  }

  private encodeOnce(row: (Value | Verbatim)[]): void {
    const { twice } = this;
    for (let position = 0; position < twice.length; position++) {
      const value = row[twice[position].index];
      if (typeof value !== 'string') continue;
      const { index, buffer, text } = twice[position];
      buffer.length = 0;
      buffer.text(value);
      // Beyond ASCII it may hold half of a surrogate pair, which the writers must see.
      if (buffer.length === value.length) row[index] = text.pointAt(buffer, 0, buffer.length, TEXT);
    }
  }

  private writerFor({ purpose, parts }: Key): KeyWriter | MatchKeyWriter {
    if (purpose === 'order') return this.orderWriter(parts, true);
    if (purpose === 'match')
      return new MatchKeyWriter(
        parts.map((part) => ({ ...part, index: this.indexOf(part.expr) })),
        this.settings,
      );
    return new KeyWriter(
      parts.map((column) => ({ index: this.indexOf(column), type: column.type })),
      purpose,
      this.settings,
    );
  }

  private orderWriter(keys: readonly OrderKey[], ordersAllRows = false): KeyWriter {
    const parts = keys.map(({ column, descending, nullsFirst }) => ({
      index: this.indexOf(column),
      type: column.type,
      descending,
      nullsFirst,
    }));
    const writer = new KeyWriter(parts, 'order', this.settings, ordersAllRows);
    this.orders.push(writer);
    return writer;
  }
}
