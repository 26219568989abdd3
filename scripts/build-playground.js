// Builds playground/dist/index.html: one file, which works from a disk or from any static host.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

async function bundled(name, options) {
  const { outputFiles } = await build({
    entryPoints: [`playground/${name}`],
    bundle: true,
    minify: true,
    write: false,
    loader: { '.csv': 'text', '.ndjson': 'text' },
    ...options,
  });
  return outputFiles[0].text;
}

const style = await bundled('style.css');
const script = await bundled('page.js', {
  define: { WORKER_SOURCE: JSON.stringify(await bundled('worker.js')) },
});

// The page may load nothing and connect to nothing, so the browser itself keeps the data in.
const hashOf = (text) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
const policy = `default-src 'none'; form-action 'none'; base-uri 'none'; style-src ${hashOf(style)}; script-src ${hashOf(script)} 'unsafe-eval'; worker-src blob:`;

const parts = {
  policy: `<meta http-equiv="Content-Security-Policy" content="${policy}" />`,
  style: `<style>${style}</style>`,
  script: `<script>${script}</script>`,
};
const page = readFileSync('playground/index.html', 'utf8').replace(
  /<!-- (\w+) -->/g,
  (_, name) => parts[name],
);
mkdirSync('playground/dist', { recursive: true });
writeFileSync('playground/dist/index.html', page);
console.log('Open playground/dist/index.html');
