import { quoted } from '../../errors/display.js';
import { withDetails } from '../../errors/error.js';
import type { Value } from '../../values/value.js';
import type { Verbatim } from '../verbatim.js';
import { damaged } from './errors.js';
import { countOf, NO_VALUES, type Page, type Pages } from './pages.js';
import type { Leaf } from './schema.js';

const NO_VALUE = -1;
const NO_PAGE: Page = {
  count: 0,
  definitions: undefined,
  repetitions: undefined,
  values: NO_VALUES,
  indexes: undefined,
};

/** A place among one leaf's entries. It only moves forward, and holds one page at a time. */
export class LeafCursor {
  private pages: Pages | undefined = undefined;
  private page = NO_PAGE;
  /** How many entries lie before the page. */
  private pageStart = 0;
  /** The entry's index in the page. It is past the page's end until the entry is looked at. */
  private entry = 0;
  /** How many rows have begun before the entry. */
  private rowsBegun = 0;
  /** In a page with gaps: an entry, and how many values lie before it. */
  private counted = 0;
  private valuesBefore = 0;

  constructor(readonly leaf: Leaf) {}

  /** Goes to the start of another row group. */
  restart(pages: Pages): void {
    this.pages = pages;
    this.page = NO_PAGE;
    this.pageStart = this.entry = this.rowsBegun = 0;
  }

  /** Goes to a row's first entry. */
  seek(row: number): void {
    if (this.leaf.repetition === 0) this.entry = row - this.pageStart;
    else while (this.rowsBegun < row || this.repetition() !== 0) this.skipWithinPage(row);
  }

  advance(): void {
    if (this.leaf.repetition !== 0 && (this.current().repetitions as Uint8Array)[this.entry] === 0)
      this.rowsBegun++;
    this.entry++;
  }

  /** How many of the optional and repeated fields on the leaf's path are there. */
  definition(): number {
    const { definitions } = this.current();
    return definitions ? definitions.getUint8(this.entry) : this.leaf.definition;
  }

  /** Which of the lists on the leaf's path the entry continues, from 1. It is 0 where the row has ended. */
  repetition(): number {
    if (this.pageStart + this.entry === this.pages?.entries) return 0;
    return this.current().repetitions?.[this.entry] ?? 0;
  }

  value(): Value {
    const slot = this.slot();
    if (slot === NO_VALUE) return null;
    const { values, indexes } = this.page;
    return indexes ? (values.known[indexes[slot]] ?? values.at(indexes[slot])) : values.at(slot);
  }

  /** For a leaf in no list, whose entries are the rows. It may be asked for one row many times. */
  valueInRow(row: number): Value {
    this.entry = row - this.pageStart;
    try {
      return this.value();
    } catch (error) {
      throw withDetails(error, { field: this.leaf.name });
    }
  }

  /** Points at the value's bytes, and says so, if they are ASCII, which needs no other check. */
  pointAtText(verbatim: Verbatim, longest: number): boolean {
    const slot = this.slot();
    const { indexes, values } = this.page;
    if (slot === NO_VALUE || !values.texts) return false;
    return values.texts.pointAt(indexes ? indexes[slot] : slot, verbatim, longest);
  }

  /** Goes on to the row's first entry, or to the page's end. */
  private skipWithinPage(row: number): void {
    const repetitions = this.current().repetitions as Uint8Array;
    let { entry, rowsBegun } = this;
    for (; entry < repetitions.length && (rowsBegun < row || repetitions[entry] !== 0); entry++)
      if (repetitions[entry] === 0) rowsBegun++;
    this.entry = entry;
    this.rowsBegun = rowsBegun;
  }

  /** The entry's index among its page's values. */
  private slot(): number {
    const { definitions } = this.current();
    const { entry } = this;
    if (!definitions) return entry;
    const { definition } = this.leaf;
    if (definitions.getUint8(entry) !== definition) return NO_VALUE;
    this.valuesBefore += countOf(definitions, definition, this.counted, entry);
    this.counted = entry;
    return this.valuesBefore;
  }

  private current(): Page {
    if (this.entry >= this.page.count) this.turnPage();
    return this.page;
  }

  private turnPage(): void {
    const { pages } = this;
    if (!pages) throw damaged(`the column ${quoted(this.leaf.name)} is missing from a row group`);
    const position = this.pageStart + this.entry;
    this.page = pages.pageWith(position);
    this.pageStart = pages.passed - this.page.count;
    this.entry = position - this.pageStart;
    this.counted = this.valuesBefore = 0;
  }
}
