// A serverless function. It bundles into one file that needs no node_modules:
//   npx esbuild examples/bundled-function.js --bundle --minify --platform=node --format=esm --outfile=function.mjs
import { compile, SqlxError } from 'sqlx-stream';

// Compiled once, when the instance starts. Each request brings its own value.
const totals = compile('SELECT customer, sum(total) AS total WHERE day >= :since GROUP BY ALL ORDER BY 1', {
  input: 'csv',
  schema: 'customer STRING, day DATE, total DECIMAL(10,2)',
  params: { since: '1970-01-01' },
});

export async function handler({ body, queryStringParameters }) {
  try {
    const rows = [];
    for await (const row of totals.run(body, { params: { since: queryStringParameters?.since } }))
      rows.push(row);
    return { statusCode: 200, body: JSON.stringify(rows) };
  } catch (error) {
    if (!(error instanceof SqlxError)) throw error;
    return {
      statusCode: 400,
      body: JSON.stringify({ code: error.code, line: error.line, reason: error.reason }),
    };
  }
}
