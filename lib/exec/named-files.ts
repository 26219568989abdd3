import { queryError } from '../errors/error.js';
import { tableOptions } from '../formats/options.js';
import { fileTableName } from '../tree/files.js';
import { FileTables } from './file-tables.js';
import { Job } from './job.js';
import type { RunOptions } from './options.js';
import type { ByteSource } from './reading/source.js';
import { Statement } from './statement.js';
import { tableOfFacts } from './tables.js';

/** A job for a query that names its own input, on its files as they are now. */
export async function jobOverNamedFiles({ parts }: Statement, options: RunOptions): Promise<Job> {
  const { host, encoding, reading } = options;
  const sourcesAt = (path: string): ByteSource[] => {
    if (!host.sourcesAt) throw queryError('INVALID_OPTION', 'There are no files on the web.');
    return host.sourcesAt(path, encoding);
  };
  const tables = new FileTables(host);
  for (const path of parts.files.tables)
    await tables.add(fileTableName(path), sourcesAt(path), tableOptions(reading));
  const opened = [...tables.facts].map(([name, facts]) => [name, tableOfFacts(name, facts)] as const);
  const statement = new Statement({ ...parts, tables: new Map([...parts.tables, ...opened]) });
  return new Job(statement, sourcesAt(parts.files.input as string), options, { tables });
}
