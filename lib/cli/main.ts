import { SqlxError } from '../errors/error.js';
import { parseArguments } from './arguments.js';
import { messagesWritten, reportError } from './messages.js';
import { isClosedPipe, print } from './output.js';
import { explainQuery, runQuery } from './query.js';
import { requestOf } from './request.js';
import { STATUS } from './usage.js';

/** Does what the arguments ask, and gives the exit status. All but a plain run is loaded on demand. */
async function main(args: readonly string[]): Promise<number> {
  const request = requestOf(await parseArguments(args));
  if (request.flags.explain) await print(await explainQuery(request));
  else return runQuery(request);
  return STATUS.success;
}

function failed(error: unknown): number {
  if (isClosedPipe(error)) return STATUS.success;
  reportError(error);
  return error instanceof SqlxError && error.kind === 'query' ? STATUS.usage : STATUS.failure;
}

const status = await main(process.argv.slice(2)).catch(failed);
await messagesWritten();
// After a LIMIT, input that is still open would keep the process alive.
process.exit(status);
