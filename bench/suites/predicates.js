import { readFileSync, writeFileSync } from 'node:fs';
import { recordsFile, scratchFile } from '../data.js';
import { medianOf, OUTPUT, watchedSqlx } from '../measure.js';
import { codeWord } from '../records.js';
import { count, megabytes, seconds, verdict } from '../table.js';

const list = (length, item, separator) => Array.from({ length }, (_, index) => item(index)).join(separator);
const patterns = () => list(10_000, (index) => `'%${codeWord(index)}%'`, ', ');
const hasListedWord = (id) => id % 20_000 < 10_000;

const MIXED_TERMS = [
  (n) => `id <> ${n}`,
  (n) => `text NOT LIKE '%#${n}#%'`,
  (n) => `id < ${1e6 + n}`,
  (n) => `length(text) + ${n} > 0`,
];

/** `passes` says by a record's id whether the predicate holds. */
const CASES = [
  {
    label: 'LIKE ANY, 10,000 `%word%` patterns',
    where: () => `text LIKE ANY (${patterns()})`,
    passes: hasListedWord,
  },
  {
    label: 'NOT LIKE ALL, 10,000 `%word%` patterns',
    where: () => `text NOT LIKE ALL (${patterns()})`,
    passes: (id) => !hasListedWord(id),
  },
  {
    label: '100,000 ORed equalities',
    where: () => list(100_000, (n) => `id = ${n * 3}`, ' OR '),
    passes: (id) => id % 3 === 0,
  },
  {
    label: '100,000 ANDed terms of mixed kinds',
    where: () => list(100_000, (n) => MIXED_TERMS[n % 4](n), ' AND '),
    passes: (id) => id % 4 !== 0,
    // Half of these terms cannot be merged, and a row that passes meets every one.
    mostRows: 100,
  },
];

export function predicates({ scale, runs }) {
  const queryFile = scratchFile('predicate.sql');
  return {
    caption: 'Huge predicates, with their compilation.',
    head: ['Predicate', 'Rows', 'Time', 'Memory', 'Bar'],
    rows: CASES.map(({ label, where, passes, mostRows }) => {
      const records = mostRows ?? Math.ceil(100_000 * scale);
      writeFileSync(queryFile, `SELECT count(*) AS n WHERE ${where()}`);
      const cost = medianOf(watchedSqlx('--file', queryFile, recordsFile('message', records)), runs);

      const expected = [...Array(records).keys()].filter(passes).length;
      const { n } = JSON.parse(readFileSync(OUTPUT, 'utf8'));
      if (n !== expected) throw new Error(`${label} passes ${n} rows, and should pass ${expected}.`);
      const judged = verdict('under 5 s and 500 MB', cost.seconds < 5 && cost.megabytes < 500);
      return [label, count(records), seconds(cost.seconds), megabytes(cost.megabytes), judged];
    }),
  };
}
