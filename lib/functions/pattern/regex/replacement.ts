import { quoted } from '../../../errors/display.js';
import { rowError } from '../../../errors/error.js';
import type { Regex } from './index.js';

/** Literal texts, and the numbers of groups. */
export type Replacement = readonly (string | number)[];

const TOKEN = /\\(?<escaped>.)|\$\{(?<name>[a-zA-Z0-9]+)\}|\$(?<digits>\d+)|(?<plain>[^\\$]+)|./gs;

/** Reads Java's syntax: `$1` and `${name}` are groups, and a backslash quotes the next character. */
export function parseReplacement(replacement: string, regex: Regex): Replacement {
  const fail = (fault: string): never => {
    throw rowError('INVALID_REGEXP_REPLACE', `The replacement ${quoted(replacement)} ${fault}.`, {
      hint: "For a plain dollar sign write r'\\$', and for a backslash r'\\\\'.",
    });
  };
  const group = (index: number | undefined, token: string): number => {
    if (index === undefined || index > regex.groupCount)
      return fail(`has ${token}, but there is no such group`);
    regex.checkGroup(index);
    return index;
  };

  return [...replacement.matchAll(TOKEN)].flatMap(({ 0: token, groups = {} }): Replacement => {
    const { escaped, name, digits, plain } = groups;
    if (name) return [group(regex.groupNames.get(name), token)];
    if (!digits) return [escaped ?? plain ?? fail(`has a stray ${token}`)];
    // Further digits belong to the number only while there is such a group.
    let length = 1;
    while (length < digits.length && Number(digits.slice(0, length + 1)) <= regex.groupCount) length++;
    return [group(Number(digits.slice(0, length)), token), digits.slice(length)];
  });
}
