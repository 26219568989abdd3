import { isatty } from 'node:tty';
import { isMainThread } from 'node:worker_threads';
import { SqlxError } from '../errors/error.js';
import { spellOptionsWith } from '../errors/option-names.js';
import { ioError } from '../hosts/node/io-error.js';
import { toSparkScript } from '../spark/index.js';
import { cannotExport } from '../spark/refusal.js';
import { parseArguments } from './arguments.js';
import { describe } from './describe.js';
import { functionIndex, functionsMatching } from './functions.js';
import { completionScript, completions, help, helpOn, SHORT_HELP, version } from './help.js';
import { messagesWritten, reportError } from './messages.js';
import { asFlag } from './option-flags.js';
import { isClosedPipe, print } from './output.js';
import { explainQuery, runQuery } from './query.js';
import { requestOf } from './request.js';
import { STATUS, STDIN } from './usage.js';
import { work } from './worker.js';

/** Does what the arguments ask, and gives the exit status. */
async function main(args: readonly string[]): Promise<number> {
  if (args[0] === '--get-yargs-completions') return shown(completions(args.slice(2)));
  if (args.length === 0 && isatty(STDIN)) return shown(SHORT_HELP);
  const parsed = await parseArguments(args);
  const { flags, operands } = parsed;
  if (flags.help) return shown(operands.length > 0 ? helpOn(operands.join(' ')) : help());
  if (flags.version) return shown(version());
  if (flags.completion) return shown(completionScript());
  if (flags.functions) {
    return shown(operands.length > 0 ? functionsMatching(operands.join(' ')) : functionIndex());
  }
  if (flags.describe) {
    await describe(parsed);
    return STATUS.success;
  }

  const request = requestOf(parsed);
  if (flags['to-spark']) {
    if (flags.out !== undefined)
      throw cannotExport('--out', 'Put INSERT OVERWRITE DIRECTORY before its last statement.');
    const { sql, options, files } = request;
    const endless = (['follow', 'checkpoint'] as const).find((name) => flags[name]);
    if (endless) throw cannotExport(`--${endless}`, 'The script is a batch job.');
    return shown(toSparkScript({ sql, options, cellParams: flags.param ?? {}, files }));
  }
  return flags.explain ? shown(explainQuery(request)) : runQuery(request);
}

async function shown(text: string | Promise<string>): Promise<number> {
  await print(await text);
  return STATUS.success;
}

function failed(error: unknown): number {
  if (isClosedPipe(error)) return STATUS.success;
  const isOutOfHandles = /^E[MN]FILE$/.test((error as NodeJS.ErrnoException)?.code ?? '');
  reportError(isOutOfHandles ? ioError(error, 'read', undefined) : error);
  return error instanceof SqlxError && error.kind === 'query' ? STATUS.usage : STATUS.failure;
}

async function exit(status: number): Promise<void> {
  await messagesWritten();
  // After a LIMIT, input that is still open would keep the process alive.
  process.exit(status);
}

spellOptionsWith(asFlag);

if (isMainThread) void main(process.argv.slice(2)).catch(failed).then(exit);
else work();
