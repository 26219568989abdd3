// Kills a run with checkpoints at random moments. Its file must end with the bytes of an unbroken run's.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import t from 'tap';
import { folderWith, sqlx, start } from '../support/command.js';

const SEED = Number(process.env.SEED ?? 14);
const KILLS = 50;
/** Enough for threads to take part. */
const RECORDS = 300_000;

const QUERIES = {
  'a filter': ['out.json', 'WHERE v % 3 = 0'],
  'a windowed group': [
    'out.csv',
    `SELECT window.start, k, count(*) AS n, sum(v) AS total, count(DISTINCT v) AS kinds
     FROM t WATERMARK ts DELAY OF INTERVAL 5 SECONDS GROUP BY window(ts, '10 seconds'), k`,
  ],
  'a DISTINCT': ['out.ndjson', 'SELECT DISTINCT k, v'],
};

function recordAt(id) {
  const noise = Math.imul(id, 0x9e3779b1) >>> 8;
  // Some rows are late, and some are bad.
  const ts = new Date(10 * id - (noise % 499 === 0 ? 60_000 : noise % 3000)).toISOString();
  return id % 9973 === 9000 ? '{"cut' : JSON.stringify({ id, ts, k: `key ${noise % 40}`, v: noise % 997 });
}

t.setTimeout(600_000);
const cwd = folderWith(t, {
  'in.ndjson': Array.from({ length: RECORDS }, (_, id) => `${recordAt(id)}\n`).join(''),
});
const saved = join(cwd, 'saved');

for (const [name, [out, sql]] of Object.entries(QUERIES)) {
  t.test(name, async (t) => {
    const plain = ['--out', out, '--rejects', 'rejects.ndjson', sql, 'in.ndjson'];
    const args = (threads) => [
      '--checkpoint',
      saved,
      '--checkpoint-every=10ms',
      `--threads=${threads}`,
      ...plain,
    ];
    const written = () => Buffer.concat([out, 'rejects.ndjson'].map((file) => readFileSync(join(cwd, file))));
    const began = performance.now();
    await sqlx(plain, { cwd });
    const [expected, lifetime] = [written(), performance.now() - began];
    const checkEnd = ({ status, stderr }) => {
      t.ok(status === 0 && written().equals(expected), 'the same bytes', { stderr });
      rmSync(saved, { recursive: true });
    };

    const moments = fc.sample(fc.tuple(fc.noBias(fc.nat(1000)), fc.constantFrom(1, 2)), {
      seed: SEED,
      numRuns: 20 * KILLS,
    });
    let [kills, afterCheckpoints] = [0, 0];
    for (const [thousandths, threads] of moments) {
      const { child, result } = start(args(threads), { cwd });
      const timer = setTimeout(() => child.kill('SIGKILL'), (lifetime * thousandths) / 1000);
      const ended = await result;
      clearTimeout(timer);
      if (ended.status !== null) checkEnd(ended);
      else if (existsSync(saved) && readdirSync(saved).length > 0) afterCheckpoints++;
      if (ended.status === null && ++kills === KILLS) break;
    }
    checkEnd(await sqlx(args(2), { cwd }));
    t.equal(kills, KILLS);
    t.ok(afterCheckpoints >= KILLS / 5, `${afterCheckpoints} kills left a checkpoint to resume from`);
  });
}
