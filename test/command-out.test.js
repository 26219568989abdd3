// --out: the file appears whole, or not at all.
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { decompress } from 'fzstd';
import t from 'tap';
import { folderWith, sqlx, start } from './support/command.js';

const contentsOf = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]));

t.test('the extension picks the format and the compression', async (t) => {
  const cwd = folderWith(t);
  const numbers = Array.from({ length: 5000 }, (_, n) => `${n}${'x'.repeat(1000)}`);
  const input = numbers.map((n) => `{"n":"${n}"}\n`).join('');
  t.same(await sqlx(['SELECT n', '--out', 'o.CSV.gz'], { cwd, input }), {
    stdout: '',
    stderr: '',
    status: 0,
  });
  t.ok(String(gunzipSync(readFileSync(join(cwd, 'o.CSV.gz')))) === `n\n${numbers.join('\n')}\n`);
  await sqlx(['SELECT n', '--out', 'o.jsonl.zst'], { cwd, input });
  t.ok(String(Buffer.from(decompress(readFileSync(join(cwd, 'o.jsonl.zst'))))) === input);
  await sqlx(['SELECT n', '--out', 'none.gz'], { cwd });
  t.equal(gunzipSync(readFileSync(join(cwd, 'none.gz'))).length, 0);
});

t.test('an old file keeps its permissions and its link', async (t) => {
  const cwd = folderWith(t, { real: 'old' });
  chmodSync(join(cwd, 'real'), 0o660);
  symlinkSync('real', join(cwd, 'link.csv'));
  await sqlx(['SELECT n', '-o', 'raw', '--out', 'link.csv'], { cwd, input: '{"n":1}' });
  t.same(contentsOf(cwd), { real: '1\n', 'link.csv': '1\n' });
  t.ok(lstatSync(join(cwd, 'link.csv')).isSymbolicLink());
  t.equal(statSync(join(cwd, 'real')).mode & 0o777, 0o660);
});

t.test('a run that fails leaves the old file whole', async (t) => {
  const cwd = folderWith(t, { 'o.csv': 'old' });
  t.match(await sqlx(['SELECT n', '--out', 'o.csv'], { cwd, input: '{"n":1}\n{"n"\n' }), { status: 1 });
  t.same(contentsOf(cwd), { 'o.csv': 'old' });
});

for (const signal of ['SIGINT', 'SIGTERM', 'SIGKILL']) {
  t.test(`so does ${signal}`, async (t) => {
    const cwd = folderWith(t, { 'o.csv': 'old' });
    const { child, shows, result } = start(['SELECT *', '--out', 'o.csv'], { cwd });
    // The warning about the header shows that the run is under way.
    child.stdin.write('n,n\n1,2\n');
    await shows('stderr', /warning/);
    child.kill(signal);
    t.not((await result).status, 0);
    const { 'o.csv': kept, ...others } = contentsOf(cwd);
    t.equal(kept, 'old');
    t.equal(Object.keys(others).length, signal === 'SIGKILL' ? 1 : 0);
  });
}

t.test('it refuses to overwrite an input, or to mislabel a file', async (t) => {
  const files = { 'in.csv': 'n\n1\n' };
  const cwd = folderWith(t, files);
  for (const [flags, stderr] of [
    [['--out', './in.csv'], /would overwrite the input 'in.csv'/],
    [['--out', 'new', '--rejects', './new'], /name the same file/],
    [['--out', 'o.xlsx'], /does not write .xlsx/],
  ])
    t.match(await sqlx(['SELECT n', 'in.csv', ...flags], { cwd }), { status: 2, stderr });
  t.same(contentsOf(cwd), files);
});
