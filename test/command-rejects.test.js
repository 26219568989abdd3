import { existsSync, linkSync, readFileSync } from 'node:fs';
import t from 'tap';
import { folderWith, shell, sqlx } from './support/command.js';

t.jobs = 2;

const rejectsIn = (cwd) => readFileSync(`${cwd}/r.ndjson`, 'utf8').trimEnd().split('\n').map(JSON.parse);

t.test('each reject has its place, its reason and its record', async (t) => {
  const cwd = folderWith(t, { 'a.json': '{"a":1}\n{"a": "x"}\n' });
  const input = Buffer.from(`{"a":"\xe9"}\n{"a":"${'x'.repeat(5000)}"}\n{"a":2}\n`, 'latin1');
  const args = [
    'SELECT a + 1',
    'a.json',
    '-',
    '-o',
    'raw',
    '--rejects',
    'r.ndjson',
    '--max-record-size',
    '2KB',
  ];
  t.match(await sqlx(args, { cwd, input }), { stdout: '2\n3\n', stderr: /Skipped 3 bad records/, status: 0 });
  const [cast, encoding, oversized] = rejectsIn(cwd);
  t.strictSame(cast, {
    source: 'a.json',
    line: 2,
    code: 'CAST_INVALID_INPUT',
    message: "field a: The value 'x' is not a number.",
    record: '{"a": "x"}',
  });
  t.match(encoding, { source: '-', line: 1, code: 'INVALID_ENCODING' });
  t.equal(Buffer.from(encoding.base64, 'base64').toString('latin1'), '{"a":"é"}');
  t.match(oversized, { line: 2, code: 'RECORD_TOO_LARGE', truncated: true });
});

t.test('rejects can be mended and replayed', async (t) => {
  const cwd = folderWith(t, { 'a.json': '{"n":1}\n{"n":"two"}\n', 'a.csv': 'n; "a;b"\n1; x\ntwo; "y\nz"\n' });
  const replay = (file, records) =>
    shell(
      t,
      `sqlx 'WHERE n > 0' ${file} --rejects r.ndjson > /dev/null; ${records} | sed s/two/2/ | sqlx 'WHERE n > 0' -o ndjson`,
      { cwd },
    );
  const records = "sqlx -o raw 'SELECT record' r.ndjson";
  t.equal((await replay('a.json', records)).stdout, '{"n":"2"}\n');
  const withHeader = `{ sqlx -o raw 'SELECT header LIMIT 1' r.ndjson; ${records}; }`;
  t.equal((await replay('a.csv', withHeader)).stdout, '{"n":"2","a;b":"y\\nz"}\n');
});

t.test('every reject is kept when the run then fails', async (t) => {
  const cwd = folderWith(t);
  const args = ['SELECT a', '--rejects', 'r.ndjson', '--max-errors', '5000'];
  t.match(await sqlx(args, { cwd, input: '{bad}\n'.repeat(6000) }), { stderr: /TOO_MANY_ERRORS/, status: 1 });
  t.strictSame(
    rejectsIn(cwd).map(({ line }) => line),
    Array.from({ length: 5001 }, (_, index) => index + 1),
  );
});

t.test('rejects that cannot be written end the run', { skip: !existsSync('/dev/full') }, async (t) => {
  for (const count of [1, 5000]) {
    const result = await sqlx(['SELECT a', '--rejects', '/dev/full'], { input: '{bad}\n'.repeat(count) });
    t.match(result, { stderr: /\/dev\/full: Cannot write: no space left/, status: 1 });
  }
});

t.test('no file that the run uses is overwritten', async (t) => {
  const files = { a: '{"a":1}\n', table: 'k\n1\n', query: 'SELECT a', out: 'kept\n' };
  const cwd = folderWith(t, files);
  linkSync(`${cwd}/a`, `${cwd}/link`);
  const refused = [
    'a --rejects link',
    '--rejects a < a',
    'a --table t=table --rejects table',
    'a --rejects query',
    'a --rejects out >> out',
    'a >> link',
  ];
  for (const line of refused)
    t.match(await shell(t, `sqlx -f query ${line}`, { cwd }), { stderr: /another file/, status: 2 }, line);
  t.match(await sqlx(['SELEC a', 'a', '--rejects', 'out'], { cwd }), { status: 2 });
  for (const [name, content] of Object.entries(files))
    t.equal(readFileSync(`${cwd}/${name}`, 'utf8'), content);
});

t.test('an endless line and a million brackets are refused in a small heap', async (t) => {
  const env = { NODE_OPTIONS: '--max-old-space-size=256' };
  const endless = (start) => `{ printf '${start}'; tr '\\0' x < /dev/zero; } | sqlx 'SELECT a'`;
  for (const start of ['{"a":"', 'a\\n"', 'a'])
    t.match(await shell(t, endless(start), { env }), { stderr: /RECORD_TOO_LARGE/, status: 1 });
  const input = `{"a":${'['.repeat(1e6)}${']'.repeat(1e6)}}\n`;
  t.match(await sqlx(['SELECT a'], { env, input }), { stderr: /1,?000 levels/, status: 1 });
});
