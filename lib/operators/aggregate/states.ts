import { type Backend, compileFunction } from '../../evaluate/compile.js';
import type { Share } from '../../state/memory.js';
import type { Row } from '../operator.js';
import type { Fold } from './fold.js';

/** A state's first word says where it is. Any other number is its place among the boxes, plus `BOXED`. */
const [FRESH, PACKED, BOXED] = [0, 1, 2];

/** The states that are not all numbers, and so live on the heap. */
export class Boxes {
  readonly states: unknown[] = [];
  private bytes = 0;

  constructor(private readonly share: Share) {}

  grow(bytes: number): void {
    this.bytes += bytes;
    this.share.addOnHeap(bytes);
  }

  clear(): void {
    this.states.length = 0;
    this.grow(-this.bytes);
  }
}

type Add = (view: DataView, at: number, row: Row, boxes: Boxes) => void;

/** Keeps one aggregate's state within each group's entry, for as long as that state is numbers. */
export class PackedState {
  /** In bytes. They start as zeros. */
  readonly size: number;
  readonly add: Add;
  /** The fields of a state that is an object. None stands for a state that is one number. */
  private readonly names: readonly string[];
  private readonly canPack: boolean;

  constructor(
    readonly fold: Fold,
    backend: Backend,
  ) {
    const fresh = fold.init();
    const isScalar = typeof fresh !== 'object' || fresh === null;
    const isRecord = !isScalar && Object.getPrototypeOf(fresh) === Object.prototype;
    this.names = isRecord ? Object.keys(fresh) : [];
    this.canPack = !fold.grows && (isScalar || isRecord);
    this.size = 4 + (this.canPack ? 8 * Math.max(1, this.names.length) : 0);
    const plain: Add = (view, at, row, boxes) => {
      if (fold.admits(row)) this.addPlainly(view, at, row, boxes);
    };
    this.add = (this.canPack && backend === 'generated' && this.generated()) || plain;
  }

  load(view: DataView, at: number, boxes: Boxes): unknown {
    const place = view.getInt32(at, true);
    if (place !== PACKED) return place === FRESH ? this.fold.init() : boxes.states[place - BOXED];
    const { names } = this;
    if (names.length === 0) return view.getFloat64(at + 4, true);
    const state = this.fold.init() as Record<string, number>;
    for (let index = 0; index < names.length; index++)
      state[names[index]] = view.getFloat64(at + 4 + 8 * index, true);
    return state;
  }

  /** For a state that is not yet boxed. */
  store(view: DataView, at: number, state: unknown, boxes: Boxes): void {
    if (this.canPack && this.pack(view, at, state)) return;
    view.setInt32(at, BOXED + boxes.states.push(state) - 1, true);
    boxes.grow(this.fold.weigh(state));
  }

  private pack(view: DataView, at: number, state: unknown): boolean {
    const { names } = this;
    for (let index = 0; index < Math.max(1, names.length); index++) {
      const field = names.length === 0 ? state : (state as Record<string, unknown>)[names[index]];
      if (typeof field !== 'number') return false;
      view.setFloat64(at + 4 + 8 * index, field, true);
    }
    view.setInt32(at, PACKED, true);
    return true;
  }

  private addPlainly(view: DataView, at: number, row: Row, boxes: Boxes): void {
    const { fold } = this;
    const place = view.getInt32(at, true);
    if (place < BOXED) {
      this.store(view, at, fold.add(this.load(view, at, boxes), row), boxes);
      return;
    }
    const before = fold.weigh(boxes.states[place - BOXED]);
    const state = fold.add(boxes.states[place - BOXED], row);
    boxes.states[place - BOXED] = state;
    boxes.grow(fold.weigh(state) - before);
  }

  /** With each field named in the code, V8 keeps the state in registers. The names are those of sqlx's own aggregates. */
  private generated(): Add | undefined {
    const { names, fold } = this;
    const fields = names.length === 0 ? ['state'] : names.map((name) => `state.${name}`);
    const unpacked = (list: string): string =>
      names.length === 0 ? 'view.getFloat64(at + 4, true)' : `{ ${list} }`;
    const text = `(view, at, row, boxes) => {
      if (!c0(row)) return;
      const place = view.getInt32(at, true);
      if (place >= ${BOXED}) return c3.addPlainly(view, at, row, boxes);
      const before = place === ${FRESH} ? c2() : ${unpacked(names.map((name, index) => `${name}: view.getFloat64(at + ${4 + 8 * index}, true)`).join())};
      const state = c1(before, row);
      if (${fields.map((field) => `typeof ${field} !== 'number'`).join(' || ')}) return c3.store(view, at, state, boxes);
      view.setInt32(at, ${PACKED}, true);
      ${fields.map((field, index) => `view.setFloat64(at + ${4 + 8 * index}, ${field}, true);`).join(' ')}
    }`;
    return compileFunction<Add>(text, [fold.admits, fold.add, fold.init, this]);
  }
}
