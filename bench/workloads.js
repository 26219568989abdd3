// Each job in the language of each tool. DuckDB runs the same SQL as sqlx.
// `byHand` makes the stage that a Node developer would write: `each` gives a row or undefined, and `end` the last rows.

const byPrice = {
  sql: 'SELECT name FROM t WHERE price > 2',
  miller: ['filter', '$price > 2', 'then', 'cut', '-f', 'name'],
  byHand: () => ({ each: (row) => (row.price > 2 ? { name: row.name } : undefined) }),
};

export const WORKLOADS = {
  filter: { ...byPrice, file: 'fruit.ndjson', jq: ['select(.price > 2) | {name}'] },
  needle: {
    file: 'events.ndjson',
    sql: "SELECT * FROM t WHERE level = 'error'",
    jq: ['select(.level == "error")'],
    miller: ['filter', '$level == "error"'],
    byHand: () => ({ each: (row) => (row.level === 'error' ? row : undefined) }),
  },
  nested: {
    file: 'events.ndjson',
    sql: "SELECT ts, t.user.id, req.path FROM t WHERE status >= 500 AND msg LIKE '%timeout%'",
    alasql:
      "SELECT ts, [user]->id AS id, req->[path] AS [path] FROM t WHERE status >= 500 AND msg LIKE '%timeout%'",
    jq: ['select(.status >= 500 and (.msg | contains("timeout"))) | {ts, id: .user.id, path: .req.path}'],
    miller: [
      'filter',
      '$status >= 500 && contains($msg, "timeout")',
      'then',
      'put',
      '$* = {"ts": $ts, "id": $user["id"], "path": $req["path"]}',
    ],
    byHand: () => ({
      each: ({ ts, status, msg, user, req }) =>
        status >= 500 && msg.includes('timeout') ? { ts, id: user.id, path: req?.path } : undefined,
    }),
  },
  compute: {
    file: 'fruit.ndjson',
    sql: "SELECT upper(name) AS n, round(price * qty, 2) AS total FROM t WHERE origin IN ('ES', 'BR')",
    alasql: "SELECT upper(name) AS n, round(price * qty, 2) AS [total] FROM t WHERE origin IN ('ES', 'BR')",
    jq: [
      'select(.origin == "ES" or .origin == "BR") | {n: (.name | ascii_upcase), total: (.price * .qty * 100 | round / 100)}',
    ],
    miller: [
      'filter',
      '$origin == "ES" || $origin == "BR"',
      'then',
      'put',
      '$* = {"n": toupper($name), "total": roundm($price * $qty, 0.01)}',
    ],
    byHand: () => ({
      each: ({ name, price, qty, origin }) =>
        origin === 'ES' || origin === 'BR'
          ? { n: name.toUpperCase(), total: Math.round(price * qty * 100) / 100 }
          : undefined,
    }),
  },
  group: {
    file: 'events.ndjson',
    sql: 'SELECT service, count(*) AS n, avg(ms) AS ms FROM t GROUP BY service',
    jq: [
      '--null-input',
      `reduce inputs as {$service, $ms} ({}; .[$service] |= {n: (.n + 1), sum: (.sum + $ms)})
        | to_entries[] | {service: .key, n: .value.n, ms: (.value.sum / .value.n)}`,
    ],
    miller: [
      'stats1',
      '-a',
      'count,mean',
      '-f',
      'ms',
      '-g',
      'service',
      'then',
      'rename',
      'ms_count,n,ms_mean,ms',
    ],
    byHand: averageByService,
  },
  csv: { ...byPrice, file: 'fruit.csv' },
};

function averageByService() {
  const groups = new Map();
  return {
    each({ service, ms }) {
      if (!groups.has(service)) groups.set(service, { n: 0, sum: 0 });
      const group = groups.get(service);
      group.n++;
      group.sum += ms;
    },
    end: () => [...groups].map(([service, { n, sum }]) => ({ service, n, ms: sum / n })),
  };
}
