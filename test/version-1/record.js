// Wrote the checkpoints beside it, which every later release must open. If a test of them fails, mend the
// reader, or raise the version and keep reading this one: never record them again.
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { snapshotBytes } from '../../dist/lib/hosts/node/checkpoint/snapshot.js';
import { startFeed } from '../support/feeds.js';
import { STATEFUL_QUERIES, TABLES } from '../support/stateful.js';
import { COMMAND, EARLIER, LATER, linesOf } from './input.js';

const at = (path) => fileURLToPath(new URL(path, import.meta.url));

mkdirSync(at('command'));
for (const sql of STATEFUL_QUERIES) {
  const feed = startFeed(sql, { tables: TABLES });
  feed.push(...EARLIER);
  const snapshot = snapshotBytes(feed.run, null).toString('base64');
  feed.rows.length = 0;
  feed.push(...LATER);
  appendFileSync(at('snapshots.jsonl'), `${JSON.stringify({ sql, rows: feed.end(), snapshot })}\n`);
}

writeFileSync(at('command/in.ndjson'), linesOf(EARLIER));
spawnSync(process.execPath, [at('../../bin/sqlx.js'), ...COMMAND], { cwd: at('command'), stdio: 'inherit' });
