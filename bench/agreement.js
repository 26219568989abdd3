// Tools differ in how they spell the same rows: in order, nulls, the last digits of a sum and the form of a time.
import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { crc32 } from 'node:zlib';

const TIME = /^(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d(?:\.\d+)?)Z?$/;

/** A summary of a file of NDJSON or CSV, which is equal for equal rows in any order. */
export async function digestOf(path) {
  let [rows, sum] = [0, 0];
  for await (const line of createInterface({ input: createReadStream(path) })) {
    rows++;
    sum = (sum + crc32(line.startsWith('{') ? canonical(JSON.parse(line)) : line)) % 2 ** 48;
  }
  return `${rows} rows with the checksum ${sum}`;
}

function canonical(value) {
  if (typeof value === 'number') return value.toPrecision(9);
  if (typeof value === 'string')
    return JSON.stringify(value.replace(TIME, (_, day, time) => Date.parse(`${day}T${time}Z`)));
  if (typeof value !== 'object') return String(value);
  const present = Object.entries(value).filter(([, item]) => item !== null);
  return `{${present.map(([key, item]) => `${key}:${canonical(item)}`).sort()}}`;
}
