// Queries over `id`, `k`, `v` and `ts` that between them use every operator that holds state.
export const TABLES = { names: ['a', 'b', 'z'].map((key) => ({ key, name: key.toUpperCase() })) };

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
  'SELECT name, id FROM names LEFT JOIN t ON key = t.k',
];
