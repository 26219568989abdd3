// Queries for sqlx's own rules, which the recorded queries seldom touch, and the files that they read.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: that is Spark's syntax for a variable.
import { gzipSync } from 'node:zlib';

const lines = (...texts) => `${texts.join('\n')}\n`;

/** What spark-sql would take for the end of a statement, a comment or a variable. */
const HOSTILE = [
  'a;b',
  "it's",
  'say "hi',
  '-- x',
  '/* y',
  '${spark.master}',
  'back\\',
  'two\n-- lines;\n',
  'tick`',
  'a.b',
  'from',
  '张 😀',
];
const asText = (text) => `'${text.replace(/['\\]/g, '\\$&')}'`;
const asName = (name) => `\`${name.replaceAll('`', '``')}\``;
const oddRecord = Object.fromEntries(HOSTILE.map((name) => [name, name]));
const ODD_PATH = "it's [a]; {b,c} *? 100% #1 ${x} \\.ndjson";

export const FILES = {
  'cells.csv': lines(
    'id,zip,qty,price,flat,day,ok,big,note',
    '1,02134,10,2.50,5F,2024-02-29,true,9007199254740993,"a ""b"", c\\"',
    '2,10001,9,10,12,2024-01-05,false,9007199254740992,""',
    '3,,-3,0.5,3,2023-12-31,true,7,',
    '4,00501,,1e2,A1,,,,"x\ny"',
    '5,94105,100,9.75,,2024-03-01,false,-1, #z ',
  ),
  'more.csv': lines('PRICE,id,extra', '3,6,x'),
  'semicolons.csv': '\ufeffa;b c\r\n1;x,y\r\nNA;NA\r\n;z\r\n',
  'padded.csv': lines('a, b', '1, x', '2, "y, z"'),
  'tabs.tsv': lines('a\tb', '1\tx y', '2\t'),
  'corrupt.csv': lines('a,_corrupt_record', '1,x'),
  'corrupt.ndjson': lines('{"a":1,"_corrupt_record":"x"}'),
  'names.csv': lines('id,name', '2,two', '3,three', '9,nine'),
  'bare.csv': lines('1,x', '2,y'),
  'nested.csv': lines('xs,n', '"[1,2]",1', '"[3]",""'),
  'log.ndjson': lines(
    '{"id":1,"code":"404","n":2,"at":"2024-01-01T10:00:00Z","xs":[1,2],"o":{"k":"a","s":1},"rows":[{"a":1,"b":2}],"mixed":1,"none":null}',
    '{"id":2,"code":"ENOENT","n":3,"at":"2024-06-01T23:30:00Z","xs":[],"o":{"k":"A"},"rows":[],"mixed":"x"}',
    '{"id":3,"n":2,"amount":"2.5","mixed":[1]}',
  ),
  'array.json': '[\n  {"id": 7, "n": 1},\n  {"id": 8}\n]\n',
  'line.json': '[{"id":1},{"id":2}]',
  'log.ndjson.gz': gzipSync(lines('{"id":9,"other":true}')),
  'odd.ndjson': lines(JSON.stringify({ ...oddRecord, o: oddRecord, xs: [oddRecord] })),
  [ODD_PATH]: lines('{"id":1}'),
};

const on = (files, queries, options = {}, cellParams = {}) =>
  queries.map((sql) => ({
    sql,
    files: [files].flat(),
    options,
    cellParams,
    ordered: /ORDER BY [^()]*$/.test(sql),
  }));

export const CASES = [
  ...on('corrupt.csv', ['SELECT *']),
  ...on('corrupt.ndjson', ['SELECT *']),
  ...on(
    'cells.csv',
    [
      'SELECT * FROM c JOIN names n ON c.id = n.id',
      'SELECT id, qty, name FROM c FULL JOIN names USING (id)',
      'SELECT id, qty, name FROM c NATURAL RIGHT JOIN names',
      'SELECT id FROM c EXCEPT ALL SELECT id FROM names INTERSECT SELECT id FROM c',
      'SELECT c.id, later FROM c, LATERAL (SELECT count(*) AS later FROM names n WHERE n.id <> c.id)',
      'SELECT id, qty QUALIFY rank() OVER (PARTITION BY ok ORDER BY qty DESC) = 1 ORDER BY price, 1',
      'SELECT DISTINCT ON (ok) id, qty AS price ORDER BY price DESC',
      'SELECT * FROM (SELECT ok, day, qty FROM c) PIVOT (sum(qty) FOR ok IN (true AS yes, false AS no))',
      'SELECT id, name, value FROM c UNPIVOT (value FOR name IN (qty, price))',
      'FROM c |> JOIN names n ON c.id = n.id |> EXTEND qty * 2 AS twice |> WHERE n.id > 2 |> SELECT c.zip, twice',
    ],
    { tables: { names: 'names.csv' } },
  ),
  ...on('log.ndjson', [
    'SELECT n, o.k, count(*) AS c, grouping(n) AS g, grouping__id GROUP BY CUBE (n, o.k)',
    'SELECT n, count(*) AS c GROUP BY GROUPING SETS ((1), ())',
    'SELECT id, row_number() OVER (PARTITION BY n ORDER BY id) AS r QUALIFY r = 1',
    'SELECT DISTINCT n QUALIFY count(*) OVER (PARTITION BY n) > 1 ORDER BY n',
    'SELECT * EXCEPT (mixed), upper(o.k) AS o.k, n AS o.more.n',
    'SELECT id, code AS error.code',
    'SELECT id + 1 AS next, next * 2 AS twice',
    'SELECT sum(n) AS n, n * 2 AS twice',
    'SELECT o:k::string AS k, rows:[0].a::int AS a',
    'SELECT id, x FROM log LEFT JOIN LATERAL explode(xs) AS e(x)',
    'SELECT l.id, r.id AS r FROM log l JOIN range(3) r ON l.n > r.id',
    '|> WHERE n > 1 |> SET n = n + 1 |> DROP mixed |> AGGREGATE sum(id) AS s GROUP BY n |> ORDER BY n',
    '|> AGGREGATE count(*) AS c',
    'WITH RECURSIVE r(m) AS (SELECT n FROM log UNION ALL SELECT m + 1 FROM r WHERE m < 4) SELECT m FROM r',
  ]),
  ...on('cells.csv', [
    'SELECT *',
    'SELECT *, price * qty AS price, big + 1, qty DIV 2, round(price, 1), -qty',
    'SELECT * EXCEPT (note, flat) WHERE price > 2 AND ok',
    "SELECT id, zip = 2134 AS n, zip = '2134' AS t, flat = 5 AS f, flat <> 12 AS g, flat <=> 3 AS h, big = 9007199254740993 AS b",
    "SELECT id, flat IN (5, 12) AS a, flat NOT IN (3, 'A1') AS b, nullif(flat, 12) AS c, CASE flat WHEN 3 THEN 'three' WHEN '5F' THEN 'five' END AS d",
    "SELECT id, qty < '50' AS a, flat > qty AS b, flat BETWEEN '4' AND 'A' AS c, qty BETWEEN 9 AND 10.5 AS d",
    "SELECT id, day > DATE '2024-01-31' AS a, year(day), date_add(day, qty) AS b, day + INTERVAL 1 HOUR AS c, ok = true AS d, NOT ok AS e",
    'SELECT flat ORDER BY flat',
    'SELECT * ORDER BY 3 DESC',
    'SELECT DISTINCT price AS p ORDER BY p',
    'SELECT qty, id ORDER BY ALL',
    'SELECT qty UNION ALL SELECT price ORDER BY 1',
    'SELECT id FROM (SELECT id, coalesce(qty, flat) AS q FROM cells) ORDER BY q',
    'SELECT min(qty), max(qty), max(flat), sum(qty), avg(price), sum(big), max_by(id, price), sort_array(collect_list(qty)) AS s, median(price)',
    "SELECT listagg(qty, '|') WITHIN GROUP (ORDER BY qty) AS l, percentile_cont(0.5) WITHIN GROUP (ORDER BY price) AS p",
    'SELECT id, greatest(qty, price) AS g, coalesce(qty, 0) AS c, if(ok, price, 1) AS i, substr(zip, id) AS s',
    'SELECT id, rank() OVER (w ORDER BY price) AS r, max(qty) OVER w AS m, count(*) OVER (ORDER BY qty RANGE 1 PRECEDING) AS c WINDOW w AS (PARTITION BY ok)',
    "SELECT id, timestampadd(DAY, id, day) AS t, extract(MONTH FROM day) AS m, zip LIKE '0!%' ESCAPE '!' AS l",
  ]),
  ...on(
    'cells.csv',
    ['SELECT id, :word AS w, :least + 1 AS l WHERE price > :least ORDER BY :least, id LIMIT :most'],
    {},
    { least: '2.5', most: '2', word: "x'; --" },
  ),
  ...on('cells.csv', ['SELECT *, price * 2 AS twice'], { schema: 'price DOUBLE, day DATE, ok BOOLEAN, *' }),
  ...on('cells.csv', ['SELECT *'], { schema: 'qty INT, id DECIMAL(6,2)' }),
  ...on('cells.csv', ['SELECT *'], { schema: 'note STRING' }),
  ...on('cells.csv', ['SELECT *'], { schema: 'zip STRING, *' }),
  ...on('cells.csv', ['SELECT *'], { nullText: '5F' }),
  ...on(['cells.csv', 'more.csv'], ['SELECT id, price, extra']),
  ...on('semicolons.csv', ['SELECT *'], { nullText: 'NA' }),
  ...on('padded.csv', ['SELECT *']),
  ...on('tabs.tsv', ['SELECT *']),
  ...on('bare.csv', ['SELECT _c1 WHERE _c0 = 2'], { header: false }),
  ...on('nested.csv', ['SELECT xs[0] AS x, xs'], { schema: 'xs ARRAY<INT>' }),
  ...on('log.ndjson', [
    'SELECT *',
    'SELECT id, absent, o.absent AS a, absent.x, n.x AS b, xs[5], xs[-1], xs[n - 1], n[0], rows.a AS c, rows[0].b AS d, none, coalesce(none, 0) AS z',
    "SELECT id, code = 404 AS a, code <> 404 AS b, n = '2' AS c, n = 'two' AS d, n IN ('3', 'x') AS e, amount > 2 AS f, amount * 2 AS g",
    'SELECT * EXCEPT (o.s, rows.b, absent, mixed), n + 1 AS N',
    'SELECT o.*, id',
    'SELECT n + 1 AS m, m AS field',
    'SELECT lower(o.k) AS code, count(*) AS c GROUP BY code',
    'SELECT n % 1 AS n, count(*) AS id GROUP BY n HAVING id > 2 ORDER BY n',
    'SELECT n, * EXCEPT (mixed) ORDER BY 1 DESC, id',
    'SELECT CAST(xs AS STRING) AS x, struct(id, absent, xs[0] AS first) AS s, CAST(mixed AS STRING) AS m',
    "SELECT date_add(DATE '2024-01-01', n) AS d, at + INTERVAL 1 DAY AS t, at > TIMESTAMP '2024-03-01' AS late",
    'SELECT id, transform(rows, r -> r.absent) AS a, transform(xs, (x, i) -> xs[i + 1]) AS b, filter(xs, x -> x > 1)[0] AS c',
    'WITH unused AS (SELECT nothing(1)), one AS (SELECT 1 AS k) SELECT id, k, (SELECT max(n)) AS top FROM log, one',
    'SELECT id, x FROM log LATERAL VIEW explode(xs) AS x',
  ]),
  ...on('log.ndjson', ['SELECT id, hour(at) AS h, to_date(at) AS d'], { timeZone: 'Asia/Tokyo' }),
  ...on('log.ndjson', ['SELECT *'], {
    schema: 'id INT, at TIMESTAMP, amount DECIMAL(5,2), mixed STRING, o STRUCT<k: STRING>',
  }),
  ...on('log.ndjson', ['SELECT id, zip, n, day FROM log JOIN cells ON log.n = cells.id'], {
    tables: { cells: 'cells.csv' },
  }),
  ...on(['log.ndjson', 'array.json', 'line.json', 'log.ndjson.gz'], ['SELECT id, n, other']),
  ...on('odd.ndjson', [
    'SELECT *',
    `SELECT ${HOSTILE.map(asText)}`,
    `SELECT ${HOSTILE.map((name) => `t.o.${asName(name)}`)} FROM odd t`,
    `SELECT ${HOSTILE.map((name) => `upper(xs[0].${asName(name)}) AS ${asName(name)}`)} FROM \`a;b\``,
    `SELECT 1 AS one WHERE ${HOSTILE.map((name) => `${asName(name)} = ${asText(name)}`).join(' AND ')}`,
  ]),
  ...on(ODD_PATH, ['SELECT id']),
];
