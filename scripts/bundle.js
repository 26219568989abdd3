// Node takes longer to load some hundreds of modules than a small job takes to run, so what users
// load is bundled: the library, and the command, which bin/sqlx.js starts with V8's compiled code.
// Rollup keeps each `const` a `const`, which V8 folds into the hot loops. An import or a `var` it must load.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { rollup } from 'rollup';
import { lazyPackages } from './packages.js';

const CACHE = 'dist/command.js.cache';

// A bundler would not copy a file, so the scanners are text in a module.
const scanners = ['json', 'csv'].map((name) => [name, readFileSync(`dist/${name}.wasm`, 'base64')]);
writeFileSync(
  'dist/lib/formats/scanner/compiled.js',
  `export const COMPILED = ${JSON.stringify(Object.fromEntries(scanners))};\n`,
);

/** Source with any other character takes V8 twice the memory, and longer to load. */
const asAscii = (code) =>
  code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

async function bundle(input, output, plugins = []) {
  const external = (name) => !name.startsWith('.') && !isAbsolute(name);
  // A recursive grammar makes the parser's and the analyzer's modules import each other.
  const onwarn = (warning, warn) => warning.code === 'CIRCULAR_DEPENDENCY' || warn(warning);
  const build = await rollup({ input, external, onwarn, plugins, treeshake: false });
  await build.write({ generatedCode: 'es2015', ...output });
}

await bundle(
  { index: './dist/lib/index.js', kafka: './dist/lib/kafka/index.js' },
  { dir: 'dist/library', chunkFileNames: 'shared.js' },
  [lazyPackages('dist/library')],
);

await bundle('./dist/lib/cli/main.js', {
  file: 'dist/command.js',
  format: 'cjs',
  interop: 'auto',
  dynamicImportInCjs: false,
  plugins: [
    { name: 'script-url', resolveImportMeta: () => 'scriptUrl' },
    { name: 'ascii', renderChunk: asAscii },
  ],
  banner: '(function (require, scriptUrl) {',
  footer: '})',
});

// V8 compiles a function at its first call, so the code is saved after a real run.
rmSync(CACHE, { force: true });
const training = `
  process.argv = [process.execPath, 'sqlx', "SELECT a, upper(b) WHERE a + 1 > 1 AND b LIKE 'x%'", '-o', 'ndjson'];
  const { newCache } = require('./bin/sqlx.js');
  process.on('exit', () => require('node:fs').writeFileSync('${CACHE}', newCache()));`;
execFileSync(process.execPath, ['-e', training], { input: '{"a":1,"b":"x"}\n' });
