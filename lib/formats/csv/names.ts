import { quoted } from '../../errors/display.js';
import { option } from '../../errors/option-names.js';
import { raiseWarning, type Warning } from '../../errors/warnings.js';

const MAX_LISTED = 5;

export function positionalName(index: number): string {
  return `_c${index}`;
}

/** Gives each column a name of its own. A name that the header spells is never taken from its column. */
export function nameColumns(headings: readonly string[]): { names: string[]; notes: Warning[] } {
  const spelt = new Set(headings);
  const given = new Set<string>();
  const nextSuffix = new Map<string, number>();
  const isFree = (name: string): boolean => !spelt.has(name) && !given.has(name);

  const withSuffix = (stem: string): string => {
    let suffix = nextSuffix.get(stem) ?? 2;
    while (!isFree(`${stem}_${suffix}`)) suffix++;
    nextSuffix.set(stem, suffix + 1);
    return `${stem}_${suffix}`;
  };

  const names = headings.map((heading, index) => {
    const stem = heading || positionalName(index);
    const name = (heading ? !given.has(stem) : isFree(stem)) ? stem : withSuffix(stem);
    given.add(name);
    return name;
  });
  return { names, notes: renamingNotes(headings, names) };
}

function renamingNotes(headings: readonly string[], names: readonly string[]): Warning[] {
  const renamed = [...names.keys()].filter((index) => names[index] !== headings[index]);
  if (renamed.length === 0) return [];
  const listed = renamed
    .slice(0, MAX_LISTED)
    .map((index) => `column ${index + 1} is ${quoted(names[index])}`);
  if (renamed.length > MAX_LISTED) listed.push(`and ${renamed.length - MAX_LISTED} more`);
  const doubt =
    2 * renamed.length >= names.length
      ? ` If it is no header, pass ${option('skipLines')} or ${option('header', false)}.`
      : '';
  const message = `The header has blank or repeated names, so ${listed.join(', ')}.${doubt}`;
  return [{ code: 'CSV_COLUMNS_RENAMED', message }];
}

export function warnOfRepeatedHeader(): void {
  raiseWarning(
    'CSV_HEADER_REPEATED',
    () => 'A row that repeats the header was skipped, as is any other such row.',
  );
}
