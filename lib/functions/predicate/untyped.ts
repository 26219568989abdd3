import { excerpt } from '../../errors/display.js';
import { rowError, type SqlxError } from '../../errors/error.js';
import { commonType } from '../../types/coercion.js';
import { isDatetime, isNested, isNumeric, isText } from '../../types/traits.js';
import { BOOLEAN, CELL, type SqlType, TIMESTAMP, VARIANT } from '../../types/types.js';
import { castKernel, tryCastKernel } from '../../values/cast/index.js';
import { jsonTextFor } from '../../values/json/write.js';
import { type Key, keyFor } from '../../values/key.js';
import { comparatorFor, compareVariantNumbers, kindRank, variantAsDouble } from '../../values/order.js';
import { localDateHint, notANumber, nullWordHint, numberSpelledBy } from '../../values/spelled.js';
import { numberAsTimeHint } from '../../values/traps/far-future.js';
import type { Present, Settings, Value, Variant } from '../../values/value.js';
import { ownType, ownValue, textIn } from '../../values/variant.js';

const BY_SETTINGS = new WeakMap<Settings, UntypedComparison>();

/** The comparison operators for VARIANTs and cells, where text is read as whatever it meets. */
export class UntypedComparison {
  private readonly sameKindOrder: (left: Variant, right: Variant) => number;
  private readonly textReaders = new Map<string, ((text: Present) => Value) | undefined>();

  /** One serves all of a query's comparisons. */
  static under(settings: Settings): UntypedComparison {
    const comparison = BY_SETTINGS.get(settings) ?? new UntypedComparison(settings);
    BY_SETTINGS.set(settings, comparison);
    return comparison;
  }

  private constructor(private readonly settings: Settings) {
    this.sameKindOrder = comparatorFor(VARIANT, settings);
  }

  /** Values of different kinds are unequal. */
  equal(left: Variant, right: Variant): boolean {
    const [leftText, rightText] = [textIn(left), textIn(right)];
    if (leftText !== undefined && rightText !== undefined) return leftText === rightText;
    const order = this.compare(left, right);
    if (order !== undefined) return order === 0;
    // A cell such as `2,5` surely means a number: to call it unequal would misread it in silence.
    const [text, other] = leftText === undefined ? [right, left] : [left, right];
    if (ownType(text).kind === 'cell' && localHint(textIn(text) as string, ownType(other))) {
      throw this.unlike(left, right);
    }
    return false;
  }

  /** Values of different kinds are a row error. */
  order(left: Variant, right: Variant): number {
    const order = this.compare(left, right);
    if (order === undefined) throw this.unlike(left, right);
    return order;
  }

  /** A key that values share wherever they are equal, and seldom otherwise. A DATE shares it only with its midnight. */
  looseKey(value: Variant): Key {
    if (typeof value === 'number') return value;
    const type = ownType(value);
    if (isNumeric(type)) return variantAsDouble(value);
    if (type.kind === 'boolean') return Number(ownValue(value));
    if (isDatetime(type)) return Number(this.cast(ownValue(value), type, TIMESTAMP));
    const text = textIn(value);
    if (text === undefined) return keyFor(VARIANT)(value);
    const number = numberSpelledBy(text, this.settings.decimalComma);
    if (number !== undefined) return variantAsDouble(number);
    const likely = /^\s*\d{4}-\d/.test(text)
      ? TIMESTAMP
      : /^\s*(?:t|f|y|n|no|yes|true|false)\s*$/i.test(text) && BOOLEAN;
    const read = likely ? this.readText(text, likely) : null;
    return read === null ? text : Number(read);
  }

  private compare(left: Variant, right: Variant): number | undefined {
    const [leftType, rightType] = [ownType(left), ownType(right)];
    if (kindRank(leftType) === kindRank(rightType)) return this.sameKindOrder(left, right);
    if (isText(leftType)) return this.compareText(textIn(left) as string, right);
    if (isText(rightType)) {
      const reversed = this.compareText(textIn(right) as string, left);
      return reversed && -reversed;
    }
    if (!isDatetime(leftType) || !isDatetime(rightType)) return undefined;
    const type = commonType(leftType, rightType) as SqlType;
    const [a, b] = [this.cast(ownValue(left), leftType, type), this.cast(ownValue(right), rightType, type)];
    return comparatorFor(type, this.settings)(a, b);
  }

  private compareText(text: string, other: Variant): number | undefined {
    const type = ownType(other);
    if (isNumeric(type)) {
      const number = numberSpelledBy(text, this.settings.decimalComma);
      return number === undefined ? undefined : compareVariantNumbers(number, other);
    }
    const read = isNested(type) || type.kind === 'void' ? null : this.readText(text, type);
    return read === null ? undefined : comparatorFor(type, this.settings)(read, ownValue(other) as Present);
  }

  private readText(text: string, type: SqlType): Value {
    if (!this.textReaders.has(type.kind))
      this.textReaders.set(type.kind, tryCastKernel(CELL, type, this.settings));
    return this.textReaders.get(type.kind)?.(text) ?? null;
  }

  private cast(value: Value, from: SqlType, to: SqlType): Present {
    return castKernel(from, to, this.settings)?.(value as Present) as Present;
  }

  private unlike(left: Variant, right: Variant): SqlxError {
    const [text, other] = textIn(left) === undefined ? [textIn(right), left] : [textIn(left), right];
    if (text !== undefined && isNumeric(ownType(other))) return notANumber(text);
    const [a, b] = [left, right].map((value) => excerpt(jsonTextFor(VARIANT, this.settings)(value)));
    if (text === undefined) {
      const hint = isDatetime(ownType(left))
        ? numberAsTimeHint(b)
        : isDatetime(ownType(right))
          ? numberAsTimeHint(a)
          : undefined;
      return rowError('DATATYPE_MISMATCH', `${a} and ${b} are of different kinds, and have no order.`, {
        hint,
      });
    }
    const reason = `${a} cannot be compared with ${b}: the text is no ${ownType(other).kind}.`;
    return rowError('CAST_INVALID_INPUT', reason, { hint: localHint(text, ownType(other)) });
  }
}

function localHint(text: string, wanted: SqlType): string | undefined {
  return (isDatetime(wanted) && (localDateHint(text) ?? numberAsTimeHint(text))) || nullWordHint(text);
}
