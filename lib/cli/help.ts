import { createRequire } from 'node:module';
import type { Argv } from 'yargs';
import { PARSER_CONFIGURATION } from './arguments.js';
import { FLAG_GROUPS, FLAGS, type Flag } from './flags.js';
import { SYNOPSIS } from './usage.js';

const WIDTH = 80;

/** Where a flag's summary starts. */
const MARGIN = 26;

const INTRODUCTION = `Usage: ${SYNOPSIS}

Runs Spark SQL on JSON, CSV, logs or Parquet, as the data arrives. A FILE may be
a folder or a glob; with none, it reads standard input. FROM is optional.`;

const EXAMPLES = `Examples:
  tail -f app.log | sqlx "WHERE level = 'error' AND req.path LIKE '/api/%'"
  sqlx -o table "SELECT city, count(*) GROUP BY city ORDER BY 2 DESC" a.csv.gz
  sqlx "SELECT * FROM 'logs/' JOIN 'users.csv' USING (id)" --out all.parquet`;

const CLOSING = `sqlx --help WORD explains each flag that matches, as in sqlx --help csv.
Exit status: 0 success, 1 bad data or I/O, 2 bad query or flag, 130 interrupted.`;

export const SHORT_HELP = `${INTRODUCTION}\n\n${EXAMPLES}\n\nsqlx --help lists the options.\n`;

/** Every flag by job. The common ones are explained, and the rest are named. */
export function help(): string {
  const groups = Object.entries(FLAG_GROUPS).map(([heading, { flags, common }]) => {
    const others = Object.keys(flags).filter((name) => !common.includes(name));
    const named = wrapped(
      '  Also:',
      others.map((name) => `--${name}`),
      '  Also: '.length,
    );
    const explained = common.map((name) => explanation(name, flags[name]));
    return [`${heading}:`, ...explained, ...(others.length > 0 ? [named] : [])].join('\n');
  });
  return `${[INTRODUCTION, EXAMPLES, ...groups, CLOSING].join('\n\n')}\n`;
}

/** The flags whose name, summary or group has the word. With none, all of `help`. */
export function helpOn(word: string): string {
  const groups = Object.entries(FLAG_GROUPS).flatMap(([heading, { flags }]) => {
    const matching = Object.entries(flags).filter(([name, { summary }]) =>
      `${heading} ${name} ${summary}`.toLowerCase().includes(word.toLowerCase()),
    );
    const lines = matching.map(([name, flag]) => `${explanation(name, flag)}\n`);
    return lines.length > 0 ? `${heading}:\n${lines.join('')}` : [];
  });
  return groups.join('\n') || help();
}

function explanation(name: string, { alias, value, summary }: Flag): string {
  const usage = `  ${alias ? `-${alias}, ` : ''}--${name}${value ? ` ${value.label}` : ''} `;
  return wrapped(usage.padEnd(MARGIN - 1), summary.split(' '), MARGIN);
}

/** The words after a start, on as many lines as they need. */
function wrapped(start: string, words: readonly string[], indent: number): string {
  const lines = [start];
  for (const word of words) {
    if (lines[lines.length - 1].length + word.length >= WIDTH) lines.push(' '.repeat(indent - 1));
    lines[lines.length - 1] += ` ${word}`;
  }
  return lines.join('\n');
}

/** The whole table of flags, as yargs wants it for completion. */
async function commandLine(): Promise<Argv> {
  const { default: yargs } = await import('yargs');
  const line = yargs().scriptName('sqlx').locale('en').help(false).version(false);
  for (const [name, { alias = [], summary, choices }] of FLAGS)
    line.option(name, { alias, description: summary, ...(choices && { choices }) });
  return line.parserConfiguration({ ...PARSER_CONFIGURATION, 'unknown-options-as-args': false });
}

/** A script for the shell that `SHELL` names. It calls back with `--get-yargs-completions`. */
export async function completionScript(): Promise<string> {
  const line = await commandLine();
  const script = await new Promise<string>((resolve) => {
    line.completion('completion').parse(['completion'], {}, (_error, _argv, output) => resolve(output));
  });
  // yargs knows it as a subcommand, which here would be taken for a query.
  return `${script.replaceAll('sqlx completion', 'sqlx --completion')}
`;
}

/** What may follow the words so far. Where it gives nothing, the shell offers files. */
export async function completions(words: readonly string[]): Promise<string> {
  const [previous, current] = ['', '', ...words].slice(-2);
  const hasChoices = [...FLAGS].some(
    ([name, { alias, choices }]) => choices && [`--${name}`, `-${alias}`].includes(previous),
  );
  if (!hasChoices && !current.startsWith('-')) return '';
  const line = await commandLine();
  const offers = await line.getCompletion([...words]);
  return offers.map((offer) => `${offer}\n`).join('');
}

export function version(): string {
  const manifest = createRequire(import.meta.url)('sqlx-stream/package.json') as { version: string };
  return `${manifest.version}\n`;
}
