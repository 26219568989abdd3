import { availableParallelism } from 'node:os';
import { prepare, type Recipe, resolveRunOptions } from '../api/prepare.js';
import { ByteJob } from '../stream/byte-job.js';
import { nothingIsPiped, openSources, standsAlone, textSource } from './input.js';
import { warn } from './messages.js';
import { standardOutput, tableStyle } from './output.js';
import type { Request } from './request.js';

function jobFor({ sql, files, flags, options }: Request): ByteJob {
  const recipe: Recipe = { sql, options, extras: { cellParams: flags.param, now: Date.now() } };
  const statement = prepare(sql, options, recipe.extras);
  statement.check();
  const resolved = {
    ...resolveRunOptions(options),
    ...tableStyle(),
    output: flags.output ?? 'same',
    threads: flags.threads ?? availableParallelism(),
    onWarning: warn,
  } as const;
  const alone = files.length === 0 && nothingIsPiped() && standsAlone(statement);
  const sources = alone ? [textSource('{}')] : openSources(files, resolved.encoding);
  return new ByteJob(statement, sources, resolved, {
    script: new URL('./worker.js', import.meta.url),
    data: recipe,
  });
}
export async function explainQuery(request: Request): Promise<string> {
  return (await jobFor(request).bind()).explain();
}
export async function runQuery(request: Request): Promise<number> {
  const output = standardOutput();
  await Promise.race([jobFor(request).execute(output), output.failure]);
  return 0;
}
