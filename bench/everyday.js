// Everyday queries beyond filters. DuckDB runs the same SQL, unless `duckdb` gives its own spelling.
// A file in `tables` is a table under its name, less the extension.

export const EVERYDAY = {
  sort: { file: 'events.ndjson', sql: 'SELECT ts, trace, ms, msg FROM t ORDER BY ms, ts' },
  top: { file: 'events.ndjson', sql: 'SELECT ts, msg, ms FROM t ORDER BY ms DESC, ts LIMIT 100' },
  'many-groups': {
    file: 'fruit.ndjson',
    sql: 'SELECT name, qty, count(*) AS n, sum(price) AS total FROM t GROUP BY name, qty',
  },
  distinct: { file: 'fruit.ndjson', sql: 'SELECT DISTINCT name, origin FROM t' },
  'count-distinct': {
    file: 'events.ndjson',
    sql: 'SELECT service, count(DISTINCT t.user.id) AS users FROM t GROUP BY service',
  },
  'latest-per-key': {
    file: 'events.ndjson',
    sql: 'SELECT id, ts, msg FROM (SELECT t.user.id AS id, ts, msg, row_number() OVER (PARTITION BY t.user.id ORDER BY ts DESC) AS n FROM t) WHERE n = 1',
  },
  'per-minute': {
    file: 'events.ndjson',
    sql: "SELECT date_trunc('minute', CAST(ts AS TIMESTAMP)) AS m, service, count(*) AS n, median(ms) AS ms FROM t GROUP BY 1, 2",
  },
  lookup: {
    file: 'events.ndjson',
    tables: ['users.csv'],
    sql: 'SELECT ts, email, country FROM t JOIN users ON t.user.id = users.id WHERE status >= 400',
  },
  'big-join': {
    file: 'fruit.csv',
    tables: ['fruit.ndjson'],
    sql: 'SELECT t.origin, count(*) AS n, sum(fruit.qty) AS qty FROM t JOIN fruit ON t.id = fruit.id GROUP BY t.origin',
  },
  regex: {
    file: 'events.ndjson',
    sql: "SELECT regexp_extract(req.path, '^/v1/([a-z]+)/', 1) AS area, count(*) AS n FROM t GROUP BY 1",
  },
  explode: {
    file: 'events.ndjson',
    sql: 'SELECT tag, count(*) AS n FROM (SELECT explode(t.user.tags) AS tag FROM t) GROUP BY tag',
    duckdb: 'SELECT tag, count(*) AS n FROM (SELECT unnest(t.user.tags) AS tag FROM t) GROUP BY tag',
  },
  redact: {
    file: 'events.ndjson',
    sql: 'SELECT * EXCEPT (req, trace), md5(msg) AS digest FROM t',
    duckdb: 'SELECT * EXCLUDE (req, trace), md5(msg) AS digest FROM t',
  },
  'json-to-csv': {
    file: 'events.ndjson',
    output: 'csv',
    sql: 'SELECT ts, level, t.user.id, req.path, status, ms, msg FROM t',
  },
  'csv-to-json': { file: 'fruit.csv', output: 'json', sql: 'SELECT * FROM t' },
  gzip: { file: 'events.ndjson.gz', sql: 'SELECT ts, msg FROM t WHERE status >= 500' },
  piped: {
    file: 'events.ndjson',
    pipe: true,
    sql: 'SELECT service, status, count(*) AS n, avg(ms) AS ms FROM t GROUP BY service, status',
  },
};

/** Queries over records of another shape, which the engine was not tuned on. */
export const ORDERS = {
  'several keys': {
    file: 'orders.ndjson',
    sql: 'SELECT region, status, t.customer.tier, count(*) AS n, sum(total) AS total FROM t GROUP BY 1, 2, 3',
  },
  correlation: {
    file: 'orders.ndjson',
    sql: 'SELECT id % 20000 AS batch, round(corr(total, weight), 4) AS link, median(weight) AS weight FROM t GROUP BY 1',
  },
  'top two': {
    file: 'orders.ndjson',
    sql: 'SELECT id, customer, total FROM (SELECT id, t.customer.id AS customer, total, row_number() OVER (PARTITION BY t.customer.id ORDER BY total DESC, id) AS n FROM t) WHERE n <= 2',
  },
  'running total': {
    file: 'orders.ndjson',
    sql: 'SELECT id, sum(weight) OVER (PARTITION BY region ORDER BY id) AS so_far FROM t',
  },
  'sort by text': {
    file: 'orders.ndjson',
    sql: 'SELECT id, t.customer.email FROM t ORDER BY t.customer.email, id',
  },
};
