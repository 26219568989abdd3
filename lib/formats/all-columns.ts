import { VARIANT } from '../types/types.js';
import type { Value } from '../values/value.js';
import { isVacant, isVacantParent } from './flatten.js';
import { recordIn } from './records.js';
import { type RowWriter, spoolFor, type WriterOptions } from './writer.js';

/** The same writer, which under `allColumns` starts only once it has seen the keys of every record. */
export function awaitingColumns(
  writerFor: (options: WriterOptions) => RowWriter,
): (options: WriterOptions) => RowWriter {
  return (options) => {
    if (!options.allColumns || options.shape.kind === 'columns') return writerFor(options);
    const spool = spoolFor(options);
    /** For each key, whether it has had any content. */
    const keys = new Map<string, boolean>();
    return {
      independentRows: false,
      begin() {},
      write(row: readonly Value[]) {
        spool.write(row);
        for (const [name, value] of recordIn(row)) if (!keys.get(name)) keys.set(name, !isVacant(value));
      },
      *finish() {
        let hasRows = false;
        const names = [...keys.keys()].filter(
          (name) => keys.get(name) || !options.flatten || !isVacantParent(name, null, keys.keys()),
        );
        const columns = names.map((name) => ({ name, type: VARIANT }));
        const hasColumns = columns.length > 0;
        const writer = writerFor(hasColumns ? { ...options, shape: { kind: 'columns', columns } } : options);
        writer.begin();
        for (const row of spool.rows()) {
          const record = recordIn(row);
          hasRows = true;
          yield writer.write(hasColumns ? names.map((name) => record.get(name) ?? null) : row);
        }
        writer.end(hasRows);
      },
      end() {},
    };
  };
}
