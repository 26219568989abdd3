// The library for the hosts that cannot load its ES modules: CommonJS for Jest, and one file for the web.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'esbuild';
import { rollup } from 'rollup';
import { LAZY_CALL, lazyModule, licensesOf } from './packages.js';

const library = await rollup({
  input: ['dist/library/index.js', 'dist/library/kafka.js'],
  external: (name) => !name.endsWith('.js'),
  treeshake: false,
});
await library.write({
  dir: 'dist/library',
  format: 'cjs',
  generatedCode: 'es2015',
  entryFileNames: '[name].cjs',
  chunkFileNames: 'shared.cjs',
});

/** A module with a `.web` twin gives way to it, and each lazy package becomes a `require` that esbuild follows. */
const forTheWeb = {
  name: 'for-the-web',
  setup(builder) {
    builder.onResolve({ filter: /^\..*\.js$/ }, ({ path, resolveDir }) => {
      const twin = resolve(resolveDir, path.replace(/\.js$/, '.web.js'));
      return existsSync(twin) ? { path: twin } : undefined;
    });
    builder.onLoad({ filter: /platform.packages\.js$/ }, () => ({ contents: lazyModule('name()') }));
    builder.onLoad({ filter: /dist.lib.*\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(LAZY_CALL, "lazyPackage(() => require('$1'))"),
    }));
  },
};

const { metafile } = await build({
  entryPoints: ['dist/lib/web.js'],
  outfile: 'dist/web/index.js',
  bundle: true,
  format: 'esm',
  platform: 'browser',
  target: 'es2023',
  inject: ['dist/lib/platform/buffer.web.js'],
  metafile: true,
  plugins: [forTheWeb],
});
writeFileSync('dist/web/LICENSES.txt', licensesOf(metafile));
