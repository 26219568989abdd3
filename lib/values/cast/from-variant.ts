import { excerpt } from '../../errors/display.js';
import { rowError, type SqlxError } from '../../errors/error.js';
import { isDatetime, isInterval, isText, typeKey, typeLabel } from '../../types/traits.js';
import { CELL, DOUBLE, type SqlType, type StructType, VARIANT } from '../../types/types.js';
import { jsonTextFor } from '../json/write.js';
import { numberAsTimeHint, warningOfFarFuture } from '../traps/far-future.js';
import type { Settings, Value, Variant, VariantObject } from '../value.js';
import { isBoxed, matchKey, ownType, ownValue } from '../variant.js';
import { tryCastHint } from './errors.js';
import { castText } from './from-text.js';
import { type Caster, type CastKernel, passingNull, taking } from './kernel.js';
import { printerFor } from './to-text.js';

type VariantCast = (variant: Variant) => Value;

/** The cast of a VARIANT to a type, or to NUMBER. What it holds is checked value by value. */
export function castVariant(to: SqlType, caster: Caster): VariantCast {
  const cast = isText(to) ? toText(caster.settings) : byOwnType(to, caster);
  switch (to.kind) {
    case 'string':
    case 'cell':
      return (variant) => (typeof variant === 'string' ? variant : cast(variant));
    case 'double':
      return (variant) => (typeof variant === 'number' ? variant : cast(variant));
    case 'bigint':
      return (variant) => (Number.isSafeInteger(variant) ? variant : cast(variant));
    case 'variant':
      // A boxed DOUBLE is passed on in its box, and so keeps its spelling.
      return (variant) =>
        typeof variant === 'number' || ownType(variant) === DOUBLE ? variant : cast(variant);
    case 'decimal': {
      const fromSpelling = castText(to);
      return (variant) => {
        const spelling = doubleSpelling(variant);
        return spelling === undefined ? cast(variant) : fromSpelling(spelling);
      };
    }
    default:
      return cast;
  }
}

function toText(settings: Settings): VariantCast {
  const print = printerFor(VARIANT, settings);
  return (variant) => (ownValue(variant) === null ? null : print(variant));
}

/** The digits that a DOUBLE came with, which may be more than it holds. */
function doubleSpelling(variant: Variant): string | undefined {
  return isBoxed(variant) && variant.type.kind === 'double' ? variant.spelling : undefined;
}

function byOwnType(to: SqlType, caster: Caster): VariantCast {
  const kernels = new Map<string, CastKernel | undefined>();
  return (variant) => {
    const value = ownValue(variant);
    if (value === null) return null;
    const type = ownType(variant);
    const key = type.kind === 'decimal' || isInterval(type) ? typeKey(type) : type.kind;
    if (!kernels.has(key)) kernels.set(key, contentKernel(type, to, caster));
    const kernel = kernels.get(key);
    if (!kernel) throw impossible(variant, to, caster.settings);
    return kernel(value);
  };
}

function contentKernel(held: SqlType, to: SqlType, caster: Caster): CastKernel | undefined {
  if (held.kind === 'map' && to.kind === 'struct') return objectToStruct(to, caster);
  // Text in a VARIANT is untyped, as a cell is.
  const kernel = caster.kernel(held.kind === 'string' ? CELL : held, to);
  const isCount = held.kind === 'bigint' || held.kind === 'double';
  return kernel && isCount && isDatetime(to) ? warningOfFarFuture(kernel, to) : kernel;
}

function objectToStruct(to: StructType, caster: Caster): CastKernel | undefined {
  const kernels = to.fields.map((field) => caster.kernel(VARIANT, field.type));
  if (!kernels.every((kernel) => kernel !== undefined)) return undefined;
  const casts = kernels.map(passingNull);
  return taking((object: VariantObject) =>
    to.fields.map(({ name }, index) => casts[index](object.get(matchKey(object, name) ?? name) ?? null)),
  );
}

function impossible(variant: Variant, to: SqlType, settings: Settings): SqlxError {
  const shown = excerpt(jsonTextFor(VARIANT, settings)(variant));
  const [fault, target] =
    to.kind === 'variant' ? ['is not a number', DOUBLE] : [`cannot be cast to ${typeLabel(to)}`, to];
  const hint = (isDatetime(to) && numberAsTimeHint(shown)) || tryCastHint(target);
  return rowError('INVALID_VARIANT_CAST', `The value ${shown} ${fault}.`, { hint });
}
