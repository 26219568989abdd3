import { orNull } from '../../errors/error.js';
import { DATE, TIMESTAMP, TIMESTAMP_NTZ } from '../../types/types.js';
import { declaredReader } from '../../values/declared.js';
import { withDecimalPoint } from '../../values/spelled.js';
import type { Settings, Variant } from '../../values/value.js';
import { doubleVariant, spelledNumber } from '../../values/variant.js';

const WHOLE = /^(?:0|-?[1-9]\d{0,37})$/;
/** An exponent needs a point or a sign, since `12E3` is more often a code. */
const FRACTIONAL = /^-?(?:0|[1-9]\d*)(?:\.\d+(?:e[+-]?\d+)?|e[+-]\d+)$/i;
const DATETIME = /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d:[0-5]\d(?:\.\d{1,6})?(Z|[+-]\d\d:\d\d)?)?$/;

/** Gives the value that a cell reads as with no change of meaning. So `02134` and `+1` stay text. */
export function cellMeaningFor(settings: Settings): (text: string) => Variant {
  const [date, local, instant] = [DATE, TIMESTAMP_NTZ, TIMESTAMP].map((type) => ({
    type,
    read: orNull(declaredReader(type, settings)),
  }));
  return (text) => {
    const spelling = settings.decimalComma && text === text.trim() ? withDecimalPoint(text) : text;
    if (WHOLE.test(spelling)) return spelledNumber(spelling);
    if (FRACTIONAL.test(spelling)) return survivesAsDouble(spelling) ? doubleVariant(Number(spelling)) : text;
    if (/^(?:true|false)$/i.test(text)) return text.toLowerCase() === 'true';
    const [isDatetime, time, zone] = DATETIME.exec(text) ?? [];
    const { type, read } = zone ? instant : time ? local : date;
    const value = isDatetime ? read(text) : null;
    return value === null ? text : { type, value };
  };
}

function survivesAsDouble(spelling: string): boolean {
  const digits = (text: string): string => text.replace(/e.*|\D/gi, '').replace(/^0+|0+$/g, '');
  return Number.isFinite(Number(spelling)) && digits(String(Number(spelling))) === digits(spelling);
}
