import { didYouMean, quoted } from '../errors/display.js';
import { labelOf, positionOf } from '../functions/binding/overloads.js';
import type { Definition, MacroDefinition, Signature } from '../functions/definition.js';
import { FAMILIES, namesOf } from '../functions/registry.js';
import { typeLabel } from '../types/traits.js';
import { usageError } from './usage.js';

/** One function, as both `--functions` and docs/functions.md show it. */
interface Entry {
  readonly family: string;
  readonly names: readonly string[];
  readonly summary: string;
  /** Its signatures, then its examples. */
  readonly lines: readonly string[];
}

const WIDTH = 80;
/** Definitions that only serve another, whose own entry covers them. */
const INTERNAL = new Set(['decode bytes', 'nanvl lazily']);
const BINARY_OPERATOR = /^(?:\W+|div|rlike)$/;

const PAGE_HEAD = `# Functions

\`sqlx --functions WORD\` shows the same entries in a terminal. \`npm run docs\` writes this page from the
definitions in lib/functions, and the tests run every example.

In a signature, \`[…]\` is optional and \`...\` repeats. An example's result is JSON, with \`,\` between the
values of a row and \`;\` between rows.
`;

const LEFT_OUT = `## What is left out

These are all the functions of Spark 4.1 that sqlx does not have.

- **The TIME type:** \`current_time\`, \`make_time\`, \`time\`, \`time_diff\`, \`time_trunc\`, \`to_time\`, \`try_to_time\`. Use a
  TIMESTAMP and \`date_format\`.
- **Collations:** \`collate\`, \`collation\`, \`collations\`. Text is compared by code point; use \`lower\` or \`ILIKE\`.
- **Sketches:** \`approx_top_k*\`, \`count_min_sketch\`, \`hll_*\`, \`kll_*\`, \`theta_*\`. Their values are the binary
  forms of Java libraries. \`approx_count_distinct\` and \`approx_percentile\` give the estimates.
- **Geospatial types:** \`st_*\`. There is no GEOMETRY or GEOGRAPHY type.
- **XML:** \`from_xml\`, \`schema_of_xml\`, \`to_xml\`, \`xpath*\`. They need an XML parser and XPath.
- **Avro and Protobuf:** \`from_avro\`, \`from_protobuf\`, \`schema_of_avro\`, \`to_avro\`, \`to_protobuf\`. Spark needs
  separate modules for them. On Kafka, use the options \`decode\` and \`encode\`.
- **The JVM and Python:** \`java_method\`, \`python_worker_logs\`, \`reflect\`, \`try_reflect\`. The library's option
  \`functions\` adds JavaScript functions.
- **The session:** \`current_user\`, \`session_user\`, \`sql_keywords\`, \`user\`. They describe a Spark server.
`;

function entries(): Entry[] {
  return Object.entries(FAMILIES).flatMap(([family, definitions]) =>
    definitions
      .filter(({ name }) => !INTERNAL.has(name))
      .map((definition) => ({
        family,
        names: namesOf(definition),
        summary: definition.summary,
        lines: [
          ...new Set(signaturesOf(definition)),
          ...definition.examples.map(([sql, result]) => `SELECT ${sql}  -- ${result || 'no rows'}`),
        ],
      })),
  );
}

function signaturesOf(definition: Definition): string[] {
  if (definition.kind === 'macro') return [spelled(definition.name, macroArguments(definition))];
  return definition.signatures.map(
    ({ parameters, returns, names = definition.parameters }: Signature<unknown>) => {
      const args = parameters.map((parameter, index) => {
        const name = names[index] ?? names.at(-1);
        const text = `${name} ${labelOf(positionOf(parameter).accepted)}`;
        return parameter.kind === 'optional' ? `[${text}]` : parameter.kind === 'rest' ? `${text}...` : text;
      });
      return `${spelled(definition.name, args)} → ${typeof returns === 'string' ? returns : typeLabel(returns)}`;
    },
  );
}

function macroArguments({ parameters, arity: [least, most] }: MacroDefinition): string[] {
  return parameters.map((name, index) => {
    if (index === parameters.length - 1 && most === Infinity) return `${name}...`;
    return index < least ? name : `[${name}]`;
  });
}

/** A call as it is typed: an operator stands among its operands. */
function spelled(name: string, args: readonly string[]): string {
  const [first, ...rest] = args;
  const words = name.toUpperCase();
  if (name === '~' || name === 'not') return `${words} ${first}`;
  if (name === 'index') return `${first}[${rest[0]}]`;
  if (name.startsWith('is ')) return `${first} ${words}`;
  if (name === 'in' || name.includes(' ')) return `${first} ${words} (${rest.join(', ')})`;
  if (/^i?like$/.test(name)) return `${first} ${words} ${rest.join(' ').replace('[', '[ESCAPE ')}`;
  return BINARY_OPERATOR.test(name) ? `${first} ${words} ${rest[0]}` : `${name}(${args.join(', ')})`;
}

function byFamily(all: readonly Entry[]): [family: string, entries: Entry[]][] {
  return Object.keys(FAMILIES).map((family) => [family, all.filter((entry) => entry.family === family)]);
}

/** Indents pieces of text, with as many on a line as fit. */
function filled(pieces: readonly string[]): string {
  const lines = [' '];
  for (const piece of pieces) {
    if (`${lines.at(-1)} ${piece}`.length > WIDTH) lines.push(' ');
    lines[lines.length - 1] += ` ${piece}`;
  }
  return `${lines.join('\n')}\n`;
}

/** The name of every function, by family. */
export function functionIndex(): string {
  const families = byFamily(entries()).map(
    ([family, members]) =>
      `${family}\n${filled(
        members
          .flatMap(({ names }) => names)
          .join(',\n')
          .split('\n'),
      )}`,
  );
  return `${families.join('\n')}\nsqlx --functions WORD shows signatures and examples.\n`;
}

/** The functions with the word in their names, or else in their family's name or their summaries. */
export function functionsMatching(word: string): string {
  const all = entries();
  const wanted = word.toLowerCase();
  const has = (text: string): boolean => text.toLowerCase().includes(wanted);
  const isExact = ({ names }: Entry): number => Number(names.includes(wanted));
  // The exact match comes last, next to the prompt.
  const named = all.filter(({ names }) => names.some(has)).sort((a, b) => isExact(a) - isExact(b));
  const matches = named.length > 0 ? named : all.filter(({ family, summary }) => has(family) || has(summary));
  if (matches.length === 0) {
    const hint = didYouMean(
      word,
      all.flatMap(({ names }) => names),
    );
    throw usageError(`No function matches ${quoted(word)}.`, hint ?? 'sqlx --functions lists them all.');
  }
  const shown = matches.map(
    ({ names, summary, lines }) =>
      `${names.join(', ')}\n${filled(summary.split(' '))}${lines.map((line) => `    ${line}\n`).join('')}`,
  );
  return shown.join('\n');
}

/** The text of docs/functions.md. */
export function functionsPage(): string {
  const families = byFamily(entries());
  const anchor = (family: string): string => family.toLowerCase().replaceAll(',', '').replaceAll(' ', '-');
  const section = ({ names, summary, lines }: Entry): string =>
    `### ${names.map((name) => `\`${name}\``).join(', ')}\n\n${summary}\n\n\`\`\`text\n${lines.join('\n')}\n\`\`\`\n`;
  return [
    PAGE_HEAD,
    families.map(([family]) => `- [${family}](#${anchor(family)})\n`).join('') +
      '- [What is left out](#what-is-left-out)\n',
    ...families.flatMap(([family, members]) => [`## ${family}\n`, ...members.map(section)]),
    LEFT_OUT,
  ].join('\n');
}
