// Calls a JavaScript function from SQL, and keeps the records that it refuses as dead letters.
import { once } from 'node:events';
import { pipeline } from 'node:stream/promises';
import ndjson from 'ndjson';
import { sqlx } from 'sqlx-stream';

const visits = [
  { id: 1, url: 'https://example.com/cart' },
  { id: 2, url: 'not a url' },
  { id: 3, url: 'https://bücher.example/' },
];

const deadLetters = ndjson.stringify();
deadLetters.pipe(process.stderr);

const hosts = sqlx('SELECT id, hostname(url) AS host', {
  output: 'ndjson',
  functions: {
    hostname: { parameters: ['STRING'], returns: 'STRING', call: (url) => new URL(url).hostname },
  },
  // The query waits for this, so a slow store of dead letters slows the source.
  async onError({ code, reason, record }) {
    if (!deadLetters.write({ code, reason, record })) await once(deadLetters, 'drain');
  },
});

await pipeline(visits, hosts, process.stdout);
deadLetters.end();
