// Builds dist/: the two scanners, the command, and the library for each host with its types.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import asc from 'assemblyscript/asc';

rmSync('dist', { recursive: true, force: true });

// `npm run typecheck` checks the types; this only writes them.
const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
execFileSync(process.execPath, [tsc, '--noCheck'], { stdio: 'inherit' });

for (const name of ['json', 'csv']) {
  const flags = '-O3 --enable simd --runtime stub --importMemory --noAssert --use abort='.split(' ');
  const args = [`lib/formats/scanner/assembly/${name}.ts`, '-o', `dist/${name}.wasm`, ...flags];
  const { error } = await asc.main(args, { stdout: process.stdout, stderr: process.stderr });
  if (error) throw error;
}

await import('./bundle.js');
await import('./bundle-hosts.js');
