import { didYouMean, quoted } from '../errors/display.js';
import type { SqlxError } from '../errors/error.js';
import { usageError } from './usage.js';

/** Reads one value of a flag, or throws what is wrong with it. */
export type ValueReader<Result> = (text: string, flag: string) => Result;

const UNITS = ['', 'k', 'm', 'g', 't'];

function unfit(flag: string, wanted: string, text: string, hint?: string): SqlxError {
  return usageError(`${flag} takes ${wanted}, but got ${quoted(text)}.`, hint);
}

export function anyText(text: string): string {
  return text;
}

export function path(text: string, flag: string): string {
  if (text === '' || text.startsWith('-')) throw unfit(flag, 'the name of a file', text);
  return text;
}

export function oneOf<Choice extends string>(choices: readonly Choice[]): ValueReader<Choice> {
  return (text, flag) => {
    const choice = choices.find((each) => each === text.toLowerCase());
    if (choice) return choice;
    const hint = didYouMean(text === 'jsonl' ? 'ndjson' : text, choices);
    throw unfit(flag, `one of ${choices.join(', ')}`, text, hint);
  };
}

export function atLeast(least: number): ValueReader<number> {
  return (text, flag) => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
    throw unfit(flag, `a whole number, ${least} or more`, text);
  };
}

/** A number of bytes. Each unit is 1024 of the one before, however it is spelt. */
export function size(text: string, flag: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?(?:([kmgt])(?:i?b)?|b)?$/.exec(text.toLowerCase()) ?? [];
  const bytes = Math.floor(Number(amount) * 1024 ** UNITS.indexOf(unit));
  if (bytes >= 1) return bytes;
  throw unfit(flag, 'a size such as 512KB, 64MB or 2GB', text);
}

export function sizeOrZero(text: string, flag: string): number {
  return /^0+ ?(?:[kmgt]i?)?b?$/i.test(text) ? 0 : size(text, flag);
}

export function separator(text: string): string {
  return text === '\\t' || text.toLowerCase() === 'tab' ? '\t' : text;
}

export function encoding(text: string, flag: string): string {
  try {
    // The name stays as typed, since the standard's own for utf-16 says which byte comes first.
    return new TextDecoder(text) && text;
  } catch {
    throw unfit(flag, 'an encoding such as utf-16le, windows-1252 or shift_jis', text);
  }
}

export function assignment(text: string, flag: string): [name: string, value: string] {
  const equals = text.indexOf('=');
  if (equals < 1) throw unfit(flag, 'a name, an equals sign and a value', text);
  return [text.slice(0, equals), text.slice(equals + 1)];
}
