// Recorded queries and command lines, through the real command.
import { cpSync } from 'node:fs';
import { parse } from 'node:path';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { allHoldAtOnce, readLines } from './support/checks.js';
import { folderWith, start } from './support/command.js';
import { readValues, sameRows } from './support/exact-json.js';

/** A copy, since some commands write files. */
const DATA = folderWith(t, {});
cpSync(fileURLToPath(new URL('conformance/data', import.meta.url)), DATA, { recursive: true });
const STACK_FRAME = /^\s+at .*:\d+:\d+/m;
/** Spark and sqlx add DOUBLEs in different orders. */
const TOLERANCE = 1e-9;

/** With `live`, standard input stays open: the command must exit by itself, or write `enough` and be stopped. */
function launch(args, { stdin = '', live = false, enough = Infinity, cwd = DATA } = {}) {
  const { child, result } = start(args, { cwd });
  const stop = () => child.kill('SIGKILL');
  const deadline = setTimeout(stop, 30_000);
  let written = 0;
  child.stdout.on('data', (text) => {
    written += text.length;
    if (written >= enough) stop();
  });
  child.stdin.write(stdin);
  if (!live) child.stdin.end();
  return result.finally(() => clearTimeout(deadline));
}

async function queryFault(line) {
  const { sql, input, tables, ordered } = JSON.parse(line);
  const lookups = tables.map((file) => `--table=${parse(file).name}=${file}`);
  const { stdout, stderr, status } = await launch([sql, input, '--output=ndjson', ...lookups]);
  const expected = readValues(line)[0].get('rows');
  const holds = status === 0 && sameRows(expected, readValues(stdout), ordered, TOLERANCE);
  return !holds && `${sql}: got ${stderr}${stdout.slice(0, 500)}`;
}

async function commandFault(line) {
  const { what, args, stdin = '', repeatLine, live, stdout, stderr, exit, files } = JSON.parse(line);
  const [repeated, times] = repeatLine ?? [0, 1];
  const lines = stdin.split(/(?<=\n)/);
  const got = await launch(args, {
    stdin: lines.with(repeated, lines[repeated].repeat(times)).join(''),
    live,
    cwd: files && folderWith(t, files),
    enough: live === 'open' ? stdout.length : Infinity,
  });
  const patterns = stderr.length === 0 ? ['^$'] : stderr;
  const holds =
    got.stdout === stdout &&
    (live === 'open' || got.status === exit) &&
    patterns.every((pattern) => new RegExp(pattern, 'i').test(got.stderr)) &&
    !STACK_FRAME.test(got.stderr);
  return !holds && `${what}: got ${JSON.stringify(got).slice(0, 500)}`;
}

t.test('queries', async (t) => {
  for (const name of ['basics', 'relational', 'tasks'])
    await allHoldAtOnce(t, name, readLines(`conformance/queries/${name}.jsonl`), queryFault);
});

t.test('commands', async (t) => {
  for (const name of ['untyped', 'files', 'formats', 'streaming', 'long-runs'])
    await allHoldAtOnce(t, name, readLines(`conformance/commands/${name}.jsonl`), commandFault);
});
