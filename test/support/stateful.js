// Queries over `id`, `k`, `v` and `ts` that between them use every operator that holds state.
export const TABLES = { names: ['a', 'b', 'z'].map((key) => ({ key, name: key.toUpperCase() })) };

const TIMED = 'FROM t WATERMARK ts DELAY OF INTERVAL 20 SECONDS';

export const STATEFUL_QUERIES = [
  'SELECT k, count(*) AS n, sum(v) AS s, avg(v) AS a, min(ts) AS t, stddev(v) AS d GROUP BY k',
  'SELECT k, collect_list(v) AS l, collect_set(v) AS s, median(v) AS m, max_by(id, v) AS b, last(v) AS z GROUP BY k',
  'SELECT count(DISTINCT k) AS keys, count(DISTINCT v) AS vs, approx_count_distinct(id) AS ids, approx_percentile(id, 0.5) AS p',
  'SELECT DISTINCT k, v',
  'SELECT id, k ORDER BY v DESC, k',
  'SELECT id ORDER BY v LIMIT 5',
  'SELECT id LIMIT 20 OFFSET 3',
  'SELECT id, lag(v) OVER (PARTITION BY k ORDER BY id) AS l, rank() OVER (ORDER BY v) AS r',
  'SELECT id, sum(v) OVER (PARTITION BY k ROWS 2 PRECEDING) AS s',
  'SELECT id QUALIFY row_number() OVER (PARTITION BY k ORDER BY v) <= 2',
  'SELECT id, name FROM t LEFT JOIN names ON k = key',
  `SELECT window.start, k, sum(v) AS s, count(DISTINCT v) AS d ${TIMED} GROUP BY window(ts, '2 minutes', '1 minute'), k`,
  `SELECT session_window.*, k, collect_list(id) AS ids ${TIMED} GROUP BY session_window(ts, '25 seconds'), k`,
  "SELECT session_window.*, count(*) AS n GROUP BY session_window(ts, '15 seconds')",
  `SELECT DISTINCT ON (k) k, id ${TIMED}`,
  `SELECT window.end, k, count(*) AS n ${TIMED} GROUP BY window(ts, '1 minute'), k QUALIFY rank() OVER (PARTITION BY window ORDER BY n DESC) = 1`,
  `SELECT window.end, max(n) AS most FROM (SELECT window, count(*) AS n ${TIMED} GROUP BY window(ts, '30 seconds')) GROUP BY window(window, '2 minutes')`,
  'SELECT name, id FROM names LEFT JOIN t ON key = t.k',
];
