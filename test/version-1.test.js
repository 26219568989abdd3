// Checkpoints that an earlier release has written.
import { appendFileSync, cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { Snapshot } from '../dist/lib/hosts/node/checkpoint/snapshot.js';
import { readLines } from './support/checks.js';
import { folderWith, sqlx } from './support/command.js';
import { startFeed } from './support/feeds.js';
import { TABLES } from './support/stateful.js';
import { COMMAND, EARLIER, LATER, linesOf } from './version-1/input.js';

t.test('each stateful operator takes up its state', async (t) => {
  for (const { sql, rows, snapshot } of readLines('version-1/snapshots.jsonl').map((line) =>
    JSON.parse(line),
  )) {
    const feed = startFeed(sql, { tables: TABLES });
    Snapshot.of(Buffer.from(snapshot, 'base64'), 'version 1').restore(feed.run);
    feed.push(...LATER);
    t.equal(JSON.stringify(feed.end()), JSON.stringify(rows), sql);
  }
});

t.test('the command resumes, and reads only what is new', async (t) => {
  const [resumed, unbroken] = [
    folderWith(t),
    folderWith(t, { 'in.ndjson': linesOf([...EARLIER, ...LATER]) }),
  ];
  cpSync(new URL('version-1/command', import.meta.url), resumed, { recursive: true });
  appendFileSync(join(resumed, 'in.ndjson'), linesOf(LATER));
  t.match((await sqlx(['--stats', ...COMMAND], { cwd: resumed })).stderr, /\b10 records/);
  await sqlx(COMMAND, { cwd: unbroken });
  t.equal(...[resumed, unbroken].map((folder) => readFileSync(join(folder, 'out.csv'), 'utf8')));
});
