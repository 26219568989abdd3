// A suite's result is a table: { caption, head, rows }. Its cells are text.

export const seconds = (value) => (value === undefined ? '–' : `${value.toFixed(2)} s`);
export const milliseconds = (value, digits = 0) => `${(value * 1000).toFixed(digits)} ms`;
export const megabytes = (value) => `${value.toFixed(0)} MB`;
export const times = (ratio) => `${ratio.toFixed(2)}×`;
export const count = (value) => Math.ceil(value).toLocaleString('en');

export function verdict(bar, met) {
  return `${bar}: ${met ? 'met' : '**missed**'}`;
}

/** Aligned, so that it also reads well in a terminal. */
export function markdownOf({ caption, head, rows }) {
  const widths = head.map((_, column) => Math.max(3, ...[head, ...rows].map((row) => row[column].length)));
  const line = (cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`;
  const rule = widths.map((width) => '-'.repeat(width));
  return `${caption}\n\n${[head, rule, ...rows].map(line).join('\n')}\n`;
}
