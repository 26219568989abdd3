import { quoted } from '../../../errors/display.js';
import { rowError } from '../../../errors/error.js';
import { checkValueSize } from '../../../errors/limits.js';

/** One `%…` of Java's Formatter. */
export interface Specifier {
  readonly text: string;
  /** Which argument it writes, from 0, if any. */
  readonly argument: number | undefined;
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
  /** In lower case. */
  readonly conversion: string;
  readonly upperCase: boolean;
}

const TOKEN = /[^%]+|%(?:(\d+)\$)?([-#+ 0,(<]*)(\d*)(?:\.(\d+))?(.?)/gs;

/** The flags that each conversion takes. A point stands for a precision. */
const OPTIONS: Readonly<Record<string, string>> = {
  s: '-<.',
  b: '-<.',
  c: '-<',
  d: '-<+ 0,(',
  o: '-<#0',
  x: '-<#0',
  e: '-<#+ 0(.',
  f: '-<#+ 0,(.',
  g: '-<+ 0,(.',
  '%': '-',
  n: '',
};

export function parsePrintf(format: string): (string | Specifier)[] {
  let unnumbered = 0;
  let previous = -1;
  return [...format.matchAll(TOKEN)].map(([text, position, flags, width, precision, letter]) => {
    if (!text.startsWith('%')) return text;
    const conversion = /[DOFN]/.test(letter) ? letter : letter.toLowerCase();
    if (/[aht]/.test(conversion)) {
      throw rowError('UNSUPPORTED_FEATURE', `sqlx does not support %${letter} in a format.`, {
        hint: 'date_format writes dates and times.',
      });
    }
    const takesArgument = conversion !== '%' && conversion !== 'n';
    if (takesArgument && !flags.includes('<')) previous = position ? Number(position) - 1 : unnumbered++;
    const specifier: Specifier = {
      text,
      argument: takesArgument ? previous : undefined,
      flags,
      width: Number(width),
      precision: precision === undefined ? undefined : Number(precision),
      conversion,
      upperCase: letter !== conversion,
    };
    if (!isValid(specifier)) {
      const reason = `${quoted(text)} is not valid in the format ${quoted(format)}.`;
      throw rowError('INVALID_PARAMETER_VALUE', reason, { hint: 'Write %% for a percent sign.' });
    }
    checkValueSize(Math.max(specifier.width, specifier.precision ?? 0), 'characters', 'format_string');
    return specifier;
  });
}

function isValid({ argument, flags, width, precision, conversion }: Specifier): boolean {
  const options = OPTIONS[conversion];
  const used = [...flags, ...(precision === undefined ? '' : '.')];
  if (options === undefined || !used.every((option) => options.includes(option))) return false;
  const has = (pair: string): boolean => flags.includes(pair[0]) && flags.includes(pair[1]);
  const widthFits = width > 0 ? conversion !== 'n' : !/[-0]/.test(flags);
  return widthFits && argument !== -1 && new Set(used).size === used.length && !has('-0') && !has('+ ');
}
