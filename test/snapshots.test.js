import { deepStrictEqual } from 'node:assert';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import t from 'tap';
import { CheckpointFolder } from '../dist/lib/hosts/node/checkpoint/folder.js';
import { lockFolder } from '../dist/lib/hosts/node/checkpoint/lock.js';
import { Snapshot, snapshotBytes, writeSnapshot } from '../dist/lib/hosts/node/checkpoint/snapshot.js';
import { startFeed } from './support/feeds.js';
import { STATEFUL_QUERIES, TABLES } from './support/stateful.js';

const RECORDS = fc
  .array(
    fc.record({
      k: fc.constantFrom('a', 'b', 'é', null),
      v: fc.oneof(fc.integer({ min: 0, max: 9 }), fc.constant(null), fc.constant(2.5)),
      jitter: fc.integer({ min: -40, max: 40 }),
    }),
    { maxLength: 40, size: 'max' },
  )
  .map((rows) =>
    rows.map(({ jitter, ...row }, id) => ({ id, ...row, ts: new Date((10 * id + jitter) * 1000) })),
  );

function resumed(sql, options, records, cut) {
  const first = startFeed(sql, options);
  first.push(...records.slice(0, cut));
  const second = startFeed(sql, options, [...first.rows]);
  Snapshot.of(snapshotBytes(first.run, null), 'test').restore(second.run);
  first.run.close();
  second.push(...records.slice(cut));
  return second.end();
}

function unbroken(sql, options, records) {
  const feed = startFeed(sql, options);
  feed.push(...records);
  return feed.end();
}

for (const sql of STATEFUL_QUERIES) {
  t.test(`a restored run goes on as if unbroken: ${sql}`, async (t) => {
    const same = fc.property(RECORDS, fc.nat(40), (records, cut) => {
      const options = { tables: TABLES };
      deepStrictEqual(resumed(sql, options, records, cut), unbroken(sql, options, records));
    });
    t.doesNotThrow(() => fc.assert(same, { seed: 14, numRuns: 8 }));
  });
}

t.test('state that has spilled is saved, and spills again as it is restored', async (t) => {
  const records = Array.from({ length: 3000 }, (_, id) => ({ id, k: `key ${(id * 7) % 1900}` }));
  const options = { maxMemory: 32 * 1024, maxSpill: 1e9, tuning: { leastSpill: 0 } };
  for (const sql of ['SELECT k, sum(id) AS s GROUP BY k', 'SELECT DISTINCT k', 'SELECT id ORDER BY k'])
    t.strictSame(resumed(sql, options, records, 2000), unbroken(sql, {}, records), sql);
});

t.test('any changed or missing byte is noticed', async (t) => {
  const feed = startFeed('SELECT k, count(*) AS n GROUP BY k');
  feed.push({ k: 'a' }, { k: 'b' });
  const bytes = snapshotBytes(feed.run, { offset: 7 });
  t.same(Snapshot.of(bytes, 'test').position, { offset: 7 });
  const codeFor = (damaged) => {
    try {
      return Snapshot.of(damaged, 'test') && 'opened';
    } catch (error) {
      return error.code;
    }
  };
  const damaged = [...bytes.keys()].flatMap((at) => [bytes.subarray(0, at), bytes.with(at, bytes[at] ^ 1)]);
  t.same([...new Set(damaged.map(codeFor))], ['CHECKPOINT_DAMAGED']);
});

t.test('another query is refused, and another spelling is not', async (t) => {
  const sql = 'SELECT count(*) AS n WHERE v > :least';
  const snapshot = Snapshot.of(snapshotBytes(startFeed(sql, { params: { least: 1 } }).run, null), 'test');
  const restore = (other, options) =>
    snapshot.restore(startFeed(other, { params: { least: 1 }, ...options }).run);
  t.doesNotThrow(() => restore('select count(*) as n -- how many\n  where v>:least'));
  t.throws(() => restore('SELECT sum(v) AS n'), { code: 'CHECKPOINT_MISMATCH', message: /count/ });
  t.throws(() => restore(sql, { params: { least: 2 } }), {
    code: 'CHECKPOINT_MISMATCH',
    message: /parameters/,
  });
  t.throws(() => restore(sql, { timeZone: 'Asia/Tokyo' }), { message: /time zone/ });
});

t.test('a folder of checkpoints', async (t) => {
  const path = mkdtempSync(join(tmpdir(), 'sqlx-test-'));
  t.teardown(() => rmSync(path, { recursive: true }));
  const { run } = startFeed('SELECT count(*) AS n');
  const warnings = [];
  let folder;
  const load = () => {
    folder = new CheckpointFolder(path);
    return folder.load(
      ({ position }) => position,
      ({ message }) => warnings.push(message),
    );
  };
  const save = (position) => folder.save((write) => writeSnapshot(run, position, write));
  const damage = (name) => writeFileSync(join(path, name), readFileSync(join(path, name)).subarray(0, -1));

  t.equal(load(), undefined);
  for (const position of [1, 2, 3]) save(position);
  const names = readdirSync(path);
  t.same(names, ['000000000002.checkpoint', '000000000003.checkpoint']);
  const full = Object.assign(new Error('full'), { code: 'ENOSPC', errno: -28, syscall: 'write' });
  const halfWritten = (write) => {
    write(Buffer.from('SQLX'));
    throw full;
  };
  t.throws(() => folder.save(halfWritten), { code: 'IO_ERROR' });
  t.same([load(), readdirSync(path), warnings], [3, names, []], 'a failed save changes nothing');

  damage(names[1]);
  t.equal(load(), 2);
  t.match(warnings, [/3\.checkpoint: The checkpoint is damaged.*2\.checkpoint, is used/]);
  save(4);
  t.same(readdirSync(path), [names[0], '000000000004.checkpoint'], 'the one that is kept is a whole one');
  for (const name of readdirSync(path)) damage(name);
  t.throws(load, { code: 'CHECKPOINT_DAMAGED', message: /4\.checkpoint/ });

  const release = await lockFolder(path);
  await t.rejects(lockFolder(`${path}/.`), { code: 'CHECKPOINT_LOCKED' });
  release();
  (await lockFolder(path))();
});
