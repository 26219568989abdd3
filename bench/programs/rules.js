// Reports what a set of rules, or as many small queries, costs in a process of its own.
// usage: node rules.js rules|queries COUNT RECORDS
import { writeFileSync } from 'node:fs';
import { compile, compileRules } from 'sqlx-stream';
import { median } from '../measure.js';

const PASSES = 5;

const [kind, count, recordCount] = [process.argv[2], ...process.argv.slice(3).map(Number)];
const texts = Array.from({ length: count }, (_, index) => `WHERE shop = 's${index}' AND total > ${index}`);
const shopOf = (index) => (index * 7919) % count;
const records = Array.from({ length: recordCount }, (_, index) => ({
  shop: `s${shopOf(index)}`,
  total: count,
}));

const CONTENDERS = {
  rules() {
    const rules = compileRules(Object.fromEntries(texts.entries()));
    return (record) => rules.match(record).length;
  },
  queries() {
    const queries = texts.map((sql) => compile(sql));
    return (record) => queries.reduce((matches, { test }) => matches + test(record), 0);
  },
};

const [memoryBefore, start] = [process.memoryUsage.rss(), performance.now()];
const matchesOf = CONTENDERS[kind]();
const compiling = (performance.now() - start) / 1000;

const passes = Array.from({ length: PASSES }, () => {
  const begun = performance.now();
  if (!records.every((record) => matchesOf(record) === 1))
    throw new Error('Each record must match one rule.');
  return performance.now() - begun;
});
const megabytes = (process.memoryUsage.rss() - memoryBefore) / 2 ** 20;
writeFileSync(
  3,
  JSON.stringify({ compiling, megabytes, microseconds: (1000 * median(passes)) / recordCount }),
);
