// The regular expressions of the options. They are those of the query's functions, but a group may have any name.
import { quoted } from '../../errors/display.js';
import { isRowError, queryError } from '../../errors/error.js';
import { option } from '../../errors/option-names.js';
import { compileRegex, type Regex } from '../../functions/pattern/regex/index.js';

/** An escape or a class, in which nothing opens a group, or else a group's name or a reference to it. */
const NAMES = /\\k<([^>]+)>|\\Q.*?(?:\\E|$)|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?P?<([^>=!][^>]*)>/gs;

export interface LinePattern {
  readonly regex: Regex;
  readonly names: readonly string[];
  /** The index of each name's group. */
  readonly groups: readonly number[];
}

export function compilePattern(pattern: string): LinePattern {
  const found = compile(pattern, 'pattern', '');
  if (found.names.length > 0) return found;
  throw queryError('INVALID_OPTION', `The pattern ${quoted(pattern)} has no named group.`, {
    hint: `Write each column as (?<name>…), or pass ${option('pattern', 'combined')} or ${option('pattern', 'syslog')}.`,
  });
}

export function recordStartTest(pattern: string): (line: string) => boolean {
  compile(pattern, 'recordStart', '');
  const { regex } = compile(`(?:${pattern})`, 'recordStart', '^');
  return (line) => regex.test(line);
}

function compile(pattern: string, optionName: string, anchor: string): LinePattern {
  const names: string[] = [];
  const refuse = (reason: string): never => {
    throw queryError('INVALID_OPTION', `${option(optionName)} has no valid regular expression. ${reason}`);
  };
  // Java's names have no underscore, so each group goes by its number.
  const source = pattern.replace(NAMES, (text, referred?: string, name?: string) => {
    if (referred !== undefined) return `\\k<g${names.indexOf(referred) + 1}>`;
    if (name === undefined) return text;
    if (names.includes(name)) refuse(`Two groups are named ${quoted(name)}.`);
    return `(?<g${names.push(name)}>`;
  });
  try {
    const regex = compileRegex(`(?s)${anchor}${source}`);
    const groups = names.map((_, index) => regex.groupNames.get(`g${index + 1}`) as number);
    for (const group of [0, ...groups]) regex.checkGroup(group);
    return { regex, names, groups };
  } catch (error) {
    if (!isRowError(error)) throw error;
    return refuse(error.reason.replace(quoted(`(?s)${anchor}${source}`), () => quoted(pattern)));
  }
}
