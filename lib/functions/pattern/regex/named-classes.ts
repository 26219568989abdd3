import { type CharSet, complement, EVERYTHING, listed } from './char-set.js';
import { unicodeSet } from './unicode.js';

const CASED = '\\p{Lowercase}\\p{Uppercase}\\p{Lt}';
export const UNICODE_WORD = '\\p{Alphabetic}\\p{M}\\p{Nd}\\p{Pc}\\p{Join_Control}';

/** POSIX classes: their ASCII members, and their meaning under `(?U)` or after `Is`. */
const POSIX: Readonly<Record<string, readonly [ascii: string, unicode: string]>> = {
  Lower: ['a-z', '\\p{Lowercase}'],
  Upper: ['A-Z', '\\p{Uppercase}'],
  Alpha: ['a-zA-Z', '\\p{Alphabetic}'],
  Digit: ['0-9', '\\p{Nd}'],
  Alnum: ['a-zA-Z0-9', '\\p{Alphabetic}\\p{Nd}'],
  Punct: ['!-/:-@[-`{-~', '\\p{P}'],
  Graph: ['!-~', '^\\p{Z}\\p{Cc}\\p{Cs}\\p{Cn}'],
  Print: [' -~', '^\\p{Zl}\\p{Zp}\\p{Cc}\\p{Cs}\\p{Cn}'],
  Blank: [' \t', '\\p{Zs}\\t'],
  Cntrl: ['\0-\x1f\x7f', '\\p{Cc}'],
  XDigit: ['0-9a-fA-F', '\\p{Nd}\\p{Hex_Digit}'],
  Space: [' \t-\r', '\\p{White_Space}'],
};

/** What may follow `Is`, in any letter case and without underscores. */
const BINARY_PROPERTIES: Readonly<Record<string, string>> = {
  alphabetic: '\\p{Alphabetic}',
  assigned: '\\p{Assigned}',
  control: '\\p{Cc}',
  hexdigit: POSIX.XDigit[1],
  ideographic: '\\p{Ideographic}',
  joincontrol: '\\p{Join_Control}',
  letter: '\\p{L}',
  lowercase: '\\p{Lowercase}',
  noncharactercodepoint: '\\p{Noncharacter_Code_Point}',
  punctuation: '\\p{P}',
  titlecase: '\\p{Lt}',
  uppercase: '\\p{Uppercase}',
  whitespace: '\\p{White_Space}',
  word: UNICODE_WORD,
};

const JAVA_NAMES: Readonly<Record<string, string>> = {
  ASCII: '\\0-\\x7f',
  L1: '\\0-\\xff',
  LD: '\\p{L}\\p{Nd}',
  javaAlphabetic: '\\p{Alphabetic}',
  javaDefined: '\\p{Assigned}',
  javaDigit: '\\p{Nd}',
  javaIdeographic: '\\p{Ideographic}',
  javaISOControl: '\\p{Cc}',
  javaLetter: '\\p{L}',
  javaLetterOrDigit: '\\p{L}\\p{Nd}',
  javaLowerCase: '\\p{Lowercase}',
  javaMirrored: '\\p{Bidi_Mirrored}',
  javaSpaceChar: '\\p{Z}',
  javaTitleCase: '\\p{Lt}',
  javaUpperCase: '\\p{Uppercase}',
  javaWhitespace: '\\t-\\r\\x1c-\\x20\\u1680\\u2000-\\u2006\\u2008-\\u200a\\u2028\\u2029\\u205f\\u3000',
};

/** JavaScript knows no Unicode blocks. These are the ones in common use. */
const BLOCKS: Readonly<Record<string, string>> = {
  basiclatin: '\0-\x7f',
  latin1supplement: '\x80-\xff',
  latinextendeda: '\u0100-\u017f',
  latinextendedb: '\u0180-\u024f',
  combiningdiacriticalmarks: '\u0300-\u036f',
  greek: '\u0370-\u03ff',
  cyrillic: '\u0400-\u04ff',
  hebrew: '\u0590-\u05ff',
  arabic: '\u0600-\u06ff',
  devanagari: '\u0900-\u097f',
  thai: '\u0e00-\u0e7f',
  generalpunctuation: '\u2000-\u206f',
  cjksymbolsandpunctuation: '\u3000-\u303f',
  hiragana: '\u3040-\u309f',
  katakana: '\u30a0-\u30ff',
  cjkunifiedideographs: '\u4e00-\u9fff',
  hangulsyllables: '\uac00-\ud7af',
};

/** The flags that change what a class means. */
export interface ClassFlags {
  readonly ignoreCase: boolean;
  readonly unicodeClasses: boolean;
}

/** `\d`, `\W` and their like, by their letter. */
export function shorthandClass(letter: string, { unicodeClasses }: ClassFlags): CharSet | undefined {
  const either = ([ascii, unicode]: readonly [string, string]): CharSet =>
    unicodeClasses ? unicodeSet(unicode) : listed(ascii);
  const makers: Partial<Record<string, () => CharSet>> = {
    d: () => either(POSIX.Digit),
    s: () => either(POSIX.Space),
    w: () => either(['a-zA-Z0-9_', UNICODE_WORD]),
    h: () => listed(' \t\xa0\u1680\u180e\u2000-\u200a\u202f\u205f\u3000'),
    v: () => listed('\n-\r\x85\u2028\u2029'),
  };
  const set = makers[letter.toLowerCase()]?.();
  return set && letter < 'a' ? complement(set) : set;
}

/** `\p{name}`, or undefined for a name that is not known here. */
export function propertyClass(name: string, flags: ClassFlags): CharSet | undefined {
  if (name === 'all') return EVERYTHING;
  const block = /^(?:In|(?:blk|block)=)(.*)/.exec(name)?.[1];
  if (block !== undefined) {
    const members = lookUp(BLOCKS, block.toLowerCase().replace(/[ _-]/g, ''));
    return members === undefined ? undefined : listed(members);
  }
  const ascii = flags.unicodeClasses ? undefined : lookUp(POSIX, name)?.[0];
  if (ascii) return listed(flags.ignoreCase && /Lower|Upper/.test(name) ? POSIX.Alpha[0] : ascii);
  const body = unicodeProperty(name, flags);
  if (body === undefined) return undefined;
  if (flags.ignoreCase && /^\\p\{gc=L[lut]\}$/.test(body)) return unicodeSet('\\p{LC}');
  return unicodeSet(flags.ignoreCase && /^\\p\{(?:\w+case|Lt)\}$/.test(body) ? CASED : body);
}

function unicodeProperty(name: string, { unicodeClasses }: ClassFlags): string | undefined {
  const [, prefix = '', value] = /^(Is|\w+=)?(.*)/s.exec(name) ?? [];
  if (/^(?:sc|script)=/i.test(prefix)) return script(value);
  if (/^(?:gc|general_category)=/i.test(prefix)) return category(value);
  if (prefix === '') return category(value) ?? (unicodeClasses ? posixInUnicode(value) : undefined);
  if (prefix !== 'Is') return undefined;
  const binary = lookUp(BINARY_PROPERTIES, value.toLowerCase().replaceAll('_', ''));
  return binary ?? posixInUnicode(value) ?? category(value) ?? script(value);
}

function posixInUnicode(name: string): string | undefined {
  return Object.entries(POSIX).find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1][1];
}

function category(name: string): string | undefined {
  return lookUp(JAVA_NAMES, name) ?? (/^[A-Z][a-zC]?$/.test(name) ? ifKnown(`gc=${name}`) : undefined);
}

function script(name: string): string | undefined {
  const spelling = name.toLowerCase().replace(/(?<![a-z])[a-z]/g, (initial) => initial.toUpperCase());
  return /^\w+$/.test(name) ? ifKnown(`Script=${spelling}`) : undefined;
}

function ifKnown(property: string): string | undefined {
  try {
    return new RegExp(`\\p{${property}}`, 'u').source;
  } catch {
    return undefined;
  }
}

function lookUp<Entry>(table: Readonly<Record<string, Entry>>, key: string): Entry | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}
