import { appendFileSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import t from 'tap';
import { FixedPlaces } from '../dist/lib/hosts/node/checkpoint/places.js';
import { Snapshot, snapshotBytes } from '../dist/lib/hosts/node/checkpoint/snapshot.js';
import { folderWith, shell, sqlx, start } from './support/command.js';
import { execute } from './support/engine.js';

const RECORDS = Array.from({ length: 60 }, (_, id) => ({ id, k: `k\n${id % 7}` }));
const lines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const withBadOnes = (text) => text.replace(/"id": ?(\d?5),/g, '"id":"$1x",');

/** Resumes from `saved`, and saves after every batch. */
function keeperFrom(saved, snapshots = []) {
  const snapshot = saved && Snapshot.of(saved, 'test');
  const places = new FixedPlaces(snapshot?.position.places ?? []);
  function* save(run) {
    snapshots.push(
      snapshotBytes(run, { places: places.all, rows: run.stats.rows, bad: run.faults.rejected.count }),
    );
    yield* [];
  }
  return {
    begin: (_, input) => input.map((opened) => places.mark(opened)),
    resume(run) {
      snapshot?.restore(run);
      return { pauseMs: () => 0, do: () => save(run) };
    },
    save,
  };
}

t.test('a run goes on from any checkpoint, in any kind of file', async (t) => {
  const files = {
    'a.ndjson': withBadOnes(lines(RECORDS)),
    'b.json': withBadOnes(JSON.stringify(RECORDS, null, 1)),
    'c.json': withBadOnes(RECORDS.map((record) => JSON.stringify(record, null, 2)).join('\n')),
    'd.ndjson.gz': gzipSync(withBadOnes(lines(RECORDS))),
    'e.csv': `id,k\n${RECORDS.map(({ id, k }) => `${id}${id % 10 === 5 ? 'x' : ''},"${k}"\n`).join('')}`,
  };
  const folder = folderWith(t, files);
  const sql = 'SELECT k, sum(CAST(id AS INT)) OVER (PARTITION BY k ROWS UNBOUNDED PRECEDING) AS total';
  const tuning = { splitSize: 150, bytesForThreads: 1e9 };
  for (const names of [Object.keys(files).slice(0, 4), ['e.csv']]) {
    const options = { files: names.map((name) => join(folder, name)), tuning, threads: 2 };
    const snapshots = [];
    const whole = (await execute(sql, { ...options, keeper: keeperFrom(undefined, snapshots) })).outcome;
    t.ok(snapshots.length > 2 * names.length && whole.rejects.length === 6 * names.length);
    for (const [index, saved] of snapshots.entries()) {
      const { rows, bad } = Snapshot.of(saved, 'test').position;
      const { outcome } = await execute(sql, {
        ...options,
        threads: 1 + (index % 2),
        keeper: keeperFrom(saved),
      });
      const expected = [
        whole.output
          .split(/(?<=\n)/)
          .slice(rows)
          .join(''),
        whole.rejects.slice(bad),
        undefined,
      ];
      t.strictSame(
        [outcome.output, outcome.rejects, outcome.failure],
        expected,
        `${names[0]}, after ${rows} rows`,
      );
    }
  }
});

t.test('the command', async (t) => {
  const cwd = folderWith(t, {
    'in.ndjson': '{"k":"a","v":1}\nbad\n{"k":"b","v":2}\n',
    'other.ndjson': '{}\n',
  });
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  const args = ['--checkpoint', 'saved', '--out', 'out.csv', '--rejects', 'bad.ndjson'];
  const run = (sql = 'SELECT DISTINCT ON (k) *', file = 'in.ndjson') => sqlx([...args, sql, file], { cwd });
  await run();

  appendFileSync(join(cwd, 'in.ndjson'), '{"v":3,"k":"a"}\n{"v":4,"k":"c"}\nworse\n');
  appendFileSync(join(cwd, 'out.csv'), 'half a row that a dead run wr');
  t.equal((await run()).status, 0);
  const expected = 'k,v\na,1\nb,2\nc,4\n';
  t.equal(read('out.csv'), expected, 'takes up what was added, under the first header');
  t.match(read('bad.ndjson'), /^.*"line":2.*\n.*"line":6.*\n$/);

  t.match(await run('SELECT DISTINCT ON (v) *'), { status: 2, stderr: /CHECKPOINT_MISMATCH.*another query/ });
  t.match(await run(undefined, 'other.ndjson'), { status: 2, stderr: /CHECKPOINT_MISMATCH.*input/ });
  t.equal(read('out.csv'), expected, 'a run that is refused touches nothing');

  truncateSync(join(cwd, 'saved', readdirSync(join(cwd, 'saved')).at(-1)), 99);
  t.match(await run(), { status: 0, stderr: /CHECKPOINT_DAMAGED.*The one before it/ });
  t.equal(read('out.csv'), expected);

  writeFileSync(join(cwd, 'in.ndjson'), read('in.ndjson').replace('"a"', '"z"'));
  t.match(await run(), { status: 1, stderr: /in.ndjson: The file is not the one/ });
});

t.test('one process at a time, and a signal saves without closing a window', async (t) => {
  const cwd = folderWith(t, { 'in.ndjson': lines([{ ts: 1 }, { ts: 61 }]) });
  const args = [
    '--checkpoint=saved',
    '--watermark=0s',
    "SELECT count(*) AS n GROUP BY window(ts, '1 minute')",
    'in.ndjson',
  ];
  const first = start(['--follow', ...args], { cwd });
  await first.shows('stdout', /\n/);
  t.match(await sqlx(args, { cwd }), { status: 1, stderr: /CHECKPOINT_LOCKED/ });
  first.child.kill('SIGTERM');
  t.has(await first.result, { status: 143, stdout: '{"n":1}\n' });
  appendFileSync(join(cwd, 'in.ndjson'), lines([{ ts: 62 }]));
  t.same(await sqlx(args, { cwd }), { status: 0, stdout: '{"n":2}\n', stderr: '' });
});

t.test('a full disk loses nothing', async (t) => {
  const records = Array.from({ length: 40_000 }, (_, id) => ({ id }));
  const cwd = folderWith(t, { 'in.ndjson': lines(records) });
  const command =
    "sqlx --checkpoint saved --checkpoint-every 0s --out out.json 'SELECT DISTINCT id' in.ndjson";
  t.match(await shell(t, `ulimit -f 600; ${command}`, { cwd }), { status: 1, stderr: /IO_ERROR.*saved/ });
  t.equal((await shell(t, command, { cwd })).status, 0);
  t.ok(JSON.stringify(JSON.parse(readFileSync(join(cwd, 'out.json')))) === JSON.stringify(records));
});
