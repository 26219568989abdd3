type OptionValue = string | number | boolean;

/** Spells an option, with a value if one is given, as its user would type it. */
export type OptionSpelling = (name: string, value: OptionValue | undefined) => string;

let spell: OptionSpelling = (name, value) => {
  // Only the command writes a file of them.
  if (name === 'rejects') return 'an onError function';
  if (value === undefined) return `the option ${name}`;
  return `{ ${name}: ${typeof value === 'string' ? JSON.stringify(value).replaceAll('"', "'") : value} }`;
};

/** For a message: a library option, which under the command is named by its flag. */
export function option(name: string, value?: OptionValue): string {
  return spell(name, value);
}

/** The command calls this once, before any message is made. */
export function spellOptionsWith(spelling: OptionSpelling): void {
  spell = spelling;
}
