import type { Watch } from '../analyzer/context.js';
import { ALIAS_OUT_OF_SIGHT } from '../analyzer/expression.js';
import type { Findings } from '../analyzer/index.js';
import { excerpt, nearest } from '../errors/display.js';
import { option } from '../errors/option-names.js';
import type { Warning } from '../errors/warnings.js';
import { RECORDS } from '../formats/json/paths.js';
import type { RecordCursor, WantedField } from '../formats/reader.js';
import { quoteName, quotePath } from '../tree/names.js';
import type { Scan } from '../tree/plan.js';
import { foldName } from '../types/traits.js';
import { VARIANT } from '../types/types.js';

/** What a cursor has met of the watched paths. It is plain data, fit for a worker thread. */
export interface Sightings {
  readonly seen: readonly string[];
  readonly sample: readonly (readonly string[])[];
}

/** Each watched path costs the reader a little, so a query with very many has only these watched. */
const MOST_WATCHED = 200;

const keyOf = (path: readonly string[]): string => JSON.stringify(path);

/** Any name binds to an open record, so a misspelt one can be found only by watching the data. */
export class Observer {
  private readonly watches: Watch[];
  private readonly tables = new Map<
    string | undefined,
    { seen: Set<string>; sample: (readonly string[])[] }
  >();
  private readonly warned = new Set<Watch>();

  constructor(
    private readonly analysis: Findings,
    private readonly sql: string,
  ) {
    const distinct = [...new Map(analysis.watches.map((watch) => [JSON.stringify(watch), watch])).values()];
    const suspicions = distinct.filter(({ why }) => why !== 'read').slice(0, MOST_WATCHED);
    this.watches = [...distinct.filter(({ why }) => why === 'read'), ...suspicions];
  }

  /** What a scan reads, then any watched path that it does not. */
  fieldsFor(scan: Scan): WantedField[] {
    const fields = scan.reads.flatMap((read) =>
      'path' in read ? [{ path: read.path, type: read.column.type }] : [],
    );
    const have = new Set(fields.map(({ path }) => keyOf(path)));
    const watched = new Map(
      this.watches.filter(({ table }) => table === scan.table).map(({ path }) => [keyOf(path), path]),
    );
    return [
      ...fields,
      ...[...watched].flatMap(([key, path]) => (have.has(key) ? [] : { path, type: VARIANT })),
    ];
  }

  /** Notes what was met in a stretch of a table that had records. The first stretch's sample is kept. */
  note(table: string | undefined, { seen, sample }: Sightings): void {
    const known = this.tables.get(table) ?? { seen: new Set(), sample: [] };
    this.tables.set(table, known);
    for (const key of seen) known.seen.add(key);
    if (known.sample.length === 0) known.sample = [...sample];
  }

  /** The warnings that the query alone shows. */
  staticWarnings(): Warning[] {
    return this.analysis.quotedColumns.map(quotedName);
  }

  /** The warnings that are due, and were not given before. */
  newWarnings(when: 'so far' | 'at the end'): Warning[] {
    return this.watches.flatMap((watch) => {
      const known = this.tables.get(watch.table);
      if (!known || this.warned.has(watch) || known.seen.has(keyOf(watch.path)) === (watch.why === 'read'))
        return [];
      this.warned.add(watch);
      if (watch.why === 'read') return this.neverSeen(watch, known.sample, when);
      return watch.why === 'quoted' ? quotedName(watch.path[watch.path.length - 1]) : shadowed(watch);
    });
  }

  private neverSeen(
    { path, table, hides }: Watch,
    sample: readonly (readonly string[])[],
    when: string,
  ): Warning {
    const where = `${table === undefined ? '' : ` of ${excerpt(table)}`}${when === 'so far' ? ' so far' : ''}`;
    const meant =
      hides === undefined
        ? this.likelyMeaning(
            path,
            sample.filter((other) => other.at(-1) !== RECORDS),
          )
        : [hides, ...path];
    const isAlias = path.length === 1 && this.analysis.aliases.has(foldName(path[0]));
    const hint = meant
      ? ` Did you mean ${excerpt(quotePath(meant))}?${rootHint(meant.slice(0, -path.length), sample)}`
      : isAlias
        ? ` ${ALIAS_OUT_OF_SIGHT}`
        : '';
    const message = `The field ${excerpt(quotePath(path))} is in no record${where}.${hint}`;
    return { code: 'FIELD_NEVER_SEEN', message };
  }

  private likelyMeaning(
    path: readonly string[],
    sample: readonly (readonly string[])[],
  ): readonly string[] | undefined {
    const dotted = foldName(path.join('.'));
    const last = foldName(path[path.length - 1]);
    // A key with a dot or a dash in it, typed without quotes, is read as a path or a subtraction.
    const typedBare = (other: readonly string[]): boolean => {
      const key = foldName(other[other.length - 1]);
      return (
        quoteName(key) !== key &&
        key.split(/[^\p{L}\p{N}_]+/u).includes(last) &&
        foldName(this.sql).includes(key)
      );
    };
    const near = nearest(
      dotted,
      sample.map((other) => other.join('.')),
    );
    return (
      sample.find((other) => foldName(other.join('.')) === dotted) ??
      sample.find(typedBare) ??
      sample.find((other) => other.join('.') === near) ??
      sample.find((other) => foldName(other[other.length - 1]) === last)
    );
  }
}

export function sightingsOf(cursor: RecordCursor, fields: readonly WantedField[]): Sightings {
  const seen = fields.filter((_, index) => cursor.hasSeen(index)).map(({ path }) => keyOf(path));
  return { seen, sample: seen.length < fields.length ? [...cursor.samplePaths()] : [] };
}

/** For a field that was sought at the top, and lies in the objects of an array. */
function rootHint(parent: readonly string[], sample: readonly (readonly string[])[]): string {
  if (!sample.some((path) => keyOf(path) === keyOf([...parent, RECORDS]))) return '';
  return ` To read that array's elements as the records, pass ${option('root', excerpt(quotePath(parent)))}.`;
}

function quotedName(name: string): Warning {
  const message = `"${excerpt(name)}" in double quotes is text, not the column. For the column, write ${excerpt(quoteName(name))}.`;
  return { code: 'DOUBLE_QUOTED_NAME', message };
}

function shadowed({ path }: Watch): Warning {
  const message = `${excerpt(quotePath(path))} was taken from the joined table, but the input has it too. Put the table's name before it.`;
  return { code: 'AMBIGUOUS_REFERENCE', message };
}
