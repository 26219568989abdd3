import { quoted } from '../../errors/display.js';
import { raiseWarning } from '../../errors/warnings.js';

const FROM_STRFTIME: Readonly<Record<string, string>> = {
  Y: 'yyyy',
  y: 'yy',
  m: 'MM',
  b: 'MMM',
  B: 'MMMM',
  d: 'dd',
  e: 'd',
  j: 'DDD',
  a: 'EEE',
  A: 'EEEE',
  H: 'HH',
  I: 'hh',
  M: 'mm',
  S: 'ss',
  f: 'SSSSSS',
  p: 'a',
  z: 'xx',
  Z: 'z',
  F: 'yyyy-MM-dd',
  D: 'MM/dd/yy',
  T: 'HH:mm:ss',
  R: 'HH:mm',
};

const QUOTED = /'[^']*'/g;

/** For a pattern that is strftime's, its spelling here. */
export function strftimeHint(pattern: string): string | undefined {
  if (!/%-?[A-Za-z]/.test(pattern.replace(QUOTED, ''))) return undefined;
  const translated = pattern.replace(/%(-?)([A-Za-z])|[A-Za-z]+/g, (part, unpadded, letter?: string) => {
    const run = letter ? (FROM_STRFTIME[letter] ?? '…') : `'${part}'`;
    return unpadded ? run[0] : run;
  });
  const literal = translated.includes("'") ? `"${quoted(translated).slice(1, -1)}"` : quoted(translated);
  return `Patterns are Java's, not strftime's: write ${literal}.`;
}

/** Each is a run of letters that its neighbours show to be another's, and what was meant. */
const MIX_UPS: readonly (readonly [RegExp, right: (run: string) => string, fault: string])[] = [
  [/(?<=[Hh]:)MM?(?!M)/g, (run) => run.toLowerCase(), 'MM is the month, and mm the minute'],
  [
    /(?<=[yd][-/.]?)m+(?![m:s])|(?<![Hhkm]\W?)m+(?=[-/. ]?[yd])/g,
    (run) => run.toUpperCase(),
    'mm is the minute, and MM the month',
  ],
  [
    /(?<=M[-/. ]?)DD?(?!D)|(?<!D)DD?(?=[-/. ]?M)/g,
    (run) => run.toLowerCase(),
    'DD is the day of the year, and dd that of the month',
  ],
];

/** Call it with the constant that a function has for its datetime pattern. */
export function warnOfTimePattern(pattern: unknown): void {
  if (typeof pattern !== 'string') return;
  const hint = strftimeHint(pattern) ?? mixUpHint(pattern);
  const message = (): string => `The datetime pattern ${quoted(pattern)} is likely a mistake. ${hint}`;
  if (hint) raiseWarning('SUSPECT_DATETIME_PATTERN', message, pattern);
}

function mixUpHint(pattern: string): string | undefined {
  const faults = new Set<string>();
  const mended = pattern.replace(/'[^']*'|[^']+/g, (part, offset: number) => {
    // What follows quoted text may follow the hour, as in HH'h'mm.
    const lead = offset > 0 ? 'H' : '';
    let letters = lead + part;
    for (const [misplaced, right, fault] of part.startsWith("'") ? [] : MIX_UPS) {
      const before = letters;
      letters = letters.replace(misplaced, right);
      if (letters !== before) faults.add(fault);
    }
    return letters.slice(lead.length);
  });
  return faults.size > 0 ? `${[...faults].join('; ')}: write ${quoted(mended)}.` : undefined;
}
