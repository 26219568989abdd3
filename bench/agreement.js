// Tools differ in how they spell the same rows: in order, nulls, the last digits of a sum and the form of a time.
import { execFileSync } from 'node:child_process';
import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { crc32 } from 'node:zlib';

const TIMES = /(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d(?:\.\d+)?)Z?/g;
const instant = (_, day, time) => Date.parse(`${day}T${time}Z`);

/** A summary of a file of NDJSON or CSV, which is equal for equal rows in any order. */
export async function digestOf(path) {
  let [rows, sum] = [0, 0];
  for await (const line of createInterface({ input: createReadStream(path) })) {
    rows++;
    sum =
      (sum + crc32(line.startsWith('{') ? canonical(JSON.parse(line)) : canonical(line.split(',')))) %
      2 ** 48;
  }
  return `${rows} rows with the checksum ${sum}`;
}

export function lineCountOf(path) {
  return `${Number.parseInt(execFileSync('wc', ['-l', path], { encoding: 'utf8' }), 10)} lines`;
}

function canonical(value) {
  // CSV has no types: a tool that guesses them writes 7 where one that does not writes "7".
  if (typeof value === 'number' || /^\d+(\.\d+)?$/.test(value)) return Number(value).toPrecision(9);
  if (typeof value === 'string') return value.replace(TIMES, instant);
  if (typeof value !== 'object') return String(value);
  const present = Object.entries(value).filter(([, item]) => item !== null);
  return `{${present.map(([key, item]) => `${key}:${canonical(item)}`).sort()}}`;
}
