// Puts results in the manual. The prose around the markers is left as it is.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { chartOf } from './chart.js';

const PAGE = new URL('../docs/performance.md', import.meta.url);
const CHART = new URL('../docs/performance.svg', import.meta.url);

/** Replaces the text between a section's markers, or adds the section at the end. */
export function publishSection(name, markdown) {
  const [open, close] = [`<!-- bench:${name} -->`, `<!-- /bench:${name} -->`];
  const page = existsSync(PAGE) ? readFileSync(PAGE, 'utf8') : '# Performance\n';
  const section = `${open}\n${markdown}${close}`;
  const old = new RegExp(`${open}.*?${close}`, 's');
  writeFileSync(PAGE, old.test(page) ? page.replace(old, () => section) : `${page}\n${section}\n`);
}

export function publishChart(table) {
  writeFileSync(CHART, chartOf(table));
}
