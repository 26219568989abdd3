import { didYouMean, excerpt } from '../errors/display.js';
import type { SqlxError } from '../errors/error.js';
import { FLAGS, type Flag, type Flags } from './flags.js';
import { usageError } from './usage.js';

export interface Arguments {
  readonly flags: Flags;
  /** The query and the files. */
  readonly operands: readonly string[];
}

/** Every value stays the text that was typed, and the table alone says what is a flag. */
export const PARSER_CONFIGURATION = {
  'boolean-negation': false,
  'camel-case-expansion': false,
  'dot-notation': false,
  'nargs-eats-options': true,
  'parse-numbers': false,
  'parse-positional-numbers': false,
  'populate--': true,
  'short-option-groups': false,
  'strip-aliased': true,
  'unknown-options-as-args': true,
};

export async function parseArguments(args: readonly string[]): Promise<Arguments> {
  if (!args.some(isFlag) && !args.includes('--')) return { flags: {}, operands: args };
  // yargs takes five times as long to load as its parser, which is all that a query needs.
  const { default: parser } = await import('yargs-parser');
  const entries = [...FLAGS];
  const { argv, error } = parser.detailed([...args], {
    alias: Object.fromEntries(entries.flatMap(([name, { alias }]) => (alias ? [[name, alias]] : []))),
    narg: Object.fromEntries(entries.map(([name, { value }]) => [name, value ? 1 : 0])),
    string: entries.flatMap(([name, { value }]) => (value ? [name] : [])),
    configuration: PARSER_CONFIGURATION,
  });
  if (error) throw miscounted(error.message.slice(error.message.lastIndexOf(' ') + 1));
  const { _: operands, '--': literals = [], ...given } = argv;
  const unknown = operands.map(String).find(isFlag);
  if (unknown) throw unknownFlag(unknown);
  const flags = Object.entries(given).map(([name, value]) => [name, readFlag(name, [value].flat())]);
  return { flags: Object.fromEntries(flags), operands: [...operands, ...literals].map(String) };
}

/** A query that opens with a `--` comment has a space or a line break where no flag has one. */
function isFlag(arg: string): boolean {
  return /^-[^\s=]+(?:=|$)/.test(arg) && arg !== '--';
}

function readFlag(name: string, texts: readonly string[]): unknown {
  const flag = FLAGS.get(name);
  if (!flag) throw unknownFlag(`--${name}`);
  if (!flag.value) return true;
  const { read } = flag.value;
  const values = texts.map((text) => read(text, `--${name}`));
  // The last one wins, so that a shell alias can set a default.
  return flag.repeats ? Object.fromEntries(values as [string, string][]) : values.at(-1);
}

function miscounted(typed: string): SqlxError {
  const [name, { value }] = [...FLAGS].find(([name, { alias }]) => typed === name || typed === alias) as [
    string,
    Flag,
  ];
  return usageError(
    value ? `--${name} needs a value: --${name} ${value.label}.` : `--${name} takes no value.`,
  );
}

function unknownFlag(arg: string): SqlxError {
  const [typed] = arg.split('=');
  return usageError(`There is no flag ${excerpt(typed)}.`, suggestionFor(typed) ?? 'sqlx --help lists them.');
}

function suggestionFor(typed: string): string | undefined {
  const word = typed.replace(/^-+/, '');
  const longer = [...FLAGS.keys()].filter((name) => name.startsWith(word.toLowerCase()));
  if (longer.length === 1) return `Did you mean --${longer[0]}?`;
  for (const { alias, choices } of FLAGS.values())
    if (alias && choices?.includes(word.slice(1)) && word.startsWith(alias))
      return `Did you mean -${alias} ${word.slice(1)}?`;
  return didYouMean(word, FLAGS.keys())?.replace('mean ', 'mean --');
}
