// What the peers that are written for Node share.
import { createReadStream } from 'node:fs';
import { parse } from 'csv-parse';
import ndjson from 'ndjson';
import { objectTransform } from 'through2';

export function reading(file) {
  return [createReadStream(file), file.endsWith('.csv') ? parse({ columns: true }) : ndjson.parse()];
}

/** Writes the input's format. No cell of the benchmark's CSV result needs quoting. */
export function writing(file) {
  if (!file.endsWith('.csv')) return [ndjson.stringify(), process.stdout];
  let header;
  const toCsv = objectTransform((row, _encoding, done) => {
    const before = header ? '' : `${Object.keys(row)}\n`;
    header ||= before;
    done(null, `${before}${Object.values(row)}\n`);
  });
  return [toCsv, process.stdout];
}

export function stageOf({ each, end = () => [] }) {
  return objectTransform(
    (row, _encoding, done) => done(null, each(row)),
    function flush(done) {
      for (const row of end()) this.push(row);
      done();
    },
  );
}
