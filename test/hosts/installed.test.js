// The packed tarball on each host. It installs the hosts from npm, in a temporary folder.
// usage: npm run test:hosts [-- REGEX of test names]
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { folderWith } from '../support/command.js';
import { ANSWER, job } from './job.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const NODES = ['20.19.0', '20.19.6', '22', '24', '26'];
const TOOLS =
  `esbuild@0.28 rollup@4 @rollup/plugin-node-resolve @rollup/plugin-commonjs @rollup/plugin-json webpack@5
  webpack-cli@5 jest@29 vitest@3 bun@1 deno@2 typescript@5 @types/node@latest`.split(/\s+/);

t.setTimeout(1_500_000);
const only = new RegExp(process.argv[2] ?? '', 'i');
const test = (name, body) => only.test(name) && t.test(name, { timeout: 600_000 }, async (t) => body(t));

const app = folderWith(t, { 'package.json': '{}' });
const env = { ...process.env, NO_COLOR: '1', DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1' };
const run = (program, args, options) =>
  execFileSync(program, args, { cwd: app, env, encoding: 'utf8', stdio: 'pipe', ...options }).trim();
const tool = (name, args) => run(join(app, 'node_modules/.bin', name), args.split(' '));

run('npm', ['pack', '--pack-destination', app], { cwd: ROOT });
run('npm', ['install', `./${readdirSync(app).find((name) => name.endsWith('.tgz'))}`, ...TOOLS]);

const IMPORTS = {
  'node:stream': '{ Readable }',
  'node:stream/consumers': '{ buffer }',
  'node:stream/promises': '{ pipeline }',
};
const header = (line) => Object.entries(IMPORTS).map(line).join('\n');
const ANSWERING = `const convert = (data, transform) => pipeline(Readable.from([data]), transform, buffer);
  const answer = () => (${job})(library, convert);`;
const ESM = `import * as library from 'sqlx-stream';\n${header(([from, names]) => `import ${names} from '${from}';`)}\n${ANSWERING}`;
const CJS = `const library = require('sqlx-stream');\n${header(([from, names]) => `const ${names} = require('${from}');`)}\n${ANSWERING}`;
const PRINTS = 'answer().then(console.log);';
const TESTS = `test('sqlx', async () => expect(await answer()).toBe(${JSON.stringify(ANSWER)}));`;

const FILES = {
  'main.mjs': ESM + PRINTS,
  'main.cjs': CJS + PRINTS,
  'jest.test.js': `${CJS}require('sqlx-stream/kafka');${TESTS}`,
  'vite.test.mjs': ESM + TESTS,
  'node.mts': `import { pipeline } from 'node:stream/promises';
    import { sqlx } from 'sqlx-stream';
    async function* rows() { yield { price: 3 }; }
    await pipeline(rows(), sqlx('WHERE price > 2'), async (kept: AsyncIterable<unknown>) => { for await (const _ of kept); });
    for await (const row of sqlx<{ price: number }>('SELECT price')) row.price satisfies number;`,
  'web.mts': `import { sqlx } from 'sqlx-stream/web';
    new Response('').body?.pipeThrough(sqlx<{ a: 1 }>('SELECT a', { input: 'csv' })) satisfies ReadableStream<{ a: 1 }> | undefined;`,
  'tsconfig.web.json': JSON.stringify({
    compilerOptions: { noEmit: true, strict: true, module: 'nodenext', target: 'es2022', types: [] },
    files: ['web.mts'],
  }),
};
for (const [name, text] of Object.entries(FILES)) writeFileSync(join(app, name), text);

for (const version of NODES) {
  test(`Node ${version}`, (t) => {
    const folder = folderWith(t, { 'package.json': '{}' });
    run('npm', ['install', `node@${version}`], { cwd: folder });
    const node = (args, options) => run(join(folder, 'node_modules/.bin/node'), args, options);
    const input = '{"name":"pear","price":3}\n{"name":"fig","price":1}\n';
    t.equal(node(['node_modules/.bin/sqlx', 'SELECT name WHERE price > 2'], { input }), '{"name":"pear"}');
    t.strictSame([node(['main.mjs']), node(['main.cjs'])], [ANSWER, ANSWER]);
    const isOne =
      "import('sqlx-stream').then(({ SqlxError }) => console.log(SqlxError === require('sqlx-stream').SqlxError))";
    t.equal(node(['-e', isOne]), 'true');
  });
}

const ROLLUP = 'main.mjs -p node-resolve={exportConditions:["node"]} -p commonjs -p json';
const BUNDLES = [
  ['esbuild', 'main.mjs --bundle --minify --platform=node --format=esm --outfile=OUT/main.mjs'],
  ['esbuild', 'main.cjs --bundle --minify --platform=node --format=cjs --outfile=OUT/main.cjs'],
  ['rollup', `${ROLLUP} --file OUT/main.mjs`],
  ['rollup', `${ROLLUP} --format cjs --file OUT/main.cjs`],
  ['webpack', './main.cjs --target node --mode production --output-path OUT --output-filename main.cjs'],
  ['webpack', './main.mjs --target node20 --mode production --output-module --output-path OUT'],
];
for (const [index, [bundler, args]] of BUNDLES.entries()) {
  test(`bundled: ${bundler} ${args}`, (t) => {
    const alone = folderWith(t);
    tool(bundler, args.replace('OUT', `out${index}`));
    cpSync(join(app, `out${index}`), alone, { recursive: true });
    const main = readdirSync(alone).find((name) => /^main\.[cm]js$/.test(name));
    t.equal(run(process.execPath, [main], { cwd: alone }), ANSWER);
  });
}

test('Jest', (t) => t.match(JSON.parse(tool('jest', '--json jest.test.js')), { numPassedTests: 1 }));
test('Vitest', (t) => t.match(tool('vitest', 'run --globals vite.test.mjs'), /Tests +1 passed/));
test('Bun', (t) => t.equal(tool('bun', 'main.mjs'), ANSWER));
test('Deno', (t) => t.equal(tool('deno', 'run --allow-read --allow-write --allow-env main.mjs'), ANSWER));
test("types, with the newest of Node's", (t) =>
  t.equal(tool('tsc', '--noEmit --strict --module nodenext --target esnext --types node node.mts'), ''));
test("types of the web entry, with none of Node's", (t) => t.equal(tool('tsc', '-p tsconfig.web.json'), ''));
