// Compressed and encoded files, folders, globs, and the paths that a query names.
import { symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import t from 'tap';
import { compile } from '../dist/lib/index.js';
import { folderWith, shell, sqlx } from './support/command.js';
import { chunked, execute, linesOf } from './support/engine.js';

const hex = (text) => Buffer.from(text, 'hex');
/** `{"a":1}` and `{"a":2}`, a line each. */
const ZSTD = Buffer.from('KLUv/QRYgQAAeyJhIjoxfQp7ImEiOjJ9Cu7trPI=', 'base64');

async function all(rows) {
  const found = [];
  for await (const row of rows) found.push(row);
  return found;
}

async function rowsIn(path, sql = 'SELECT *', options = {}) {
  const { output, failure } = (await execute(sql, { files: [path], ...options })).outcome;
  return failure?.message ?? linesOf(output).map((line) => JSON.parse(line));
}

t.test('compressed files', async (t) => {
  const [one, two] = [gzipSync('{"a":1}\n'), gzipSync('{"a":2}\n')];
  const padded = (size) => Buffer.concat([one, Buffer.alloc(size), two, Buffer.alloc(3)]);
  const sound = {
    'joined.gz': Buffer.concat([one, two]),
    'padded.gz': padded(512),
    // Its second member starts a later chunk of the file.
    'long.gz': padded(512 * 1024 - one.length),
    'x.zst': ZSTD,
  };
  const damaged = {
    'cut.gz': padded(9).subarray(0, -8),
    'cut.zst': ZSTD.subarray(0, 20),
    'no.zst': '{"a":1}\n',
  };
  const folder = folderWith(t, { ...sound, ...damaged, 'twice.zst': Buffer.concat([ZSTD, ZSTD]) });
  for (const name of Object.keys(sound)) {
    const path = join(folder, name);
    t.strictSame(await rowsIn(path), [{ a: 1 }, { a: 2 }], name);
    t.strictSame(compile('SELECT (SELECT sum(u.a) FROM u) AS s', { tables: { u: path } }).apply({}), {
      s: 3,
    });
  }
  t.equal((await rowsIn(join(folder, 'twice.zst'))).length, 4);
  for (const name of Object.keys(damaged))
    t.match(await rowsIn(join(folder, name)), /data is (cut off|damaged)/, name);
});

t.test('encodings', async (t) => {
  const read = (encoding, bytes) =>
    all(compile('SELECT *', { input: 'csv', encoding }).run(chunked(hex(bytes), 1)));
  const cases = [
    ['utf-16', 'feff0061000a00e9d83dde00000a', 'é😀'],
    ['utf-16', 'fffe61000a00e9003dd800de0a00', 'é😀'],
    ['utf-16be', '0061000a00e9d83dde00fffd', 'é😀\ufffd'],
    ['euc-kr', '610abcadbfef8c63b9e60a', '서울똠방'],
    ['big5', '610aa578a55fb35c87400a', '台北許䏰'],
    ['latin1', '610a8081e9', '€\x81é'],
  ];
  for (const [encoding, bytes, a] of cases) t.strictSame(await read(encoding, bytes), [{ a }], encoding);
  const invalid = [
    ['shift_jis', '610a82'],
    ['utf-16le', '61000a0062'],
    ['utf-16be', '0061000ad83d'],
    ['utf-16le', 'feff0061'],
  ];
  for (const [encoding, bytes] of invalid)
    await t.rejects(read(encoding, bytes), { code: 'INVALID_ENCODING' });
});

t.test('a file that is truncated during the run is an error', async (t) => {
  const path = join(folderWith(t), 'in.ndjson');
  const row = `{"pad":"${'x'.repeat(1000)}"}\n`;
  for (const threads of [1, 2]) {
    writeFileSync(path, `oops\n${row.repeat(6000)}`);
    const onError = () => truncateSync(path, 5 + 5000 * row.length);
    const tuning = { splitSize: 64 * 1024, bytesForThreads: 1024 };
    t.match(await rowsIn(path, 'SELECT count(pad)', { threads, onError, tuning }), /truncated/);
  }
});

t.test('folders and globs', async (t) => {
  const folder = folderWith(t, {
    'd/y=2/m=01/p.csv': 'n,y\nb,9\n',
    'd/y=10/m=a%2Fb/p.csv': 'n\na\n',
    'd/y=__HIVE_DEFAULT_PARTITION__/p.csv': 'n\nc\n',
    'd/_SUCCESS': 'x',
    'd/.hidden/p.csv': 'x',
    'j/k=1/p.ndjson': '{"n":1}\n',
    'j/k=2/p.ndjson': '{"n":2}\n',
    'g/[1].ndjson': '{"n":1}\n',
    'g/2.ndjson': '{"n":2}\n',
    'g/_marker': 'x',
    'empty/_SUCCESS': '',
  });
  symlinkSync('..', join(folder, 'j/k=2/loop'));
  const at = (path, sql) => rowsIn(join(folder, path), sql);
  t.strictSame(await at('d'), [
    { n: 'a', y: 10, m: 'a/b' },
    { n: 'b', y: 2, m: '01' },
    { n: 'c', y: null, m: null },
  ]);
  t.strictSame(await at('j'), [
    { n: 1, k: 1 },
    { n: 2, k: 2 },
  ]);
  t.strictSame(await at('j', 'SELECT n WHERE k + 1 = 3'), [{ n: 2 }]);
  t.strictSame(await at('g/*'), [{ n: 2 }, { n: 1 }]);
  t.strictSame(await at('g/**'), [{ n: 2 }, { n: 1 }]);
  t.strictSame(await at('g/[1].ndjson'), [{ n: 1 }]);
  await t.rejects(at('g/*.csv'), /no file matches/);
  await t.rejects(at('empty'), /has no files/);
});

t.test('every format reads the same on threads', async (t) => {
  const numbered = (line, head = '') =>
    head + Array.from({ length: 400 }, (_, n) => (n % 97 === 50 ? '"\n' : `${line(n)}\n`)).join('');
  const cases = [
    [{ pattern: 'combined' }, numbered((n) => `::1 - - [10/Oct/2030:13:55:36 -0700] "GET /" 200 ${n}`)],
    [{ pattern: '(?<n>\\d+)(?<rest>.*)', recordStart: '\\d*0$' }, numbered(String)],
    [{ input: 'logfmt' }, numbered((n) => `n=${n}`)],
    [{ prefix: 'p' }, numbered((n) => `a {"n":${n}}`)],
    [{ root: 'r' }, numbered((n) => `{"r":[{"n":${n}}]}`)],
    [{ input: 'json-rows' }, numbered((n) => `[${n}]`, '["n"]\n')],
    [{ quote: 'none' }, `${numbered((n) => (n === 300 ? 'a,b' : `x,${n}`), 'a,b\n')}Total,9\n`],
    [{ quote: 'none', skipFooter: 3 }, numbered((n) => `x,${n}`, 'a,b\n')],
  ];
  const path = join(folderWith(t), 'input');
  const tuning = { splitSize: 300, bytesForThreads: 1, awaitThreads: true };
  for (const [options, text] of cases) {
    writeFileSync(path, text);
    const run = async (threads) =>
      (await execute('SELECT *', { files: [path], threads, tuning, ...options })).outcome;
    const alone = await run(1);
    t.ok(linesOf(alone.output).length >= 39);
    t.strictSame(await run(2), alone, JSON.stringify(options));
  }
});

t.test('the library reads the files that a query names, if it may', async (t) => {
  const folder = folderWith(t, { 'o/1.ndjson': '{"c":7}\n', 'c.csv': 'id,name\n7,Ann\n', 'c.txt': '7;Bo\n' });
  const [orders, names] = ['o', 'c.csv'].map((name) => `'${join(folder, name)}'`);
  const joined = `SELECT name FROM ${orders} o JOIN ${names} c ON o.c = c.id`;
  t.throws(() => compile(joined), { code: 'TABLE_OR_VIEW_NOT_FOUND', message: /files: true/ });
  const query = compile(joined, { files: true });
  t.strictSame(await all(query.run()), [{ name: 'Ann' }]);
  writeFileSync(join(folder, 'o/2.ndjson'), '{"c":7}\n');
  t.equal((await all(query.run())).length, 2, 'each run reads them anew');
  t.throws(() => query.test({}), { code: 'INVALID_OPTION' });

  const lookup = compile(`SELECT c WHERE c IN (SELECT id FROM ${names})`, { files: true });
  t.strictSame([{ c: 7 }, { c: 8 }].filter(lookup.test), [{ c: 7 }]);
  const tables = { u: { path: join(folder, 'c.txt'), header: false, delimiter: ';' } };
  t.strictSame(compile('SELECT _c1 FROM t JOIN u ON t.c = _c0', { tables }).apply({ c: 7 }), { _c1: 'Bo' });
});

t.test('the command gives its flags to the input that a query names', async (t) => {
  const cwd = folderWith(t, {
    'a.log': '1 x\n',
    'b.log': '2 y\n',
    'c.txt': 'x&1\ny&2\n',
    'd/p.csv': 'a\n1\n',
  });
  const both = "(FROM 'a.log' UNION ALL FROM 'b.log')".replaceAll('FROM', 'SELECT * FROM');
  const sql = `SELECT sum(n * _c1) AS s FROM ${both} JOIN 'c.txt?no-header&delimiter=&' ON k = _c0`;
  t.match(await sqlx(['--pattern', '(?<n>\\d) (?<k>.)', sql], { cwd, input: 'unread' }), {
    stdout: '{"s":5}\n',
    stderr: '',
  });
  t.match(
    (await sqlx(['--table', 'c=c.txt?no-headr', 'SELECT 1'], { cwd })).stderr,
    /Did you mean no-header/,
  );
  t.match((await sqlx(["SELECT * FROM 'd'", '--out', 'd/p.csv'], { cwd })).stderr, /would overwrite/);
});

t.test('running out of file handles is one clear error', async (t) => {
  const cwd = folderWith(t, { 'a.csv.gz': gzipSync('"a"\n1\n') });
  const { stdout, stderr } = await shell(
    t,
    "for n in 18 19 20; do (ulimit -n $n; sqlx 'SELECT a' a.csv.gz); done",
    { cwd },
  );
  t.notMatch(stderr, /INTERNAL_ERROR/);
  t.match(stdout + stderr, /^1$|IO_ERROR/m);
});
