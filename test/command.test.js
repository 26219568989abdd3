import { existsSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import t from 'tap';
import { parseArguments } from '../dist/lib/cli/arguments.js';
import { FLAGS } from '../dist/lib/cli/flags.js';
import { requestOf } from '../dist/lib/cli/request.js';
import { folderWith, shell, sqlx, start } from './support/command.js';

t.jobs = 2;

const printed = (stdout) => ({ stdout, stderr: '', status: 0 });
const oneLine = (pattern, status) => ({ stderr: new RegExp(`^sqlx: .*${pattern}.*\\n$`), status });

t.test('flags keep their values as typed', async (t) => {
  const line =
    '--null -1 Q --tz=-05:00 --param a=1=2 --param b= -o csv -o TSV - 007 --delimiter tab --strict true';
  t.strictSame(await parseArguments(line.split(' ')), {
    flags: {
      null: '-1',
      tz: '-05:00',
      param: { a: '1=2', b: '' },
      output: 'tsv',
      delimiter: '\t',
      strict: true,
    },
    operands: ['Q', '-', '007', 'true'],
  });
  t.equal((await parseArguments(['--max-record-size', '1.5 KiB'])).flags['max-record-size'], 1536);
  t.strictSame((await parseArguments(['--', '--note\nSELECT 1', '-x'])).operands, ['--note\nSELECT 1', '-x']);
  t.strictSame((await parseArguments(['--strict', '-- note\nSELECT 1'])).operands, ['-- note\nSELECT 1']);
});

t.test('a mistake on the command line gets one line with the way out', async (t) => {
  const mistakes = {
    'Q --outptu csv': /Did you mean --output\?/,
    'Q -ocsv': /Did you mean -o csv\?/,
    'Q -o cvs': /one of ndjson.*Did you mean [ct]sv\?/,
    'Q -o': /--output needs a value/,
    'Q --strict=no': /takes no value/,
    'Q --threads 0': /1 or more/,
    'Q --param a': /equals sign/,
    'Q --encoding klingon': /an encoding such as/,
    'Q --rejects --stats': /the name of a file/,
    'Q --max-record-size big': /a size such as/,
    'Q --max-spill lots': /a size such as/,
    'SELECT(1) --rejects r --on-error fail': /cannot go with/,
    '--stats': /no query/,
    'SELECT a WHERE b': /needs quotes/,
    'data.csv Q': /query comes first/,
    'report.sql': /pass -f/,
  };
  for (const [line, message] of Object.entries(mistakes)) {
    const error = await parseArguments(line.split(' '))
      .then(requestOf)
      .catch((error) => error);
    t.match(error, { code: 'INVALID_OPTION', message }, line);
    t.notMatch(error.message, /\n/);
  }
  t.match(await sqlx(['SELECT a', '--nope']), oneLine('no flag --nope', 2));
  t.match(await sqlx(['SELECT a', 'WHERE', 'b']), oneLine('needs quotes', 2));
});

t.test('--help and the manual name every flag', async (t) => {
  const { stdout } = await sqlx(['--help']);
  const manual = readFileSync(new URL('../docs/command.md', import.meta.url), 'utf8');
  for (const text of [stdout, manual])
    t.strictSame(
      [...FLAGS.keys()].filter((name) => !text.includes(`--${name}`)),
      [],
    );
  t.ok(stdout.split('\n').length <= 60 && stdout.split('\n').every((line) => line.length <= 80));
  t.match((await sqlx(['--help', 'csv'])).stdout, /^CSV input:\n.*^ {2}--ragged +Missing CSV cells/ms);
  t.match((await sqlx(['--version'])).stdout, /^\d+\.\d+\.\d+\n$/);
});

t.test('completion offers flags and formats, and leaves files to the shell', async (t) => {
  const offers = (words) =>
    `COMP_WORDS=(sqlx ${words}); COMP_CWORD=2; _sqlx_yargs_completions; echo "\${COMPREPLY[*]}"`;
  const script = ['eval "$(sqlx --completion)"', offers('Q --max-e'), offers('-o t'), offers('Q ""')];
  t.strictSame(await shell(t, script.join('\n')), printed('--max-errors\ntsv table\n\n'));
});

t.test('-f, --param, --table and several files work together', async (t) => {
  const cwd = folderWith(t, {
    'q.sql': '\ufeff-- names\nSELECT name FROM input JOIN u USING (id) WHERE id > :least',
    'u.csv': 'id,name\n1,ann\n2,bo\n3,cy\n',
    'a.ndjson.gz': gzipSync('{"id":1}\n{"id":2}\n'),
  });
  const args = '-f q.sql --param least=1 --table u=u.csv -o raw a.ndjson.gz -'.split(' ');
  t.strictSame(await sqlx(args, { cwd, input: '{"id":3}' }), printed('bo\ncy\n'));
});

t.test('a file that cannot be read or written gets one line and status 1', async (t) => {
  const cwd = folderWith(t, {
    'a.json': '{"a":1}\n',
    'cut.gz': gzipSync('{"a":1}\n'.repeat(99)).subarray(0, -6),
  });
  const missing = await sqlx(['SELECT a', 'a.json', 'b.json'], { cwd });
  t.match(missing, oneLine('b.json: Cannot read: no such file', 1));
  t.equal(missing.stdout, '');
  t.match(await shell(t, 'sqlx "SELECT a" < .'), oneLine('directory', 1));
  t.match(await sqlx(['SELECT a', 'cut.gz'], { cwd }), oneLine('cut off', 1));
  if (existsSync('/dev/full'))
    t.match(await shell(t, 'sqlx "SELECT a" a.json > /dev/full', { cwd }), oneLine('no space left', 1));
});

t.test('input that is no UTF-8 text is named, whatever format is asked for', async (t) => {
  const cases = [
    [Buffer.from('\ufeffa,b\n', 'utf16le'), /UTF-16.*\n.*--encoding utf-16le/],
    [Buffer.from('ab,c\n', 'utf16le').swap16(), /--encoding utf-16be/],
    [Buffer.from('d0cf11e0a1b11ae1', 'hex'), /Excel workbook.*\n.*as CSV/],
  ];
  for (const [input, stderr] of cases)
    t.match(await sqlx(['SELECT a', '--input', 'csv'], { input }), { stderr, status: 1 });
});

t.test('a row error shows its record, with controls spelt out', async (t) => {
  const { stdout, stderr, status } = await sqlx(['SELECT a'], { input: '{"a":1}\n{"a":\x1b[2J}\n' });
  t.strictSame([stdout, status], ['{"a":1}\n', 1]);
  t.match(stderr, /^sqlx: error \[MALFORMED_JSON\] line 2: .*\n {2}\{"a":\\u001b\[2J\}\n/);
  t.notMatch(stderr, '\x1b');
});

t.test('a closed pipe ends the run quietly', async (t) => {
  const line = `yes '{"a":1}' | sqlx 'SELECT a' | head -1; exit \${PIPESTATUS[1]}`;
  t.strictSame(await shell(t, line), printed('{"a":1}\n'));
});

t.test('LIMIT ends the run while the input is open, with every row written', async (t) => {
  const { child, result } = start(['SELECT repeat(a, 1000) LIMIT 2000', '-o', 'raw']);
  child.stdin.write('{"a":"x"}\n'.repeat(2001));
  const { stdout, status } = await result;
  t.strictSame([stdout.length, status], [2000 * 1001, 0]);
});

t.test('with nothing piped, a query of constants gives one row', async (t) => {
  const line = 'exec < /dev/null; sqlx "SELECT 1 + 2 AS n"; sqlx "SELECT count(*) AS n"; sqlx "SELECT n"';
  t.strictSame(await shell(t, line), printed('{"n":3}\n{"n":0}\n'));
  t.strictSame(await sqlx(['SELECT 1 + 2']), printed(''), 'an empty pipe is an empty input');
});

t.test('Ctrl-C gives the result so far, and keeps the rejects', async (t) => {
  const cwd = folderWith(t);
  const { child, shows, result } = start(['SELECT sum(a) AS total, max(b) AS b', '--rejects', 'r'], { cwd });
  child.stdin.write('{"a":1}\n{"a":2}\nbad\n{"a":');
  await shows('stderr', /warning/);
  child.kill('SIGINT');
  t.match(await result, { stdout: '{"total":3,"b":null}\n', stderr: /partial/, status: 130 });
  t.match(readFileSync(`${cwd}/r`, 'utf8'), '"record":"bad"');
});

t.test('--explain needs no input, and --stats counts', async (t) => {
  t.match(await start(['--explain', 'SELECT a']).result, { stdout: /== Optimized ==/, status: 0 });
  const input = '{"a":1}\n{"a":2}\nbad\n';
  const { stderr } = await sqlx(['WHERE a > 1', '--stats', '--on-error', 'skip'], { input });
  t.match(stderr, /3 records in, 1 row out, 1 skipped, 0 late; 20 B in [\d.]+ s/);
});
