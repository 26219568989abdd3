import { option } from '../errors/option-names.js';

/** Each format by the look of one of its lines, and the option that reads it. The first that fits counts. */
const LOOKS: readonly (readonly [look: RegExp, what: string, name: string, value: string])[] = [
  [/^\s*\{\s*"[^"]*"\s*:.*\}\s*$/, 'JSON', 'input', 'ndjson'],
  [/^\S+ \S+ \S+ \[\d\d\/\w{3}\/\d{4}:[^\]]*\] "/, 'an access log', 'pattern', 'combined'],
  [
    /^\[\s*(?:\[\s*)?(?:"[^"]*"|-?[\d.]+|null|true|false)\s*(?:,.*)?(?:\]\s*,?)?$/,
    'rows as JSON arrays',
    'input',
    'json-rows',
  ],
  [/^[^{",;]*[\s|:]\{\s*"[^"]*"\s*:.*\}\s*$/, 'JSON behind a prefix', 'prefix', 'source'],
  [
    /^(?:<\d{1,3}>1 \S+ \S+ \S+ |(?:<\d{1,3}>)?[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d \S+ \S+: |\d{4}-\d\d-\d\dT\S+ [^\s,;]+ [^\s,;]+\[\d+\]: )/,
    'syslog',
    'pattern',
    'syslog',
  ],
  [/^[\w.@-]+=(?:"(?:[^"\\]|\\.)*"|[^\s",;]*) +[\w.@-]+=/, 'logfmt', 'input', 'logfmt'],
  [
    /^\s*[A-Z%][A-Z%/_-]*(?=.* {2})(?: +[A-Z%][A-Z%/_-]*){2,}\s*$/,
    'columns aligned with blanks',
    'delimiter',
    'whitespace',
  ],
];

const LONGEST_LOOKED_AT = 4096;

/** For a line that is read as one format and looks like another, the way to read it. */
export function lookalikeHint(text: string, current?: string): string | undefined {
  const [line] = text.slice(0, LONGEST_LOOKED_AT).split(/[\r\n]/, 1);
  const found = LOOKS.find(([look]) => look.test(line));
  if (!found || found[1] === current) return undefined;
  return `This looks like ${found[1]}. If it is, pass ${option(found[2], found[3])}.`;
}
