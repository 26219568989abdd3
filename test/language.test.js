// The clauses on untyped records, and sqlx's own additions. Spark's answers for typed tables are in spark-answers/.
import fc from 'fast-check';
import t from 'tap';
import { allHold, holdsAsync } from './support/checks.js';
import { execute, linesOf } from './support/engine.js';

const RECORDS = [
  '{"k":"a","v":1,"u":{"n":1.50,"mail":"x@y"},"tags":["p","q"]}',
  '{"k":"b","v":5,"b":null}',
  '{"k":"a","v":3,"b":10}',
];
const TABLES = {
  users: [
    { k: 'b', w: 10 },
    { k: 'c', w: 20 },
  ],
};

async function rowsOf(sql, records, tables = TABLES) {
  const chunks = records.map((record) => `${record}\n`);
  const { output, failure } = (await execute(sql, { chunks, tables, input: 'ndjson', onError: 'fail' }))
    .outcome;
  return failure ? [failure.code] : linesOf(output);
}

/** Each case is a query, then ⇒ and its rows without their quotes, or its error. */
function answers({ raw: [text] }) {
  const cases = [...text.matchAll(/\s*([^⇒]+)⇒ (.*)/g)];
  return (t) =>
    allHold(t, 'answers', cases, async ([, sql, want]) => {
      const got = (await rowsOf(sql, RECORDS)).join(' ').replaceAll('"', '');
      return got !== want && `${sql.trim()}: want ${want}, got ${got}`;
    });
}

t.test(
  'QUALIFY and DISTINCT ON',
  answers`
  SELECT k, row_number() OVER (PARTITION BY k ORDER BY v DESC) AS r, v QUALIFY r = 2 ⇒ {k:a,r:2,v:1}
  SELECT k, sum(v) AS v GROUP BY k HAVING v > 0 QUALIFY rank() OVER (ORDER BY v DESC) = 1 ⇒ {k:b,v:5}
  SELECT DISTINCT k QUALIFY count(*) OVER (PARTITION BY k) > 1 ⇒ {k:a}
  SELECT DISTINCT ON (k) v ⇒ {v:1} {v:5}
  SELECT DISTINCT ON (1) k, v ORDER BY v DESC ⇒ {k:b,v:5} {k:a,v:3}
  SELECT DISTINCT ON (odd) v % 2 AS odd, v ORDER BY odd, b DESC ⇒ {odd:1,v:3}
  SELECT DISTINCT ON (k) k, v ORDER BY k DESC ⇒ {k:b,v:5} {k:a,v:1}
  SELECT DISTINCT ON (count(*) > 0) k GROUP BY k ORDER BY sum(v) DESC ⇒ {k:b}`,
);

t.test(
  'nested items',
  answers`
  SELECT * EXCEPT (tags), upper(u.mail) AS u.MAIL, 1 AS u.x.y LIMIT 1 ⇒ {k:a,v:1,u:{n:1.50,mail:X@Y,x:{y:1}}}
  SELECT * EXCEPT (u.n, tags), 0 AS u.mail LIMIT 1 ⇒ {k:a,v:1,u:{mail:0}}
  SELECT *, upper(u.mail) AS u.mail WHERE v = 3 ⇒ {k:a,v:3,b:10,u:null}
  SELECT *, b AS u.b WHERE v = 3 ⇒ {k:a,v:3,b:10,u:{b:10}}
  SELECT v AS u.v, k AS u.k LIMIT 1 ⇒ {u:{v:1,k:a}}
  SELECT u, 2 AS u.n LIMIT 1 ⇒ {u:{n:2,mail:x@y}}
  SELECT s.b + 1 AS c FROM (SELECT *, 2 AS s.b FROM VALUES (1, named_struct('b', 'x')) t(i, s)) ⇒ {c:3}
  SELECT *, 1 AS k.x ⇒ DATATYPE_MISMATCH
  SELECT *, 1 AS i.x FROM VALUES (1) t(i) ⇒ INVALID_EXTRACT_BASE_FIELD_TYPE`,
);

t.test(
  'earlier aliases',
  answers`
  SELECT v + 1 AS b, b * 2 AS c ⇒ {b:2,c:4} {b:6,c:null} {b:4,c:20}
  SELECT coalesce(b, 0) AS b, b AS c ⇒ {b:0,c:0} {b:0,c:null} {b:10,c:10}
  SELECT upper(k) AS k, k AS raw LIMIT 1 ⇒ {k:A,raw:a}
  SELECT u AS w, w.n LIMIT 1 ⇒ {w:{n:1.50,mail:x@y},n:1.50}
  SELECT later AS a, 1 AS later LIMIT 1 ⇒ {a:null,later:1}
  SELECT k, sum(v) AS v, v * 2 AS twice GROUP BY k ⇒ {k:a,v:4,twice:8} {k:b,v:5,twice:10}
  SELECT upper(k) AS big, lower(big) AS small GROUP BY big ⇒ {big:A,small:a} {big:B,small:b}
  SELECT upper(k) AS k, lower(k) AS small, count(*) AS n GROUP BY ALL ⇒ {k:A,small:a,n:2} {k:B,small:b,n:1}
  SELECT sum(v) OVER () AS v, max(v) OVER () AS most LIMIT 1 ⇒ {v:9,most:5}
  SELECT r = s AS same FROM (SELECT rand() AS r, r AS s FROM t) ⇒ {same:true} {same:true} {same:true}`,
);

t.test(
  'joins',
  answers`
  SELECT * FROM t JOIN users ON t.k = users.k ⇒ {k:b,v:5,b:null,users.k:b,w:10}
  SELECT * FROM (SELECT 1 AS a), (SELECT 2 AS a) ⇒ {a:1,a_2:2}
  SELECT 1 AS a, 2 AS a ⇒ COLUMN_ALREADY_EXISTS
  SELECT * FROM t FULL JOIN users USING (k) WHERE k > 'a' ⇒ {k:b,v:5,b:null,w:10} {k:c,w:20}
  SELECT k, t.k AS own FROM t RIGHT JOIN users USING (k) ⇒ {k:b,own:b} {k:c,own:null}
  SELECT t.* FROM t RIGHT JOIN users ON t.k = users.k ⇒ {k:b,v:5,b:null} {}
  SELECT * FROM t NATURAL JOIN users ⇒ {k:b,v:5,b:null,w:10}
  SELECT k, v, w FROM t NATURAL RIGHT JOIN users ⇒ {k:b,v:5,w:10} {k:c,v:null,w:20}
  SELECT v FROM t NATURAL JOIN VALUES (10) n(b) ⇒ {v:3}
  SELECT x FROM t, LATERAL (SELECT v + 1 AS x) ⇒ {x:2} {x:6} {x:4}
  SELECT v, tag FROM t LEFT JOIN LATERAL explode(tags) e(tag) WHERE k = 'a' ⇒ {v:1,tag:p} {v:1,tag:q} {v:3,tag:null}
  SELECT n FROM t, LATERAL (FROM (SELECT count(*) n FROM users WHERE w = t.v) JOIN VALUES (0) z(z) ON n = z) LIMIT 1 ⇒ {n:0}
  SELECT tag FROM t CROSS JOIN explode(tags) AS e(tag) ⇒ {tag:p} {tag:q}
  SELECT v, id FROM t, LATERAL range(2, v) r WHERE v < 4 ⇒ {v:3,id:2}`,
);

t.test(
  'whole records in set operations, groups and recursions',
  answers`
  SELECT * FROM t EXCEPT SELECT * FROM t WHERE v < 4 ⇒ {k:b,v:5,b:null}
  SELECT * FROM t INTERSECT ALL SELECT 10 AS b, 3 AS v, 'a' AS k ⇒ {k:a,v:3,b:10}
  SELECT * FROM (SELECT k, v, b FROM t) PIVOT (sum(v) FOR k IN ('a', 'b' AS bee)) ⇒ {b:null,a:1,bee:5} {b:10,a:3,bee:null}
  SELECT * FROM (FROM t WHERE v > 1) PIVOT (max(v) AS m, count(*) FOR k IN ('a')) WHERE b = 10 ⇒ {b:10,a_m:3,a_count(*):1}
  FROM (SELECT k, v, 1 AS all FROM t) PIVOT (sum(v) FOR k IN ('a')) ⇒ {all:1,a:4}
  SELECT * FROM t PIVOT (v FOR k IN ('a')) ⇒ INVALID_PIVOT
  SELECT * FROM (FROM t WHERE v > 1) UNPIVOT (x FOR n IN (v, b)) ⇒ {k:b,n:v,x:5} {k:a,n:v,x:3} {k:a,n:b,x:10}
  FROM (FROM t WHERE v = 5) UNPIVOT (x FOR k IN (v)) ⇒ {k:b,b:null,k_2:v,x:5}
  WITH RECURSIVE r AS (FROM t WHERE v = 1 UNION ALL SELECT t.* FROM t JOIN r ON t.v = r.v + 2) SELECT v FROM r ⇒ {v:1} {v:3} {v:5}
  WITH RECURSIVE r(n) AS (SELECT 0 UNION ALL SELECT n + v / 2 FROM r JOIN t ON n < 1 AND v = 1) FROM r ⇒ {n:0} {n:0.5} {n:1}
  WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT (n + 1) % 3 FROM r) FROM r ⇒ {n:1} {n:2} {n:0}
  SELECT 1 GROUP BY CUBE (a, b, c, d, e, f, g, h, i, j, k, l, m) ⇒ GROUPING_SIZE_LIMIT_EXCEEDED
  FROM range(1000000000000) LIMIT 2 ⇒ {id:0} {id:1}`,
);

t.test(
  'pipes and paths',
  answers`
  FROM t |> SET v = v * 2, u.n = v |> DROP tags, u.mail |> LIMIT 1 |> EXTEND t.v AS old ⇒ {k:a,v:2,u:{n:2},old:1}
  |> EXTEND v + 1 AS v |> AS x |> JOIN users USING (k) |> SELECT x.v, w ⇒ {v:6,w:10}
  |> WHERE v = 5 |> EXTEND 1 AS b |> EXTEND b + 1 AS b ⇒ {k:b,v:5,b:2}
  FROM VALUES (1) t(a) |> EXTEND 2 AS a ⇒ {a:1,a_2:2}
  |> AGGREGATE count(*) AS n GROUP BY upper(k) AS big |> WHERE n > 1 ⇒ {big:A,n:2}
  SELECT u:mail, tags:[1]::string AS tag LIMIT 1 ⇒ {mail:x@y,tag:q}`,
);

t.test('what sqlx lacks is named, with the way out', async (t) => {
  const hints = [
    ['SELECT strftime(k)', 'UNRESOLVED_ROUTINE', 'date_format('],
    ["SELECT json_extract(u, '$.n')", 'UNRESOLVED_ROUTINE', 'get_json_object('],
    ["SELECT u ->> 'n'", 'PARSE_SYNTAX_ERROR', 'a.b'],
    ['SELECT * EXCLUDE k', 'PARSE_SYNTAX_ERROR', '* EXCEPT'],
    ["SELECT xpath(k, 'a')", 'UNSUPPORTED_FEATURE', 'XML'],
    ['SELECT hll_sketch_agg(k)', 'UNSUPPORTED_FEATURE', 'sketches'],
    ['SELECT current_time()', 'UNSUPPORTED_FEATURE', 'TIME'],
  ];
  for (const [sql, code, said] of hints) {
    const { failure } = (await execute(sql, { chunks: ['{}\n'] })).outcome;
    t.match(failure, { code, message: said }, sql);
  }
});

t.test('a query that would grow without end is refused', async (t) => {
  const doubling = Array.from({ length: 40 }, (_, index) => `c${index} + c${index} AS c${index + 1}`);
  t.same(await rowsOf(`SELECT v AS c0, ${doubling}`, RECORDS), ['QUERY_TOO_DEEP']);
  t.same(await rowsOf(`SELECT k${' EXCEPT SELECT 1'.repeat(3000)}`, RECORDS), ['QUERY_TOO_DEEP']);
});

const value = fc.constantFrom(null, 1, 2, '1', 'x', true);
const records = fc.array(fc.record({ a: value, b: value, n: fc.nat(3) }), { maxLength: 12 });
const texts = (rows) => rows.map((row) => JSON.stringify(row));

t.test('INTERSECT and EXCEPT count copies, and keep kinds apart', async (t) => {
  const operator = fc.constantFrom('INTERSECT', 'INTERSECT ALL', 'EXCEPT', 'EXCEPT ALL');
  await holdsAsync(t, 'as on lists', 80, records, records, operator, async (left, other, word) => {
    const [first, second] = [left, other].map((rows) => texts(rows.map(({ a, b }) => ({ a, b }))));
    const want = (word.endsWith('ALL') ? first : [...new Set(first)]).filter((row) => {
      const isShared = second.includes(row);
      if (isShared) second.splice(second.indexOf(row), 1);
      return isShared === word.startsWith('INTERSECT');
    });
    const got = await rowsOf(`SELECT a, b FROM t ${word} SELECT a, b FROM other`, texts(left), { other });
    return got.join() === want.join();
  });
});

t.test('NATURAL JOIN of records', async (t) => {
  const sparse = fc.array(fc.record({ a: value, A: value, b: value, c: value }, { requiredKeys: [] }), {
    maxLength: 8,
  });
  const unkeyed = 'SELECT * FROM t NATURAL LEFT JOIN (SELECT *, true AS found FROM other) WHERE found';
  const keyed = unkeyed.replace('LEFT', 'INNER');
  await holdsAsync(
    t,
    'finds by hash the pairs that a loop finds',
    30,
    sparse,
    sparse,
    async (left, other) => {
      const [got, want] = [
        await rowsOf(keyed, texts(left), { other }),
        await rowsOf(unkeyed, texts(left), { other }),
      ];
      return got.every((row) => row[0] === '{') && got.sort().join() === want.sort().join();
    },
  );
});

t.test('grouping sets', async (t) => {
  const set = (a, b, id) => `SELECT ${a} AS a, ${b} AS b, sum(n) AS s, ${id} AS id FROM t GROUP BY 1, 2`;
  const union = [set('a', 'b', 0), set('a', 'NULL', 1), set('NULL', 'b', 2), set('NULL', 'NULL', 3)].join(
    ' UNION ALL ',
  );
  const cube = 'SELECT a, b, sum(n) AS s, grouping_id() AS id GROUP BY CUBE (a, b)';
  await holdsAsync(t, 'are the UNION ALL of their groupings', 30, records, async (rows) => {
    const [got, want] = [await rowsOf(cube, texts(rows)), await rowsOf(union, texts(rows))];
    return got.every((row) => row[0] === '{') && got.sort().join() === want.sort().join();
  });
});

t.test('DISTINCT ON', async (t) => {
  await holdsAsync(t, "keeps each key's first row of the sorted ones", 30, records, async (rows) => {
    const sorted = rows.toSorted((left, right) => right.n - left.n);
    const want = sorted.filter(({ a }, index) => sorted.findIndex((row) => row.a === a) === index);
    const got = await rowsOf('SELECT DISTINCT ON (a) * ORDER BY n DESC', texts(rows));
    return got.sort().join() === texts(want).sort().join();
  });
});
