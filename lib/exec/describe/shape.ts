import { orNull } from '../../errors/error.js';
import { quoteName } from '../../tree/names.js';
import { foldName, isNested, isText, sameType } from '../../types/traits.js';
import {
  arrayType,
  BIGINT,
  BOOLEAN,
  DATE,
  DOUBLE,
  type Field,
  type SqlType,
  STRING,
  structType,
  TIMESTAMP,
  TIMESTAMP_NTZ,
  VARIANT,
} from '../../types/types.js';
import { declaredReader } from '../../values/declared.js';
import { withDecimalPoint } from '../../values/spelled.js';
import type { Settings, Variant, VariantObject } from '../../values/value.js';
import {
  arrayIn,
  HUGE_INTEGER,
  objectIn,
  ownType,
  ownValue,
  spelledNumber,
  VARIANT_ARRAY,
  VARIANT_OBJECT,
} from '../../values/variant.js';

/** What was seen at one path. `[]` in a path stands for an array's elements. */
export interface PathSummary {
  readonly path: string;
  readonly type: SqlType;
  readonly values: number;
  /** How often it was null or absent where its parent was present. */
  readonly nulls: number;
}

/** What all the shapes of one input share. */
export interface Survey {
  readonly settings: Settings;
  pathsLeft: number;
}

export const MAX_PATHS = 20_000;
/** A nested object with more keys than this is taken for a map. */
const MAX_NESTED_KEYS = 500;
const MAX_DEPTH = 32;

const WHOLE = /^(?:0|-?[1-9]\d{0,37})$/;
/** An exponent needs a point or a sign, since `12E3` is more often a code. */
const FRACTIONAL = /^-?(?:0|[1-9]\d*)(?:\.\d+(?:e[+-]?\d+)?|e[+-]\d+)$/i;
const DATETIME = /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d:[0-5]\d(?:\.\d{1,6})?(Z|[+-]\d\d:\d\d)?)?$/;

/** Learns the narrowest type that fits every value at one path, in bounded memory. */
export class Shape {
  values = 0;
  /** Whether there were too many keys to follow. */
  private overflowed = false;
  private readonly kinds = new Map<SqlType['kind'], SqlType>();
  private readonly fields = new Map<string, Shape>();
  private element: Shape | undefined;
  private objects = 0;
  private elements = 0;
  private holdsCells = false;
  /** Whether it has had a whole number that a DOUBLE would round. */
  private holdsLongNumber = false;

  constructor(
    private readonly survey: Survey,
    private readonly depth = 0,
  ) {}

  add(variant: Variant | null): void {
    if (variant === null) return;
    const own = ownType(variant);
    const value = ownValue(variant);
    // A file that quotes every cell spells a missing value as "".
    if (own.kind === 'cell' && value === '') return;
    this.values++;
    this.holdsCells ||= own.kind === 'cell';
    const type = own.kind === 'cell' ? this.cellType(value as string) : own;
    this.kinds.set(type.kind, type);
    this.holdsLongNumber ||= typeof value === 'bigint';
    if (!isNested(own) || this.depth === MAX_DEPTH) return;
    const object = objectIn(variant);
    if (object) this.addObject(object);
    else this.addElements(arrayIn(variant) ?? []);
  }

  get type(): SqlType {
    const types = [...this.kinds.values()];
    if (types.length === 1) return this.detailed(types[0]);
    const isAll = (...kinds: string[]): boolean =>
      types.length > 0 && types.every(({ kind }) => kinds.includes(kind));
    if (isAll('bigint', 'decimal')) return HUGE_INTEGER;
    if (isAll('bigint', 'double') && !this.holdsLongNumber) return DOUBLE;
    return this.holdsCells ? STRING : VARIANT;
  }

  /** The keys that can be declared: not those that differ only in letter case, which would match each other. */
  get declarable(): Field[] {
    const spellings = new Map<string, number>();
    for (const name of this.fields.keys())
      spellings.set(foldName(name), (spellings.get(foldName(name)) ?? 0) + 1);
    return [...this.fields]
      .filter(([name]) => spellings.get(foldName(name)) === 1)
      .map(([name, { type }]) => ({ name, type }));
  }

  /** Whether `declarable` has every key that was seen. */
  get isClosed(): boolean {
    return !this.overflowed && new Set([...this.fields.keys()].map(foldName)).size === this.fields.size;
  }

  /** Admits a CSV column before any row, so that one with no values is still listed, as text. */
  addColumn(name: string): void {
    const column = this.fieldFor(name);
    if (column) column.holdsCells = true;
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
      yield { path, type: shape.type, values: shape.values, nulls: places - shape.values };
      yield* shape.paths(path);
    }
  }

  private detailed(type: SqlType): SqlType {
    if (sameType(type, VARIANT_ARRAY)) return arrayType(this.element?.type ?? VARIANT);
    const isStruct = sameType(type, VARIANT_OBJECT) && this.fields.size > 0 && this.isClosed;
    return isStruct ? structType(this.declarable) : isText(type) ? STRING : type;
  }

  private addObject(object: VariantObject): void {
    this.objects++;
    for (const [name, value] of object) this.fieldFor(name)?.add(value);
  }

  private addElements(elements: readonly (Variant | null)[]): void {
    this.element ??= new Shape(this.survey, this.depth + 1);
    this.elements += elements.length;
    for (const element of elements) this.element.add(element);
  }

  private fieldFor(name: string): Shape | undefined {
    const known = this.fields.get(name);
    if (known || this.overflowed) return known;
    const isRecord = this.depth === 0;
    if (this.survey.pathsLeft > 0 && (isRecord || this.fields.size < MAX_NESTED_KEYS)) {
      const field = new Shape(this.survey, this.depth + 1);
      this.survey.pathsLeft--;
      this.fields.set(name, field);
      return field;
    }
    this.overflowed = true;
    if (!isRecord) this.forgetFields();
    return undefined;
  }

  private forgetFields(): void {
    this.survey.pathsLeft += this.fields.size;
    for (const field of this.fields.values()) field.forgetAll();
    this.fields.clear();
  }

  private forgetAll(): void {
    this.forgetFields();
    this.element?.forgetAll();
  }

  /** The type that a cell reads as with no change of meaning. So `02134` and `+1` are text. */
  private cellType(text: string): SqlType {
    if (this.kinds.has('string')) return STRING;
    const { settings } = this.survey;
    const spelling = settings.decimalComma && text === text.trim() ? withDecimalPoint(text) : text;
    if (WHOLE.test(spelling)) {
      this.holdsLongNumber ||= !Number.isSafeInteger(Number(spelling));
      return this.holdsLongNumber ? ownType(spelledNumber(spelling)) : BIGINT;
    }
    if (FRACTIONAL.test(spelling)) return survivesAsDouble(spelling) ? DOUBLE : STRING;
    if (/^(?:true|false)$/i.test(text)) return BOOLEAN;
    const [isDatetime, time, zone] = DATETIME.exec(text) ?? [];
    const type = zone ? TIMESTAMP : time ? TIMESTAMP_NTZ : DATE;
    return isDatetime && orNull(declaredReader(type, settings))(text) !== null ? type : STRING;
  }
}

function survivesAsDouble(spelling: string): boolean {
  const digits = (text: string): string => text.replace(/e.*|\D/gi, '').replace(/^0+|0+$/g, '');
  return Number.isFinite(Number(spelling)) && digits(String(Number(spelling))) === digits(spelling);
}
