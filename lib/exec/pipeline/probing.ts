import { DOUBTFUL, MATCHED, SHAPE, UNMATCHABLE } from '../../batch/entry.js';
import { HeldRow } from '../../batch/held-row.js';
import { rowError } from '../../errors/error.js';
import { nextInRing } from '../../operators/join/table.js';
import type { Probe } from '../../physical/plan.js';
import { pageOf, positionOf, type Ref } from '../../state/arena.js';
import type { KeyIndex } from '../../state/key-table.js';
import type { Value } from '../../values/value.js';
import type { Action } from './bindings.js';
import type { Sources } from './copying.js';
import type { Loop } from './generating.js';
import { ProbeKeys } from './probe-keys.js';

/** Pairs the current row with the rows of a join's table. */
export class Probing implements Loop {
  private readonly registers: Value[];
  private readonly keys: ProbeKeys;
  private readonly held: HeldRow;
  private readonly gate: Action | undefined;
  private readonly residue: Action | undefined;
  private readonly condition: Action;
  private readonly mark: number;

  /** The next row with the current key, and the last. */
  private candidate: Ref = 0;
  private last: Ref = 0;
  private flags = 0;
  private hasMatched = false;
  private isDone = false;

  constructor(
    private readonly probe: Probe,
    private readonly table: KeyIndex,
    sources: Sources,
  ) {
    const { bindings } = sources;
    const { key, gate, residue, mark } = probe;
    this.registers = bindings.registers;
    this.keys = new ProbeKeys(key, table, sources);
    this.gate = gate && bindings.test(gate);
    this.held = new HeldRow(probe.table.values.length);
    for (const [index, column] of probe.table.values.entries()) bindings.bindField(column, this.held, index);
    this.condition = bindings.test(probe.condition);
    this.residue = residue && bindings.test(residue);
    this.mark = mark ? bindings.allocate([mark]) : -1;
  }

  open(): void {
    this.last = !this.gate || this.gate(this.registers) === true ? this.find() : 0;
    this.candidate = this.last === 0 ? 0 : nextInRing(this.table.pages, this.last);
    this.hasMatched = false;
    this.isDone = false;
  }

  next(): boolean {
    if (this.isDone) return false;
    const { type } = this.probe;
    const isMatch = this.moveToMatch();
    if (type === 'inner') return isMatch;
    if (isMatch && this.hasMatched && type === 'single') throw tooManyRows();
    this.isDone = !isMatch || type === 'first' || type === 'mark';
    if (type === 'mark') this.registers[this.mark] = isMatch;
    if (!isMatch && this.hasMatched) return false;
    if (!isMatch) this.held.moveToNulls();
    this.hasMatched = true;
    return true;
  }

  private find(): Ref {
    const { keys } = this;
    this.flags = keys.make();
    return this.flags & UNMATCHABLE ? 0 : this.table.find(keys.words, keys.at);
  }

  private moveToMatch(): boolean {
    const { pages } = this.table;
    while (this.candidate !== 0) {
      const page = pageOf(pages, this.candidate);
      const at = positionOf(this.candidate);
      this.candidate = this.candidate === this.last ? 0 : nextInRing(pages, this.candidate);
      this.held.moveTo(page, at);
      const test = (this.flags | page.words[at + SHAPE]) & DOUBTFUL ? this.condition : this.residue;
      if (test && test(this.registers) !== true) continue;
      if (this.probe.notesMatches) page.words[at + SHAPE] |= MATCHED;
      return true;
    }
    return false;
  }
}

function tooManyRows(): Error {
  return rowError(
    'SCALAR_SUBQUERY_TOO_MANY_ROWS',
    'A subquery that stands for one value gave more than one row.',
    {
      hint: 'Aggregate it, or give it ORDER BY and LIMIT 1.',
    },
  );
}
