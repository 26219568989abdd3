// What the checkpoints of version 1 were made from, and what comes after them.
const RECORDS = Array.from({ length: 24 }, (_, id) => ({
  id,
  k: ['a', 'b', 'é', 'a', null][id % 5],
  v: id === 4 ? 2.5 : (id * 7) % 6,
  ts: new Date(1000 * (10 * id - 15 * (id % 3))).toISOString(),
}));

export const [EARLIER, LATER] = [RECORDS.slice(0, 14), RECORDS.slice(14)];

export const COMMAND = [
  '--checkpoint=saved',
  '--out=out.csv',
  '--watermark=30s',
  "SELECT window.start, k, sum(v) AS total GROUP BY window(ts, '1 minute'), k",
  'in.ndjson',
];

export function linesOf(records) {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}
