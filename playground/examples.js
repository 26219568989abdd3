import app from '../examples/data/app.ndjson';
import fruit from '../examples/data/fruit.csv';
import tagged from '../examples/data/fruit.ndjson';

export const EXAMPLES = {
  'Slow requests': {
    data: app,
    sql: "SELECT req.id, req.path, msg, ms\nWHERE level = 'error' OR ms > 500\nORDER BY ms DESC",
  },
  'Requests a minute': {
    data: app,
    sql: "SELECT window.start, count(*) AS requests, max(ms) AS slowest\nGROUP BY window(ts, '1 minute')",
  },
  'The dearest of each origin': {
    data: fruit,
    sql: 'SELECT origin, name, price\nQUALIFY row_number() OVER (PARTITION BY origin ORDER BY price DESC) = 1',
  },
  'Count the tags': {
    data: tagged,
    sql: 'SELECT tag, collect_list(name) AS fruit\nLATERAL VIEW explode(tags) AS tag\nGROUP BY tag',
  },
  'A misspelt field': { data: tagged, sql: 'SELECT nmae, price WHERE price > 2' },
};
