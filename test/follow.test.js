import { appendFileSync, copyFileSync, readFileSync, renameSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import t from 'tap';
import { folderWith, sqlx, start } from './support/command.js';

const rows = (...ids) => ids.map((id) => `{"id":${id}}\n`).join('');

function logsIn(t, files) {
  const cwd = folderWith(t, files);
  const at = (name) => join(cwd, name);
  return {
    cwd,
    write: (name, text) => appendFileSync(at(name), text),
    rename: (from, to) => renameSync(at(from), at(to)),
    truncate: (name) => truncateSync(at(name)),
    copy: (from, to) => copyFileSync(at(from), at(to)),
    read: (name) => readFileSync(at(name), 'utf8'),
    follow(...args) {
      const { child, shows, result } = start(['--follow', '-o', 'raw', ...args], { cwd });
      t.teardown(() => child.kill('SIGKILL'));
      return {
        child,
        sees: (id) => shows('stdout', new RegExp(`^${id}\\n`, 'm')),
        async stop() {
          child.kill('SIGINT');
          const { stdout, stderr } = await result;
          return { ids: stdout.trim().split('\n').join(), warnings: stderr.match(/(?<=\[)\w+/g) ?? [] };
        },
      };
    },
  };
}

t.test('a log is followed through each kind of rotation', async (t) => {
  const logs = logsIn(t, { 'app.log.2': rows(1), 'app.log.1': rows(2), 'app.log': `${rows(3)}{"id"` });
  const run = logs.follow('SELECT id', 'app.log*');
  await run.sees(3);
  logs.write('app.log', ':4}\n');
  await run.sees(4);

  logs.rename('app.log', 'app.log.3');
  logs.write('app.log.3', rows(5));
  logs.write('app.log', rows(6));
  await run.sees(6);
  logs.write('app.log.3', rows(7));
  await run.sees(7);

  // It is longer than before by the time that sqlx looks again.
  run.child.kill('SIGSTOP');
  logs.write('app.log', rows(8));
  logs.copy('app.log', 'app.log.4');
  logs.truncate('app.log');
  logs.write('app.log', rows(9, 10, 11));
  run.child.kill('SIGCONT');
  await run.sees(11);

  logs.truncate('app.log');
  logs.write('app.log', rows(12));
  await run.sees(12);
  t.same(await run.stop(), { ids: '1,2,3,4,5,6,7,8,9,10,11,12', warnings: ['FILE_TRUNCATED'] });
});

t.test(
  'new files of a glob are read, each under its own header, and a renamed one is not read twice',
  async (t) => {
    const logs = logsIn(t, { 'a.csv': '' });
    const run = logs.follow('SELECT id', '*.csv');
    logs.write('a.csv', 'id,note\n1,x\n2,"two\n');
    await run.sees(1);
    logs.write('b.csv', 'note,id\ny,3\n');
    await run.sees(3);
    logs.rename('a.csv', 'c.csv');
    logs.write('c.csv', 'lines"\n');
    logs.write('d.csv', 'id,more\n4,z\n');
    await run.sees(4);
    t.same(await run.stop(), { ids: '1,3,2,4', warnings: ['NEW_COLUMNS'] });
  },
);

t.test('rotations while it was down', async (t) => {
  const logs = logsIn(t, { 'app.log.9': rows(0), 'app.log': rows(1) });
  const upTo = async (id) => {
    const run = logs.follow('--checkpoint', 'saved', 'SELECT id', 'app.log');
    await run.sees(id);
    return run.stop();
  };
  t.same(await upTo(1), { ids: '1', warnings: [] });

  logs.write('app.log', rows(2));
  logs.rename('app.log', 'app.log.2');
  logs.write('app.log.1', rows(3));
  logs.write('app.log', rows(4));
  t.same(await upTo(4), { ids: '2,3,4', warnings: [] }, 'two renames');

  logs.write('app.log', rows(5));
  logs.copy('app.log', 'app.log-20300101');
  logs.truncate('app.log');
  logs.write('app.log', rows(6, 7, 8));
  t.same(await upTo(8), { ids: '5,6,7,8', warnings: [] }, 'a copy and a truncation');

  logs.write('app.log-20300102.gz', gzipSync(logs.read('app.log') + rows(9)));
  logs.truncate('app.log');
  logs.write('app.log', rows(10));
  t.same(await upTo(10), { ids: '9,10', warnings: [] }, 'a copy that is compressed');
});

t.test('what cannot be followed is refused', async (t) => {
  const { cwd } = logsIn(t, { 'a.log.gz': gzipSync('{}') });
  const refusals = [
    [['--follow', 'missing.log'], /missing.log: Cannot read/],
    [['--follow', 'a.log.gz'], /plain text/],
    [['--follow', '--out', 'b.csv', '*.log'], /Add --checkpoint/],
    [['--checkpoint', 'saved'], /needs files/],
  ];
  for (const [args, message] of refusals)
    t.match((await sqlx(['SELECT *', ...args], { cwd })).stderr, message);
});
