import type { OptionSpelling } from '../errors/option-names.js';

/** The options whose flag is not their name with dashes. */
const FLAGS_BY_OPTION: Readonly<Record<string, string>> = {
  input: '-i',
  output: '-o',
  header: '--no-header',
  nullText: '--null',
  params: '--param',
  tables: '--table',
  timeZone: '--tz',
};

/** Names a library option as it is typed in a shell. */
export const asFlag: OptionSpelling = (name, value) => {
  const flag = FLAGS_BY_OPTION[name] ?? `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  if (value === undefined || typeof value === 'boolean') return flag;
  const text = String(value).replaceAll('\t', '\\t');
  return `${flag} ${/^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`}`;
};
