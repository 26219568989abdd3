import { spawnSync } from 'node:child_process';
import { createWriteStream, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import t from 'tap';
import { folderWith, inTerminal } from './support/command.js';

t.jobs = 2;

const skip = !spawnSync('script', ['--version']).stdout?.includes('util-linux') && 'needs script';
const CTRL_C = '\x03';
const COLOR = '\x1b[31m';

t.test('with no input it helps, and does not wait', { skip }, async (t) => {
  t.match(await inTerminal(t, 'sqlx').result, { stdout: /Examples:/, status: 0 });
  t.match(await inTerminal(t, 'sqlx "SELECT 1 + 2 AS n"').result, { stdout: '{"n":3}', status: 0 });
  t.match(await inTerminal(t, 'sqlx "SELECT count(*)"').result, { stdout: /no input/, status: 2 });
});

t.test('errors are in colour, unless NO_COLOR is set', { skip }, async (t) => {
  t.match((await inTerminal(t, 'sqlx SELECT').result).stdout, COLOR);
  t.notMatch((await inTerminal(t, 'NO_COLOR=1 sqlx SELECT').result).stdout, COLOR);
});

t.test('a waiting query on typed records says that it waits', { skip }, async (t) => {
  const { child, shows, result } = inTerminal(t, 'exec sqlx "SELECT sum(a) AS total" -');
  child.stdin.write('{"a":40}\n{"a":2}\n');
  await shows('stdout', /when the input ends/);
  child.stdin.write(CTRL_C);
  t.match(await result, { stdout: /\{"total":42\}.*partial/s, status: 130 });
});

t.test('a long run shows a bar, which is cleared before the rows', { skip }, async (t) => {
  const cwd = folderWith(t, { 'a.json': '{"a":12345}\n'.repeat(1e6) });
  const slow = 'SELECT max(length(sha2(repeat(string(rand()), 20), 256))) AS n';
  const { child, shows, result } = inTerminal(t, `exec sqlx "${slow}" a.json a.json a.json`, { cwd });
  await shows('stdout', /\d% .* of 34\.3 MB/);
  child.stdin.write(CTRL_C);
  const { stdout, status } = await result;
  t.equal(status, 130);
  t.match(stdout.slice(stdout.lastIndexOf('% ')), '\x1b[2K');
  t.match(stdout.slice(stdout.lastIndexOf('\x1b[2K')), '{"n":64}');
});

t.test('a result so far is a table that is drawn in place', { skip }, async (t) => {
  const cwd = folderWith(t);
  const query = 'sqlx --every 20ms "SELECT k, count(*) AS n GROUP BY k" < records';
  spawnSync('mkfifo', ['records'], { cwd });
  const line = `stty rows 8 cols 60; tty > terminal; trap : INT; stty -g; ${query}; echo status $?; stty -g`;
  const { child, shows, result } = inTerminal(t, line, { cwd, env: { NO_COLOR: 1 } });
  const records = createWriteStream(join(cwd, 'records'));
  const send = (...keys) => records.write(keys.map((k) => `{"k":"${k}"}\n`).join(''));

  send('a', 'a long key that needs a wide terminal');
  await shows('stdout', /wide terminal +1/);
  send('a', 'b', 'c', 'd', 'e', 'f');
  await shows('stdout', /2 more rows/);
  spawnSync('stty', ['-F', readFileSync(join(cwd, 'terminal'), 'utf8').trim(), 'rows', '6', 'cols', '20']);
  await shows('stdout', /… +1\r\n.*b +1\r\n.*4 more rows/);
  child.stdin.write(CTRL_C);
  const { stdout } = await result;
  records.destroy();

  const [before, during, after, ...others] = stdout.split(/\[\?1049[hl]/);
  const plain = (text) =>
    stripVTControlCharacters(text)
      .replace(/\^C|\p{Cc}(?<!\n)/gu, '')
      .split('\n');
  const frames = during.split('\x1b[H').slice(1).map(plain);
  t.same(others, [], 'it enters the alternate screen once, and leaves it');
  t.ok(frames.every((frame) => frame.length <= 8));
  t.same(
    frames.at(-1).map((text) => text.length <= 20),
    Array(6).fill(true),
    'it fits the new size',
  );
  t.match(after, /a +2\r\n.*f +1\r\n.*partial.*status 130/s, 'the whole result stays');
  t.equal(plain(after).at(-2), plain(before)[0], "the terminal's settings are as they were");
});
