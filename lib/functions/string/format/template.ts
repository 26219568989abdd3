import { quoted } from '../../../errors/display.js';
import { queryError, rowError } from '../../../errors/error.js';
import { type Decimal, magnitude, powerOfTen } from '../../../values/decimal.js';
import { splitAtPoint, withoutTrailingZeros } from './digits.js';

/** The number format of to_char and to_number, such as `S$9,999.00`. */
export interface Template {
  readonly format: string;
  /** `S`, `MI` or nothing, before and after the number. */
  readonly leadingSign: string;
  readonly trailingSign: string;
  readonly dollar: boolean;
  /** The runs of 0 and 9 before the point. One that starts with 0 is filled with zeros. */
  readonly groups: readonly string[];
  readonly point: boolean;
  /** `PR`: a negative number is in angle brackets. */
  readonly brackets: boolean;
  readonly precision: number;
  readonly scale: number;
}

const TEMPLATE = /^(S|MI|)(\$?)([09]+(?:[,G][09]+)*|)(?:([.D])([09]*))?(S|MI|)(PR|)$/;

export function parseTemplate(format: string): Template {
  const [matched, leadingSign, dollar, whole, point, fraction = '', trailingSign, brackets] =
    TEMPLATE.exec(format.toUpperCase()) ?? [];
  if (!matched || whole + fraction === '' || (leadingSign !== '' && leadingSign === trailingSign)) {
    throw queryError('INVALID_FORMAT', `${quoted(format)} is not a number format.`, {
      hint: "Write, in this order: S or MI, $, digits 0 or 9 with commas between, a point and digits, S or MI, PR. An example is 'S9,999.00'.",
    });
  }
  const groups = whole === '' ? [] : whole.split(/[,G]/);
  return {
    format,
    leadingSign,
    trailingSign,
    dollar: dollar !== '',
    groups,
    point: point !== undefined,
    brackets: brackets !== '',
    precision: groups.join('').length + fraction.length,
    scale: fraction.length,
  };
}

/** Spark never rounds here: a number with too many digits on either side becomes `#`s. */
export function writeByTemplate(template: Template, { unscaled, scale }: Decimal): string {
  const negative = unscaled < 0n;
  const [whole, fraction] = fittedDigits(template, { unscaled: magnitude(unscaled), scale });
  let text = negative && template.brackets ? '<' : '';

  // Signs and brackets keep close to the digits, so padding goes outside them.
  const addSpace = (): void => {
    text = text.replace(/[<+-]*$/, ' $&');
  };
  const addMark = (mark: string): void => {
    text = withoutLonePoint(text).replace(/ *$/, `${mark}$&`);
  };
  const addSign = (sign: string): void => {
    if (sign === 'S' || (sign === 'MI' && negative)) addMark(negative ? '-' : '+');
    else if (sign === 'MI') text += ' ';
  };

  addSign(template.leadingSign);
  if (template.dollar) text += '$';
  let offset = 0;
  for (const group of template.groups) {
    if (offset > 0 && /\d$/.test(text)) text += ',';
    else if (offset > 0) addSpace();
    for (const digit of whole.slice(offset, offset + group.length)) {
      if (digit === ' ' && group[0] === '9') addSpace();
      else text += digit === ' ' ? '0' : digit;
    }
    offset += group.length;
  }
  if (template.point) text = `${text.replace(/ $/, '0')}.${fraction}`;
  addSign(template.trailingSign);
  if (template.brackets && negative) addMark('>');
  else if (template.brackets) text += '  ';
  return withoutLonePoint(text);
}

function fittedDigits({ precision, scale }: Template, size: Decimal): [whole: string, fraction: string] {
  const [whole, allFraction] = splitAtPoint(size);
  const fraction = withoutTrailingZeros(allFraction);
  const fits = whole.length <= precision - scale && fraction.length <= scale;
  if (!fits) return ['#'.repeat(precision - scale), '#'.repeat(scale)];
  return [whole.padStart(precision - scale), fraction.padEnd(scale, '0')];
}

function withoutLonePoint(text: string): string {
  return text.replace(/\.(?= |$)/, ' ');
}

/** Gives the unscaled number that a text spells. Whitespace may lie anywhere among the digits. */
export function templateReader(template: Template): (text: string) => bigint {
  const sign = (kind: string): string => ({ S: '([+-]?)', MI: '(-?)' })[kind] ?? '()';
  const shape = new RegExp(
    [
      template.brackets ? '^(<?)' : '^()',
      sign(template.leadingSign),
      template.dollar ? '\\$' : '',
      template.groups.length > 0 ? '([\\d,\\s]*)' : '()',
      template.point ? `(?:\\.(${template.scale > 0 ? '[\\d\\s]*' : ''}))?` : '()',
      sign(template.trailingSign),
      template.brackets ? '(>?)$' : '()$',
    ].join(''),
  );
  return (text) => {
    const [matched, open, leading, spacedWhole = '', spacedFraction = '', trailing, close] =
      shape.exec(text) ?? [];
    const groups = spacedWhole.replace(/\s/g, '').split(',');
    const fraction = spacedFraction.replace(/\s/g, '');
    const digits = groups.join('') + fraction;
    const fits = fraction.length <= template.scale && fitsGroups(groups, template.groups);
    if (matched === undefined || !fits || digits === '' || open.length !== close.length) {
      throw rowError(
        'INVALID_FORMAT',
        `The text ${quoted(text)} does not fit the format ${quoted(template.format)}.`,
        {
          hint: 'try_to_number gives NULL for such values.',
        },
      );
    }
    const negations = [leading, trailing, close].filter((mark) => mark === '-' || mark === '>').length;
    const size = BigInt(digits) * powerOfTen(template.scale - fraction.length);
    return negations % 2 === 0 ? size : -size;
  };
}

/** Groups are paired from the right. One that starts with 0 wants exactly its number of digits. */
function fitsGroups(given: readonly string[], wanted: readonly string[]): boolean {
  if (given.length > Math.max(wanted.length, 1)) return false;
  return wanted.every((group, index) => {
    const { length } = given[given.length - wanted.length + index] ?? '';
    return group[0] === '0' ? length === group.length : length <= group.length;
  });
}
