// The playground and the web entry, in a real browser: CHROMIUM, or the `chromium` on PATH.
// With PICTURE=docs/playground.png it also takes the README's picture.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { chromium } from 'playwright-core';
import t from 'tap';
import { folderWith } from '../support/command.js';
import { ANSWER, job } from './job.js';

t.setTimeout(300_000);
const PLAYGROUND = new URL('../../playground/dist/index.html', import.meta.url).href;
const executablePath =
  process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath });
t.teardown(() => browser.close());

async function opened(t, url = PLAYGROUND, viewport = { width: 1180, height: 560 }) {
  const page = await browser.newPage({ viewport });
  const problems = [];
  page.setDefaultTimeout(60_000);
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('request', (request) => /^(file|blob):/.test(request.url()) || problems.push(request.url()));
  t.teardown(() => page.close());
  await page.goto(url);
  const shows = (id, text) =>
    page.waitForFunction(
      ([element, wanted]) => {
        const { value, textContent } = document.getElementById(element);
        return (value ?? textContent).includes(wanted);
      },
      [id, text],
    );
  return { page, problems, shows };
}

t.test('rows, errors, warnings and the plan follow the typing', async (t) => {
  const { page, problems, shows } = await opened(t);
  await shows('status', '5 records in, 3 rows out');
  t.match(await page.inputValue('#rows'), /9007199254740994 +\/cart +upstream timeout +3004/);
  t.match(await page.inputValue('#plan'), /Scan input/);
  if (process.env.PICTURE) await page.screenshot({ path: process.env.PICTURE });

  await page.fill('#query', 'SELECT uper(msg)');
  await shows('error', 'UNRESOLVED_ROUTINE');
  t.match(await page.textContent('#error'), /SELECT uper\(msg\)\n +\^+/);
  await page.fill('#query', 'SELECT levle');
  await shows('warnings', 'Did you mean level');
  t.ok(await page.isHidden('#error'));

  for (const name of await page.locator('#example option').allTextContents()) {
    await page.selectOption('#example', name);
    await shows('status', ' out');
  }
  t.strictSame(problems, []);
});

t.test('data shows as text, and a link holds the query alone', async (t) => {
  const { page, problems, shows } = await opened(t);
  await page.fill('#data', 'secret,n\n<img src=x onerror=alert(1)>,1\n');
  await page.fill('#query', 'SELECT secret WHERE n = 1');
  await shows('rows', '<img src=x');
  await page.fill('#query', 'SELECT secret + 1 AS `é&#`');
  await shows('error', '<img src=x');
  t.strictSame([await page.locator('img').count(), page.url().includes('img'), problems], [0, false, []]);
  const shared = await opened(t, page.url());
  t.equal(await shared.page.inputValue('#query'), 'SELECT secret + 1 AS `é&#`');
});

t.test('a large file is read off the page, and a new query cuts in', async (t) => {
  const line = `${JSON.stringify({ kind: 'a', n: 2, pad: 'x'.repeat(73) })}\n`;
  const folder = folderWith(t, {
    'large.ndjson': line.repeat(1_000_000),
    'small.csv.gz': gzipSync('n\n41\n'),
  });
  const { page, shows } = await opened(t);
  await page.fill('#query', 'SELECT sum(n) AS total');
  await page.setInputFiles('#file', join(folder, 'large.ndjson'));
  await shows('status', '1,000,000 records in, 1 row out');
  t.match(await page.inputValue('#rows'), /2000000/);

  // This one would take days.
  await page.fill('#query', 'SELECT max(aggregate(sequence(1, 1000000), n, (a, x) -> n)) AS slow');
  await shows('plan', 'aggregate');
  await page.fill('#query', 'SELECT kind');
  await shows('status', 'Only the first rows');

  await page.fill('#query', 'SELECT n + 1 AS answer');
  await page.setInputFiles('#file', join(folder, 'small.csv.gz'));
  await shows('rows', '42');
  const dataTransfer = await page.evaluateHandle(() => {
    const dropped = new DataTransfer();
    dropped.items.add(new File(['{"n":776}'], 'dropped.json'));
    return dropped;
  });
  await page.dispatchEvent('body', 'drop', { dataTransfer });
  await shows('rows', '777');
});

t.test("it works by keyboard, at a phone's width", async (t) => {
  const { page } = await opened(t, PLAYGROUND, { width: 360, height: 700 });
  const reached = [];
  for (let presses = 0; presses < 10; presses++) {
    await page.keyboard.press('Tab');
    reached.push(await page.evaluate(() => document.activeElement.id || document.activeElement.textContent));
  }
  t.equal(reached.join(' '), 'example share query input file data output rows Plan plan');
  t.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

t.test(
  'the web entry gives the same in a page and a worker, with and without eval and WebAssembly',
  async (t) => {
    const program = `import * as library from '/sqlx.js';
    const convert = (data, transform) => new Response(new Response(data).body.pipeThrough(transform)).arrayBuffer();
    const forbids = (attempt) => { try { attempt(); return false; } catch { return true; } };
    const forbidden = [() => Function(''), () => new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0))].map(forbids);
    const own = (${job})(library, convert).then((answer) => [answer, ...forbidden], (error) => error.stack);
    const ofWorker = () => new Promise((done) => { new Worker('/program.js', { type: 'module' }).onmessage = ({ data }) => done(data); });
    if (self.document) self.results = Promise.all([own, ofWorker()]);
    else own.then((result) => postMessage(result));`;
    const files = {
      '/': '<script type="module" src="/program.js"></script>',
      '/program.js': program,
      '/sqlx.js': readFileSync(new URL(import.meta.resolve('sqlx-stream/web'))),
    };
    for (const isStrict of [false, true]) {
      const server = createServer(({ url }, response) => {
        response.setHeader(
          'Content-Type',
          `text/${url.endsWith('.js') ? 'javascript' : 'html'}; charset=utf-8`,
        );
        if (isStrict) response.setHeader('Content-Security-Policy', "default-src 'self'");
        response.end(files[url]);
      });
      await once(server.listen(0, '127.0.0.1'), 'listening');
      t.teardown(() => server.close());
      const { page } = await opened(t, `http://127.0.0.1:${server.address().port}/`);
      const results = await page.evaluate(() => self.results);
      t.strictSame(results, Array(2).fill([ANSWER, isStrict, isStrict]));
    }
  },
);
