import { createRequire } from 'node:module';
import type { Argv } from 'yargs';
import { PARSER_CONFIGURATION } from './arguments.js';
import { FLAG_GROUPS, FLAGS, type Flag } from './flags.js';
import { SYNOPSIS } from './usage.js';

const WIDTH = 80;

const INTRODUCTION = `Usage: ${SYNOPSIS}

Runs a Spark SQL query on NDJSON, JSON, CSV or TSV, as it arrives. With no FILE,
or with -, it reads standard input. FROM is optional.`;

const EXAMPLES = `Examples:
  cat fruit.ndjson | sqlx "SELECT name WHERE price > 2"
  tail -f app.log | sqlx "WHERE level = 'error' AND req.path LIKE '/api/%'"
  sqlx -o table "SELECT city, count(*) GROUP BY city ORDER BY 2 DESC" a.csv.gz
  sqlx "SELECT [Zip Code], total WHERE total > :min" --param min=100 orders.csv
  sqlx "SELECT * FROM input JOIN u USING (id)" --table u=users.csv events.json
  sqlx --describe orders.csv
  sqlx --functions date`;

const STATUSES = `Exit status: 0 success, 1 a bad record or I/O, 2 a bad query or flag,
130 interrupted.`;

export const SHORT_HELP = `${INTRODUCTION}\n\n${EXAMPLES}\n\nsqlx --help lists the options.\n`;

/** The whole table of flags, as yargs wants it for help and completion. */
async function commandLine(description: (flag: Flag) => string, withChoices: boolean): Promise<Argv> {
  const { default: yargs } = await import('yargs');
  const line = yargs().scriptName('sqlx').locale('en').help(false).version(false).wrap(WIDTH);
  for (const [heading, flags] of Object.entries(FLAG_GROUPS)) {
    for (const [name, flag] of Object.entries(flags)) {
      const { alias = [], choices } = flag;
      line.option(name, {
        alias,
        group: `${heading}:`,
        description: description(flag),
        ...(withChoices && choices && { choices }),
      });
    }
  }
  return line.parserConfiguration({ ...PARSER_CONFIGURATION, 'unknown-options-as-args': false });
}

export async function help(): Promise<string> {
  const line = await commandLine(
    ({ value, summary }) => (value ? `${value.label}: ${summary}` : summary),
    false,
  );
  return `${INTRODUCTION}\n\n${EXAMPLES}\n\n${(await line.getHelp()).trim()}\n\n${STATUSES}\n`;
}

/** A script for the shell that `SHELL` names. It calls back with `--get-yargs-completions`. */
export async function completionScript(): Promise<string> {
  const line = await commandLine(({ summary }) => summary, true);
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
  const line = await commandLine(({ summary }) => summary, true);
  const offers = await line.getCompletion([...words]);
  return offers.map((offer) => `${offer}\n`).join('');
}

export function version(): string {
  const manifest = createRequire(import.meta.url)('sqlx-stream/package.json') as { version: string };
  return `${manifest.version}\n`;
}
