import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const COMMAND = fileURLToPath(new URL('../../bin/sqlx.js', import.meta.url));

/** A folder that holds these files, and is removed when the test ends. */
export function folderWith(t, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'sqlx-test-'));
  t.teardown(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content.base64 ? Buffer.from(content.base64, 'base64') : content);
  }
  return folder;
}

/** Starts a program. `result` is what it has printed and its status, and `shows` waits for some output. */
function started(program, args, { cwd, env } = {}) {
  const child = spawn(program, args, { cwd, env: { PATH: process.env.PATH, TERM: 'xterm', ...env } });
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      printed[name] += text;
    });
  }
  // The command may end without reading all of its input.
  child.stdin.on('error', () => undefined);
  const shows = async (name, pattern) => {
    while (!pattern.test(printed[name])) await once(child[name], 'data');
  };
  return { child, shows, result: once(child, 'close').then(([status]) => ({ ...printed, status })) };
}

/** Gives a started program all of its input, and waits for its result. */
function finished({ child, result }, input) {
  child.stdin.end(input);
  return result;
}

export function node(...args) {
  return finished(started(process.execPath, args));
}

/** Starts the command, and leaves its standard input open. */
export function start(args, options) {
  return started(process.execPath, [COMMAND, ...args], options);
}

export function sqlx(args, { input = '', ...options } = {}) {
  return finished(start(args, options), input);
}

function withCommandOnPath(t, { env, ...options } = {}) {
  const bin = folderWith(t);
  symlinkSync(COMMAND, join(bin, 'sqlx'));
  return { ...options, env: { PATH: `${bin}${delimiter}${process.env.PATH}`, ...env } };
}

/** Runs a line of bash, in which `sqlx` is the command. */
export function shell(t, line, options) {
  return finished(started('bash', ['--norc', '-c', line], withCommandOnPath(t, options)));
}

/** Starts a shell line on a terminal of its own, by way of util-linux's `script`. All that it shows is `stdout`. */
export function inTerminal(t, line, options) {
  return started('script', ['-qec', line, '/dev/null'], withCommandOnPath(t, options));
}
