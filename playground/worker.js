// Runs one query at a time, off the page's thread. The page ends a worker whose answer it no longer wants.
import { compile } from 'sqlx-stream/web';

const MOST_LINES = 500;
const MOST_CHARACTERS = 200_000;
const FORMAT_OF_EXTENSION = { csv: 'csv', tsv: 'tsv', logfmt: 'logfmt', parquet: 'parquet' };

const isGzip = (data) => /\.gz$/i.test(data.name ?? '');

const bytesOf = (data) =>
  isGzip(data) ? data.stream().pipeThrough(new DecompressionStream('gzip')) : data.stream();

async function formatOf(data) {
  const extension = /\.(\w+)$/.exec(data.name?.toLowerCase().replace(/\.gz$/, '') ?? '')?.[1];
  if (Object.hasOwn(FORMAT_OF_EXTENSION, extension)) return FORMAT_OF_EXTENSION[extension];
  const head = bytesOf(data).pipeThrough(new TextDecoderStream()).getReader();
  const { value = '' } = await head.read();
  await head.cancel();
  return /^\s*([{[]|$)/.test(value) ? 'ndjson' : 'csv';
}

/** The plan of a CSV query may be known only once its header is. */
function planOf(query) {
  try {
    return query.explain().replace(/^[\s\S]*?(?=^== Optimized)/m, '');
  } catch {
    return '';
  }
}

async function run({ sql, data, input, output }) {
  const query = compile(sql, { input: input || (await formatOf(data)), output });
  postMessage({ plan: planOf(query) });
  const transform = query.transform({
    onWarning: (warning) => postMessage({ warning }),
    onStats: (stats) => postMessage({ stats }),
  });
  const reader = bytesOf(data).pipeThrough(transform).pipeThrough(new TextDecoderStream()).getReader();
  let rows = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const all = rows + chunk.value;
    rows = all.slice(0, MOST_CHARACTERS).split('\n', MOST_LINES).join('\n');
    postMessage({ rows });
    if (rows.length < all.length) {
      await reader.cancel();
      return { rows, isCut: true };
    }
  }
  return { rows, stats: transform.stats };
}

self.onmessage = async ({ data: request }) => {
  const outcome = await run(request).catch(({ name, code, message }) => ({
    error: `[${code || name}] ${message}`,
  }));
  postMessage({ ...outcome, isDone: true });
};
