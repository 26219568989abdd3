// Reads a CSV file with declared types, joins a lookup table, and writes totals as NDJSON.
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { sqlx } from 'sqlx-stream';

const data = (name) => join(import.meta.dirname, 'data', name);

const totals = sqlx(
  `SELECT coalesce(country, origin) AS country, count(*) AS kinds, sum(price) AS total
   FROM input LEFT JOIN origins ON origin = code
   WHERE price >= :least
   GROUP BY 1
   ORDER BY total DESC`,
  {
    input: 'csv',
    output: 'ndjson',
    schema: 'origin STRING, price DECIMAL(6,2)',
    tables: { origins: data('origins.csv') },
    params: { least: 1 },
  },
);

await pipeline(createReadStream(data('fruit.csv')), totals, process.stdout);
