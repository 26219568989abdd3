// Bundles the command into one script, which bin/sqlx.js loads, and saves V8's compiled code for it.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { build } from 'esbuild';

const CACHE = 'dist/command.js.cache';

await build({
  entryPoints: ['lib/cli/main.ts'],
  outfile: 'dist/command.js',
  bundle: true,
  format: 'cjs',
  platform: 'node',
  packages: 'external',
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': 'scriptUrl' },
  banner: { js: "(function (require, scriptUrl) { 'use strict';" },
  footer: { js: '})' },
});

// V8 compiles a function at its first call, so the code is saved after a real run.
rmSync(CACHE, { force: true });
const training = `
  process.argv = [process.execPath, 'sqlx', "SELECT a, upper(b) WHERE a + 1 > 1 AND b LIKE 'x%'", '-o', 'ndjson'];
  const { script } = require('./bin/sqlx.js');
  process.on('exit', () => require('node:fs').writeFileSync('${CACHE}', script.createCachedData()));`;
execFileSync(process.execPath, ['-e', training], { input: '{"a":1,"b":"x"}\n' });
