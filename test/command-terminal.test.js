import { spawnSync } from 'node:child_process';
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
