// Writes each input under bench/data/ the first time that it is wanted.
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { recordMakers } from './records.js';

const FOLDER = fileURLToPath(new URL('data', import.meta.url));
const BATCH = 10_000;

export const FRUIT_ROWS = 4e6;

/** The workloads' files, in the order in which they draw their random numbers. */
const WORKLOAD_FILES = [
  { name: 'fruit.ndjson', kind: 'fruit', rows: FRUIT_ROWS },
  { name: 'events.ndjson', kind: 'event', rows: 1.2e6 },
  { name: 'fruit.csv', kind: 'fruit', rows: 6e6 },
  { name: 'users.csv', kind: 'user', rows: 1e5 },
  { name: 'orders.ndjson', kind: 'order', rows: 1.5e6 },
];

export function scratchFile(name) {
  mkdirSync(FOLDER, { recursive: true });
  return join(FOLDER, name);
}

export function workloadFile(name, scale) {
  const pathOf = (file) => scratchFile(scale === 1 ? file : `${scale}x-${file}`);
  if (existsSync(pathOf(name))) return pathOf(name);
  if (name.endsWith('.gz')) {
    writeFileSync(pathOf(name), gzipSync(readFileSync(workloadFile(name.slice(0, -3), scale))));
  } else {
    const makers = recordMakers();
    for (const file of WORKLOAD_FILES)
      write(pathOf(file.name), Math.ceil(file.rows * scale), makers[file.kind]);
  }
  return pathOf(name);
}

/** So many records of one kind, as NDJSON. */
export function recordsFile(kind, rows) {
  const path = scratchFile(`${kind}-${Math.ceil(rows)}.ndjson`);
  if (!existsSync(path)) write(path, Math.ceil(rows), recordMakers()[kind]);
  return path;
}

/** So many lines of text. */
export function linesFile(name, rows, makeLine) {
  const path = scratchFile(`${Math.ceil(rows)}-${name}`);
  if (!existsSync(path)) write(path, Math.ceil(rows), makeLine, (line) => `${line}\n`);
  return path;
}

function write(path, rows, make, lineOf = path.endsWith('.csv') ? csvLines : jsonLine) {
  console.error(`Writing ${path}`);
  // An interrupted run must not leave a short file that the next one would trust.
  const partial = `${path}.partial`;
  const file = openSync(partial, 'w');
  for (let start = 0; start < rows; start += BATCH) {
    const lines = Array.from({ length: Math.min(BATCH, rows - start) }, (_, offset) =>
      lineOf(make(start + offset)),
    );
    writeFileSync(file, lines.join(''));
  }
  closeSync(file);
  renameSync(partial, path);
}

function jsonLine(record) {
  return `${JSON.stringify(record)}\n`;
}

function csvLines(record) {
  const cell = (value) => (/[",\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);
  const header = record.id === 0 ? `${Object.keys(record)}\n` : '';
  return `${header}${Object.values(record).map(cell)}\n`;
}
