import type { Warning } from '../errors/warnings.js';
import { schemaOf } from '../formats/index.js';
import type { InputOptions } from '../formats/options.js';
import { partitionedLayout } from '../formats/partition.js';
import type { Host } from './host.js';
import { layoutOf, notesOf } from './reading/layout.js';
import type { ByteSource } from './reading/source.js';
import type { OpenedSource } from './reading/split.js';
import { fieldsSeenIn } from './reading/survey.js';
import type { Statement } from './statement.js';
import { NamesWanted, type TableFacts, wordsAsFields } from './tables.js';

export async function openSources(
  sources: readonly ByteSource[],
  options: InputOptions,
  host: Host,
): Promise<OpenedSource[]> {
  const opened: OpenedSource[] = [];
  for (const source of sources)
    opened.push({ source, options, layout: await layoutOf(source, options, host) });
  return opened;
}

export function schemaOfSources(
  sources: readonly OpenedSource[],
  declared: InputOptions['declared'],
): TableFacts['schema'] {
  const schema = schemaOf(
    sources.map(({ layout, source }) =>
      layout === 'empty' ? layout : partitionedLayout(layout, source.partition ?? []),
    ),
    declared,
    sources.map(({ source }) => source.name),
  );
  if (declared && !declared.open) return schema;
  // The folders' columns stay last, where a later file brings more of its own.
  const keys = new Set(sources.flatMap(({ source }) => source.partition?.map(({ name }) => name) ?? []));
  const rank = ({ name }: { name: string }): number => Number(keys.has(name));
  return { ...schema, fields: [...schema.fields].sort((left, right) => rank(left) - rank(right)) };
}

export function notesOfSources(sources: readonly OpenedSource[]): Warning[] {
  return sources.flatMap(({ layout, source }) => notesOf(layout, source.name));
}

/** Tables that stay in their files, and are read as the input is: when a run needs them, and on all its threads. */
export class FileTables {
  /** For `prepare`. */
  readonly facts = new Map<string, TableFacts>();
  readonly sources = new Map<string, readonly OpenedSource[]>();

  constructor(private readonly host: Host) {}

  async add(name: string, sources: readonly ByteSource[], options: InputOptions): Promise<void> {
    const opened = await openSources(sources, options, this.host);
    this.sources.set(name, opened);
    const size = sources.reduce((sum, source) => sum + (source.size ?? 0), 0);
    this.facts.set(name, { schema: schemaOfSources(opened, options.declared), size });
  }

  /** Does something that compiles the statement. A table whose fields that turns out to depend on is read for them. */
  async compiling<Result>(statement: Statement, compile: () => Result): Promise<Result> {
    for (;;) {
      try {
        return compile();
      } catch (error) {
        if (!(error instanceof NamesWanted)) throw error;
        (this.facts.get(error.table) as TableFacts).names = await this.namesIn(error, statement);
      }
    }
  }

  close(): void {
    for (const { source } of [...this.sources.values()].flat()) source.close();
  }

  private async namesIn(
    { table, wanted }: NamesWanted,
    { parts: { sql, settings } }: Statement,
  ): Promise<Required<TableFacts>['names']> {
    const survey = { fields: wordsAsFields(sql), settings, host: this.host };
    const isEnough = (seen: ReadonlySet<string>): boolean => wanted !== undefined && seen.has(wanted);
    const seen = await fieldsSeenIn(this.sources.get(table) ?? [], survey, isEnough);
    return { seen: [...seen], areAll: !isEnough(seen) };
  }
}
