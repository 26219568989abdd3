// Routes log records by rules that other people have written, and may change while it runs.
import { createInterface } from 'node:readline';
import { compileRules, SqlxError } from 'sqlx-stream';

const rules = compileRules(
  {
    'page-ops': "WHERE level = 'error' AND msg LIKE ANY ('%timeout%', '%disk%')",
    'tell-shop': "WHERE req.path = '/cart' AND ms > 1000",
  },
  {
    maxTime: 1000,
    onError: ({ source, reason }) => console.error(`${source ?? 'A record'} failed: ${reason}`),
  },
);

function submit(id, sql) {
  try {
    rules.set(id, sql);
  } catch (error) {
    if (!(error instanceof SqlxError)) throw error;
    console.log(`${id} is refused: ${error.code}`);
  }
}

submit('tell-search', "WHERE req.path = '/search' AND ms > 500");
submit('too-clever', "WHERE msg RLIKE '(a+)+(?=b)'");

let number = 0;
for await (const line of createInterface({ input: process.stdin })) {
  const ids = rules.match(line);
  number++;
  if (ids.length > 0) console.log(`line ${number}: ${ids.join(', ')}`);
}
