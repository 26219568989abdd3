import { excerpt, nearest } from '../errors/display.js';
import { queryError, type SqlxError } from '../errors/error.js';
import { FILE_NAME } from '../functions/misc/index.js';
import type { Expr } from '../tree/expression.js';
import { quoteName, quotePath } from '../tree/names.js';
import { foldName, matchName } from '../types/traits.js';
import type { Entry } from './context.js';

/** What a name found: an entry, and the fields to take from it. */
export interface Found {
  readonly entry: Entry;
  readonly path: readonly string[];
  /** Open records of other tables, which might have had the name too. */
  readonly shadowed: readonly Entry[];
  /** A table of an outer query that has the name too. */
  readonly hides?: string | undefined;
  /** Kept once it is built, so that a name typed 100,000 times is one node. */
  expr?: Expr;
}

const MOST_LISTED = 12;

/** The entries that a query's FROM brings, inside those of the query around it. */
export class Scope {
  private readonly found = new Map<string, Found | undefined>();

  constructor(
    readonly entries: readonly Entry[],
    readonly outer?: Scope | undefined,
  ) {}

  /** In `a.b`, `a` is a table's name if any table in sight has it, and otherwise a column's. */
  find(parts: readonly string[]): Found | undefined {
    const key = JSON.stringify(parts);
    if (!this.found.has(key)) this.found.set(key, this.search(parts, false));
    return this.found.get(key);
  }

  /** Whether a column has this name, leaving aside that an open record has every name. */
  declares(name: string): boolean {
    return this.search([name], true) !== undefined;
  }

  private search(parts: readonly string[], closedOnly: boolean): Found | undefined {
    const table = parts.length > 1 ? this.table(parts[0]) : undefined;
    const qualified = table && findAmong(table, parts.slice(1), closedOnly);
    return qualified ?? this.findUnqualified(parts, closedOnly);
  }

  /** The entries of the nearest table of that name. */
  table(name: string): readonly Entry[] | undefined {
    const entries = this.entries.filter(
      ({ qualifier }) => qualifier !== undefined && foldName(qualifier) === foldName(name),
    );
    return entries.length > 0 ? entries : this.outer?.table(name);
  }

  notFound(parts: readonly string[], typed: string, more: readonly string[]): SqlxError {
    if (parts[0] === FILE_NAME)
      return queryError('UNRESOLVED_COLUMN', 'No single file is behind the rows here.');
    const table = parts.length > 1 ? this.table(parts[0]) : undefined;
    const visible = (table ?? this.entries).filter(({ open, hidden }) => !open && hidden !== 'fact');
    const names = [...new Set([...visible.map(({ name }) => name), ...more])];
    const wanted = parts.slice(table ? 1 : 0);
    // A name with a dash, dot or space in it was perhaps typed without quotes.
    const unquoted = names.find(
      (name) => foldName(typed).startsWith(foldName(name)) && quoteName(name) !== name,
    );
    const guess = unquoted ?? nearest(wanted[0], names);
    const listed = `${names.slice(0, MOST_LISTED).map(quoteName).join(', ')}${names.length > MOST_LISTED ? ', …' : ''}`;
    const hint =
      guess === undefined
        ? names.length > 0 && `The columns are ${listed}.`
        : `Did you mean ${quoteName(guess)}?`;
    return queryError('UNRESOLVED_COLUMN', `There is no column ${excerpt(quotePath(parts))}.`, {
      hint: hint ? excerpt(hint, 400) : undefined,
    });
  }

  private findUnqualified(parts: readonly string[], closedOnly: boolean): Found | undefined {
    const entries = this.entries.filter(({ hidden }) => hidden !== 'duplicate');
    const own = findAmong(entries, parts, closedOnly);
    if (!own) return this.outer?.findUnqualified(parts, closedOnly);
    if (!own.entry.open || !this.outer?.mayHave(parts[0])) return own;
    // An open record answers to any name, but must not hide an outer column that it is known to lack.
    const declarer = this.outer.declarerOf(parts[0]);
    if (lacks(own.entry, parts[0]) || (declarer && own.entry.open.yields))
      return this.outer.findUnqualified(parts, closedOnly);
    return { ...own, hides: declarer?.qualifier };
  }

  private mayHave(name: string): boolean {
    const isOwn = this.entries.some((entry) => (entry.open ? !lacks(entry, name) : knows(entry, name)));
    return isOwn || (this.outer?.mayHave(name) ?? false);
  }

  /** The nearest entry that surely answers to a name. */
  private declarerOf(name: string): Entry | undefined {
    return this.entries.find((entry) => knows(entry, name)) ?? this.outer?.declarerOf(name);
  }
}

function knows(entry: Entry, name: string): boolean {
  const names = entry.open ? (entry.open.known?.(name) ?? []) : [entry.name];
  return names.some((known) => foldName(known) === foldName(name));
}

/** A table that shows no field at all is empty, and says nothing of the fields that it would have. */
function lacks(entry: Entry, name: string): boolean {
  if (entry.open?.lacks?.includes(name)) return true;
  return !knows(entry, name) && (entry.open?.known?.(name).length ?? 0) > 0;
}

/** A column wins over an open record, and a record known to have the name over one that only may. */
function findAmong(
  entries: readonly Entry[],
  parts: readonly string[],
  closedOnly: boolean,
): Found | undefined {
  const [name, ...path] = parts;
  const records = entries.filter(({ open }) => open);
  const streamed = records.filter(({ open }) => !open?.known);
  const columns = matchName(
    entries.filter(({ open }) => !open),
    name,
  );
  if (columns.length > 0) {
    const entry = columns[0].hidden === 'fact' ? columns[0] : only(columns, name);
    const shadows = entry.qualifier !== undefined && !entry.replaces && !entry.hidden;
    return {
      entry,
      path,
      shadowed: shadows ? streamed.filter(({ qualifier }) => qualifier !== entry.qualifier) : [],
    };
  }
  if (closedOnly || records.length === 0 || name === FILE_NAME) return undefined;
  if (records.length === 1) return { entry: records[0], path: parts, shadowed: [] };
  const overlaid = records.at(-1)?.open?.overlaid;
  if (overlaid) return { entry: { name: '*', value: overlaid, open: {} }, path: parts, shadowed: [] };
  const knowing = records.filter((record) => knows(record, name));
  if (knowing.length > 0) return { entry: only(knowing, name), path: parts, shadowed: streamed };
  return { entry: streamed.length > 0 ? only(streamed, name) : records[0], path: parts, shadowed: [] };
}

function only(matches: readonly Entry[], name: string): Entry {
  if (matches.every(({ value }) => value.id === matches[0].value.id)) return matches[0];
  const spellings = matches.map(({ qualifier, open, name: own }) =>
    quotePath([...(qualifier ? [qualifier] : []), open ? name : own]),
  );
  const hint =
    new Set(spellings).size > 1
      ? `Write ${excerpt(spellings.join(' or '))}.`
      : 'Give the tables or columns different aliases.';
  throw queryError(
    'AMBIGUOUS_REFERENCE',
    `The name ${excerpt(quoteName(name))} could mean several columns.`,
    { hint },
  );
}
