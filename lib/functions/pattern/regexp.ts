import { quoted } from '../../errors/display.js';
import { rowError } from '../../errors/error.js';
import { checkValueSize } from '../../errors/limits.js';
import { arrayType, BOOLEAN, INT, STRING } from '../../types/types.js';
import { withoutHalves } from '../../values/text.js';
import { type Definition, mismatch, prepared, rememberLast, requireConstant, scalar } from '../definition.js';
import { optional } from '../parameters.js';
import type { Match } from './regex/engine.js';
import { compileRegex, type Regex } from './regex/index.js';
import { parseReplacement, type Replacement } from './regex/replacement.js';
import { splitByRegex } from './split.js';

/** Makes a kernel of (text, pattern, group) that compiles a pattern only when it changes. */
function onRegex<Result>(
  compute: (text: string, regex: Regex, group: number) => Result,
): () => (text: string, pattern: string, group?: number) => Result {
  return () => {
    const regexFor = rememberLast(compileRegex);
    return (text, pattern, group = 1) => compute(text, regexFor(pattern), group);
  };
}

function groupOf(match: Match, regex: Regex, group: number): string {
  if (group < 0 || group > regex.groupCount) {
    const reason = `The regular expression ${quoted(regex.pattern)} has no group ${group}.`;
    throw rowError('INVALID_PARAMETER_VALUE', reason, {
      hint: 'Pass 0 as the group to get the whole match.',
    });
  }
  regex.checkGroup(group);
  return match.group(group);
}

function extractFirst(text: string, regex: Regex, group: number): string {
  const match = regex.first(text);
  return match ? groupOf(match, regex, group) : '';
}

function extractAll(text: string, regex: Regex, group: number): string[] {
  const found: string[] = [];
  for (let match = regex.first(text); match; match = regex.next(text, match)) {
    found.push(groupOf(match, regex, group));
    checkValueSize(found.length, 'elements', 'regexp_extract_all');
  }
  return found;
}

function countMatches(text: string, regex: Regex): number {
  let count = 0;
  for (let match = regex.first(text); match; match = regex.next(text, match)) count++;
  return count;
}

function replaceAll(text: string, regex: Regex, replacement: () => Replacement): string {
  let result = '';
  let copied = 0;
  for (let match = regex.first(text); match; match = regex.next(text, match)) {
    result += text.slice(copied, match.start);
    for (const part of replacement()) {
      const piece = typeof part === 'string' ? part : match.group(part);
      checkValueSize(result.length + piece.length, 'characters', 'regexp_replace');
      result += piece;
    }
    copied = match.end;
  }
  return result + text.slice(copied);
}

export const regexpFunctions: readonly Definition[] = [
  scalar({
    name: 'rlike',
    aliases: ['regexp', 'regexp_like'],
    parameters: ['text', 'regex'],
    summary: 'Whether a Java regular expression matches anywhere in the text.',
    examples: [["'order 66' RLIKE r'\\d+$'", 'true']],
    signatures: [
      prepared(
        [STRING, STRING],
        BOOLEAN,
        onRegex((text, regex) => regex.test(text)),
      ),
    ],
  }),
  scalar({
    name: 'regexp_count',
    parameters: ['text', 'regex'],
    summary: 'How many times a regular expression matches, without overlaps.',
    examples: [["regexp_count('banana', 'an')", '2']],
    signatures: [prepared([STRING, STRING], INT, onRegex(countMatches))],
  }),
  scalar({
    name: 'regexp_extract',
    parameters: ['text', 'regex', 'group'],
    summary:
      'A group of the first match, or empty text if there is none. The default is group 1; 0 is the whole match.',
    examples: [["regexp_extract('took 35ms', r'(\\d+)ms')", '"35"']],
    signatures: [prepared([STRING, STRING, optional(INT)], STRING, onRegex(extractFirst))],
  }),
  scalar({
    name: 'regexp_extract_all',
    parameters: ['text', 'regex', 'group'],
    summary: 'A group of every match. The default is group 1; 0 is the whole match.',
    examples: [["regexp_extract_all('a=1 b=2', r'(\\w)=')", '["a","b"]']],
    signatures: [prepared([STRING, STRING, optional(INT)], arrayType(STRING), onRegex(extractAll))],
  }),
  scalar({
    name: 'regexp_instr',
    parameters: ['text', 'regex', 'group'],
    summary:
      'Where the first match starts, in UTF-16 units from 1, or 0 if there is none. The group has no effect.',
    examples: [["regexp_instr('took 35ms', r'\\d')", '6']],
    signatures: [
      prepared(
        [STRING, STRING, optional(INT)],
        INT,
        onRegex((text, regex) => (regex.first(text)?.start ?? -1) + 1),
      ),
    ],
  }),
  scalar({
    name: 'regexp_substr',
    parameters: ['text', 'regex'],
    summary: 'The first match, or NULL if there is none or it is empty.',
    examples: [["regexp_substr('took 35ms', r'\\d+')", '"35"']],
    signatures: [
      prepared(
        [STRING, STRING],
        STRING,
        onRegex((text, regex) => extractFirst(text, regex, 0) || null),
      ),
    ],
  }),
  scalar({
    name: 'regexp_replace',
    parameters: ['text', 'regex', 'replacement', 'position'],
    summary:
      'Replaces every match from a position on (default 1). In the replacement, $1 is the first group.',
    examples: [["regexp_replace('Ada Lovelace', r'(\\w+) (\\w+)', '$2, $1')", '"Lovelace, Ada"']],
    signatures: [
      prepared([STRING, STRING, STRING, optional(INT)], STRING, (call) => {
        const skipped = Number((call.types.length > 3 ? requireConstant(call, 3) : null) ?? 1) - 1;
        if (skipped < 0) throw mismatch(call, 'a position of 1 or more');
        const prepare = rememberLast((pattern: string) => {
          const regex = compileRegex(pattern);
          return {
            regex,
            parse: rememberLast((replacement: string) => parseReplacement(replacement, regex)),
          };
        });
        return (text, pattern, replacement) => {
          const { regex, parse } = prepare(pattern);
          if (skipped > 0 && skipped >= text.length) return text;
          // As in Java, a bad replacement is a fault only once something matches.
          const replaced = replaceAll(text.slice(skipped), regex, () => parse(replacement));
          return withoutHalves(text.slice(0, skipped) + replaced);
        };
      }),
    ],
  }),
  scalar({
    name: 'split',
    parameters: ['text', 'regex', 'limit'],
    summary: 'The parts between the matches of a regular expression. A positive limit caps their number.',
    examples: [
      ["split('a, b;c', '[,;] ?')", '["a","b","c"]'],
      ["split('k=v=w', '=', 2)", '["k","v=w"]'],
    ],
    signatures: [
      prepared([STRING, STRING, optional(INT)], arrayType(STRING), () => {
        const splitterFor = rememberLast(splitByRegex);
        return (text, pattern, limit = -1) => splitterFor(pattern)(text, limit);
      }),
    ],
  }),
];
