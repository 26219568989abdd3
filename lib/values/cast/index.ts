import { orNull } from '../../errors/error.js';
import { isAnyInterval, isDatetime, isNested, isNumeric, isText, sameType } from '../../types/traits.js';
import { type SqlType, STRING, type VariantType } from '../../types/types.js';
import { notANumber, numberSpelledBy, withDecimalPoint } from '../spelled.js';
import { castTime } from '../time/cast.js';
import { warningOfFarFuture } from '../traps/far-future.js';
import type { Settings } from '../value.js';
import { castText } from './from-text.js';
import { castVariant } from './from-variant.js';
import { type Caster, type CastKernel, taking, unchanged } from './kernel.js';
import { castNested } from './nested.js';
import { castNumber } from './numeric.js';
import { printerFor } from './to-text.js';
import { toVariant } from './to-variant.js';

export { type CastKernel, printerFor, toVariant, unchanged };

/** What computes a CAST, or undefined where Spark's ANSI rules refuse that pair of types. */
export function castKernel(from: SqlType, to: SqlType, settings: Settings): CastKernel | undefined {
  const caster: Caster = {
    settings,
    lenient: false,
    kernel: (source, target) => cast(source, target, caster),
  };
  return caster.kernel(from, to);
}

/** What computes a TRY_CAST. Inside a nested value, only the part that does not fit becomes NULL. */
export function tryCastKernel(from: SqlType, to: SqlType, settings: Settings): CastKernel | undefined {
  const caster: Caster = {
    settings,
    lenient: true,
    kernel(source, target) {
      const kernel = cast(source, target, caster);
      return !kernel || kernel === unchanged ? kernel : orNull(kernel);
    },
  };
  return caster.kernel(from, to);
}

function cast(from: SqlType, to: SqlType, caster: Caster): CastKernel | undefined {
  const { settings } = caster;
  if (from.kind === 'void' || sameType(from, to)) return unchanged;
  if (to.kind === 'void') return undefined;
  if (to.kind === 'variant') return castToVariant(from, to, caster);
  if (from.kind === 'variant') return taking(castVariant(to, caster));
  if (isText(to)) return isText(from) ? unchanged : printerFor(from, settings);
  if (isNested(from) || isNested(to)) return castNested(from, to, caster);
  if (from.kind === 'cell' && isDatetime(to))
    return warningOfFarFuture(castTime(STRING, to, settings) as CastKernel, to);
  if (isTime(from) || isTime(to)) return castTime(isText(from) ? STRING : from, to, settings);
  if (to.kind === 'binary') return isText(from) ? taking((text: string) => Buffer.from(text)) : undefined;
  if (from.kind === 'binary') return undefined;
  if (!isText(from)) return castNumber(from, to);
  const local = from.kind === 'cell' && settings.decimalComma;
  return taking(castText(to, local ? withDecimalPoint : undefined));
}

function isTime(type: SqlType): boolean {
  return isDatetime(type) || isAnyInterval(type);
}

function castToVariant(from: SqlType, to: VariantType, caster: Caster): CastKernel | undefined {
  if (to.holds === undefined || isNumeric(from)) return toVariant(from, caster.settings);
  if (from.kind === 'variant') return taking(castVariant(to, caster));
  if (!isText(from)) return undefined;
  const { decimalComma } = caster.settings;
  return taking((text: string) => {
    const number = numberSpelledBy(text, decimalComma);
    if (number === undefined) throw notANumber(text);
    return number;
  });
}
