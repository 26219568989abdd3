// The library's lazily loaded packages. A bundler can follow a lazy `require`, but many packages cannot
// be required everywhere: Jest loads no ES module, and an ESM bundle has no `require` for Node's own.
// So each is converted to one CommonJS file that requires nothing.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { builtinModules, isBuiltin } from 'node:module';
import { build } from 'esbuild';

/** A call of lib/platform/packages.ts, as it is compiled. */
export const LAZY_CALL = /\blazyPackage\(\s*['"]([^'"]+)['"],?\s*\)/g;

/** What takes that module's place, given how the package of a `name` is loaded. */
export const lazyModule = (load) => `
export function lazyPackage(name) {
  let loaded;
  return () => (loaded ??= ${load});
}`;

const fileOf = (name) => name.replace(/\.js$/, '').replace(/\W+/g, '-');

const builtinsAtRunTime = {
  name: 'builtins-at-run-time',
  setup(builder) {
    builder.onResolve({ filter: RegExp(`^(node:.*|${builtinModules.join('|')})$`) }, ({ path }) => ({
      path,
      namespace: 'builtin',
    }));
    builder.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule('${path}');`,
    }));
  },
};

/** A Rollup plugin, which writes the packages into `folder` beside the bundle. */
export function lazyPackages(folder) {
  const names = new Set();
  return {
    name: 'lazy-packages',
    resolveId: (id) => (id === './packages.cjs' ? { id, external: 'absolute' } : null),
    transform(code, id) {
      for (const [, name] of code.matchAll(LAZY_CALL)) if (!isBuiltin(name)) names.add(name);
      if (!/platform.packages\.js$/.test(id)) return null;
      return `import loaders from './packages.cjs';${lazyModule('loaders[name]?.() ?? process.getBuiltinModule(name)')}`;
    },
    async writeBundle() {
      const { metafile } = await build({
        entryPoints: Object.fromEntries([...names].map((name) => [fileOf(name), name])),
        outdir: `${folder}/packages`,
        outExtension: { '.js': '.cjs' },
        bundle: true,
        platform: 'node',
        metafile: true,
        plugins: [builtinsAtRunTime],
        format: 'cjs',
        define: { 'import.meta.url': JSON.stringify('file:///') },
      });
      const loaders = [...names].map(
        (name) => `  '${name}': () => require('./packages/${fileOf(name)}.cjs'),\n`,
      );
      writeFileSync(`${folder}/packages.cjs`, `module.exports = {\n${loaders.join('')}};\n`);
      writeFileSync(`${folder}/packages/LICENSES.txt`, licensesOf(metafile));
    },
  };
}

/** The licence of each package that esbuild has copied code from. */
export function licensesOf({ inputs }) {
  const folders = Object.keys(inputs).flatMap(
    (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [],
  );
  const notices = [...new Set(folders)].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, 'utf8') : ''}`;
  });
  return notices.join('\n\n');
}
