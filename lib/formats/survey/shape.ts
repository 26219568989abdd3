import { quoteName } from '../../tree/names.js';
import { foldName, hasUntyped, isFloating, isNested, sameType } from '../../types/traits.js';
import { arrayType, type Field, type SqlType, STRING, structType, VARIANT } from '../../types/types.js';
import type { Settings, Variant, VariantObject } from '../../values/value.js';
import { arrayIn, objectIn, ownType, ownValue, VARIANT_OBJECT } from '../../values/variant.js';
import { cellMeaningFor } from './cells.js';
import { commonType } from './common-type.js';
import { type Glimpse, Profile } from './profile.js';

/** What was seen at one path. `[]` in a path stands for an array's elements. */
export interface PathSummary extends Partial<Glimpse> {
  readonly path: string;
  readonly type: SqlType;
  readonly values: number;
  /** How often it was null or absent where its parent was present. */
  readonly nulls: number;
}

interface ShapeOptions {
  /** Whether to learn a `Glimpse` of each path too. */
  readonly profiles?: boolean;
  /** The type of a path that has had no value. */
  readonly unseen?: SqlType;
}

/** What all the shapes of one input share. */
export interface ShapeContext extends ShapeOptions {
  readonly settings: Settings;
  readonly meaningOf: (cell: string) => Variant;
  pathsLeft: number;
}

export const MAX_PATHS = 20_000;
/** A nested object with more keys than this is taken for a map. */
const MAX_NESTED_KEYS = 500;
const MAX_DEPTH = 32;
const MIXED = 'mixed';

export function shapeContext(settings: Settings, options: ShapeOptions): ShapeContext {
  return { ...options, settings, meaningOf: cellMeaningFor(settings), pathsLeft: MAX_PATHS };
}

/** Learns the narrowest type that fits every value at one path, in bounded memory. */
export class Shape {
  values = 0;
  /** Whether there were too many keys to follow. */
  overflowed = false;
  /** The type that holds the values so far, with no regard to what is inside them. */
  private common: SqlType | typeof MIXED | undefined = undefined;
  /** The type that every source gives it, as a Parquet file does. */
  private declared: SqlType | typeof MIXED | undefined = undefined;
  private readonly fields = new Map<string, Shape>();
  private element: Shape | undefined = undefined;
  private readonly profile: Profile | undefined;
  private objects = 0;
  private elements = 0;
  private holdsCells = false;
  /** Whether it has had a whole number that a DOUBLE would round. */
  private holdsLongNumber = false;

  constructor(
    private readonly context: ShapeContext,
    private readonly depth = 0,
  ) {
    this.profile = context.profiles && depth > 0 ? new Profile(context.settings) : undefined;
  }

  add(variant: Variant | null): void {
    if (variant === null) return;
    const own = ownType(variant);
    const value = ownValue(variant);
    const isCell = own.kind === 'cell';
    // A file that quotes every cell spells a missing value as "".
    if (value === null || (isCell && value === '')) return;
    this.values++;
    this.holdsCells ||= isCell;
    const meaning = isCell ? this.meaningOf(value as string) : variant;
    this.widenTo(isCell ? ownType(meaning) : own);
    this.holdsLongNumber ||= typeof ownValue(meaning) === 'bigint';
    this.profile?.add(variant, meaning);
    if (!isNested(own) || this.depth === MAX_DEPTH) return;
    const object = objectIn(variant);
    if (object) this.addObject(object);
    else this.addElements(arrayIn(variant) ?? []);
  }

  /** Admits the paths of a type before any value. A cell with no values is text. */
  declare(type: SqlType): void {
    this.holdsCells ||= type.kind === 'cell';
    const { declared = type } = this;
    this.declared = declared !== MIXED && sameType(declared, type) && type.kind !== 'cell' ? type : MIXED;
    if (this.depth === MAX_DEPTH) return;
    if (type.kind === 'array') this.elementShape().declare(type.element);
    if (type.kind === 'struct')
      for (const field of type.fields) this.fieldFor(field.name)?.declare(field.type);
  }

  get type(): SqlType {
    const { common, declared } = this;
    if (declared && declared !== MIXED && !hasUntyped(declared)) return declared;
    if (common && common !== MIXED && !(isFloating(common) && this.holdsLongNumber))
      return this.detailed(common);
    if (this.holdsCells) return STRING;
    return common ? VARIANT : (this.context.unseen ?? VARIANT);
  }

  /** Every key, in order of first appearance. */
  get columns(): Field[] {
    return Array.from(this.fields, ([name, { type }]) => ({ name, type }));
  }

  /** The keys that can be declared: not those that differ only in letter case, which would match each other. */
  get declarable(): Field[] {
    const spellings = new Map<string, number>();
    for (const name of this.fields.keys())
      spellings.set(foldName(name), (spellings.get(foldName(name)) ?? 0) + 1);
    return this.columns.filter(({ name }) => spellings.get(foldName(name)) === 1);
  }

  /** Whether `declarable` has every key that was seen. */
  get isClosed(): boolean {
    return !this.overflowed && new Set([...this.fields.keys()].map(foldName)).size === this.fields.size;
  }

  /** Every path below this one, each before those below it. */
  *paths(prefix = ''): Iterable<PathSummary> {
    const children = [...this.fields].map(([name, shape]) => ({
      path: prefix ? `${prefix}.${quoteName(name)}` : quoteName(name),
      shape,
      places: this.objects,
    }));
    if (this.element) children.push({ path: `${prefix}[]`, shape: this.element, places: this.elements });
    for (const { path, shape, places } of children) {
      const { type, values } = shape;
      yield { path, type, values, nulls: places - values, ...shape.profile?.glimpse(type, values) };
      yield* shape.paths(path);
    }
  }

  /** Once one cell is mere text, all are. */
  private meaningOf(cell: string): Variant {
    return this.common === STRING || this.common === MIXED ? cell : this.context.meaningOf(cell);
  }

  private widenTo(type: SqlType): void {
    const { common = type } = this;
    if (common !== MIXED) this.common = sameType(common, type) ? common : (commonType(common, type) ?? MIXED);
  }

  private detailed(type: SqlType): SqlType {
    if (type.kind === 'array') return arrayType(this.element?.type ?? VARIANT);
    if (type.kind !== 'map') return type;
    return this.fields.size > 0 && this.isClosed ? structType(this.columns) : VARIANT_OBJECT;
  }

  private addObject(object: VariantObject): void {
    this.objects++;
    for (const [name, value] of object) this.fieldFor(name)?.add(value);
  }

  private addElements(elements: readonly (Variant | null)[]): void {
    const shape = this.elementShape();
    this.elements += elements.length;
    for (const element of elements) shape.add(element);
  }

  private elementShape(): Shape {
    this.element ??= new Shape(this.context, this.depth + 1);
    return this.element;
  }

  private fieldFor(name: string): Shape | undefined {
    const known = this.fields.get(name);
    if (known || this.overflowed) return known;
    const isRecord = this.depth === 0;
    if (this.context.pathsLeft > 0 && (isRecord || this.fields.size < MAX_NESTED_KEYS)) {
      const field = new Shape(this.context, this.depth + 1);
      this.context.pathsLeft--;
      this.fields.set(name, field);
      return field;
    }
    this.overflowed = true;
    if (!isRecord) this.forgetFields();
    return undefined;
  }

  private forgetFields(): void {
    this.context.pathsLeft += this.fields.size;
    for (const field of this.fields.values()) field.forgetAll();
    this.fields.clear();
  }

  private forgetAll(): void {
    this.forgetFields();
    this.element?.forgetAll();
  }
}
