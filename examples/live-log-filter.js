// Prints each error or slow request as soon as its line comes in.
//
//   tail -f app.ndjson | node examples/live-log-filter.js
import { compile } from 'sqlx-stream';

const trouble = compile(
  "SELECT timestamp(ts) AS at, req.id, req.path, msg WHERE level = 'error' OR ms > :slow",
  {
    input: 'ndjson',
    params: { slow: 500 },
    onError: (error) => console.error(`Skipped line ${error.line}: ${error.reason}`),
    onWarning: (warning) => console.error(warning.message),
  },
);

for await (const { at, id, path, msg } of trouble.run(process.stdin)) {
  console.log(`${at.toISOString()} request ${id} to ${path}: ${msg}`);
}
