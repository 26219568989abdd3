// Writes as many records as its argument says, a thousand for each second of event time, faster than they can be read.
import { writeFileSync } from 'node:fs';

const A_SECOND = 1000;
const STDOUT = 1;
const [TIME, BATCH] = ['2030-01-01T00:00:00Z', '########'];

const record = (index) =>
  `{"ts":"${TIME}","sensor":${index % 20},"id":"${BATCH}-${index % 500}","value":${index}}\n`;
const text = Array.from({ length: A_SECOND }, (_, index) => record(index)).join('');
const block = Buffer.from(text);
const [times, batches] = [TIME, BATCH].map((part) => [...text.matchAll(part)].map(({ index }) => index));

for (let second = 0; second < Number(process.argv[2]) / A_SECOND; second++) {
  const time = Buffer.from(new Date(Date.parse(TIME) + 1000 * second).toISOString().slice(0, 19));
  const batch = Buffer.from(String(second).padStart(BATCH.length, '0'));
  for (const at of times) block.set(time, at);
  for (const at of batches) block.set(batch, at);
  writeFileSync(STDOUT, block);
}
