// Node takes longer to load some hundreds of modules than a small job takes to run, so what users
// load is bundled: the library, and the command, which bin/sqlx.js starts with V8's compiled code.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { build } from 'esbuild';

const CACHE = 'dist/command.js.cache';

const common = { bundle: true, platform: 'node', packages: 'external' };

await build({
  ...common,
  entryPoints: { index: 'lib/index.ts', kafka: 'lib/kafka/index.ts' },
  outdir: 'dist/library',
  chunkNames: 'shared',
  splitting: true,
  format: 'esm',
});

await build({
  ...common,
  entryPoints: ['lib/cli/main.ts'],
  outfile: 'dist/command.js',
  format: 'cjs',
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
