// The text of exported scripts, and what is refused. `npm run test:spark` runs such scripts on Spark.
import { writeFileSync } from 'node:fs';
import t from 'tap';
import { toSparkScript } from '../dist/lib/spark/index.js';
import { CASES, FILES } from './spark/cases.js';

const folder = t.testdir();
process.chdir(folder);
const REFUSED_FILES = {
  'title.csv': 'Sales report\n\nid,total\n1,2\n3,4\n',
  'trailing.csv': 'a,b,\n1,2,\n',
  'separators.csv': 'a,b\n1,2\n,\n',
  'repeated.csv': 'a,b\n1,2\na,b\n',
  'ends.csv': 'a,b\r\n1,2\n',
  'returns.csv': 'a,b\r\n1,"x\r\ny"\r\n',
  'twins.csv': 'a,A\n1,2\n',
  'twins.ndjson': '{"a":1}\n{"A":2}\n',
  'pretty.json': '{\n"a":1\n}\n{\n"a":2\n}\n',
  'crowded.ndjson': '{"a":1} {"a":2}\n',
  'empty.ndjson': '',
  '_hidden.csv': 'a\n1\n',
};
for (const [name, content] of Object.entries({ ...FILES, ...REFUSED_FILES })) writeFileSync(name, content);

async function script(sql, files, options = {}, cellParams = {}) {
  const text = await toSparkScript({ sql, options, cellParams, files: [files].flat() });
  return text.replaceAll(process.cwd(), '/data');
}

async function query(...request) {
  return (await script(...request))
    .split(';\n\n')
    .at(-1)
    .trim()
    .replace(/\s*\n\s*/g, ' ');
}

t.test('a script sets up the session and the views, and then runs the query', async (t) => {
  t.equal(
    await script('WHERE a > :least', 'padded.csv', { timeZone: 'Asia/Tokyo' }, { least: '1' }),
    `SET spark.sql.ansi.enabled = true;

SET TIME ZONE 'Asia/Tokyo';

CREATE OR REPLACE TEMPORARY VIEW \`sqlx_input\` (
  \`a\` STRING,
  \`b\` STRING
) USING csv OPTIONS (
  path 'file:/data/padded.csv',
  mode 'FAILFAST',
  header 'true',
  sep ',',
  escape '"',
  multiLine 'true',
  ignoreLeadingWhiteSpace 'true',
  ignoreTrailingWhiteSpace 'true'
);

SELECT \`a\`, \`b\`
FROM \`sqlx_input\`
WHERE (nvl2(\`a\`, named_struct('text', nvl2(TRY_CAST(\`a\` AS BIGINT), NULL, \`a\`), 'number', TRY_CAST(\`a\` AS BIGINT)), NULL) > nvl2('1', named_struct('text', nvl2(1L, NULL, '1'), 'number', 1L), NULL));
`,
  );
  t.equal(
    await script('SELECT id', ['array.json', 'log.ndjson.gz'], { schema: 'id INT' }),
    `SET spark.sql.ansi.enabled = true;

SET TIME ZONE 'UTC';

CREATE OR REPLACE TEMPORARY VIEW \`sqlx_input_file_1\` (
  \`id\` INT
) USING json OPTIONS (
  path 'file:/data/array.json',
  mode 'FAILFAST',
  multiLine 'true'
);

CREATE OR REPLACE TEMPORARY VIEW \`sqlx_input_file_2\` (
  \`id\` INT
) USING json OPTIONS (
  path 'file:/data/log.ndjson.gz',
  mode 'FAILFAST'
);

CREATE OR REPLACE TEMPORARY VIEW \`sqlx_input\` (\`id\`) AS
SELECT \`id\` FROM \`sqlx_input_file_1\`
UNION ALL
SELECT \`id\` FROM \`sqlx_input_file_2\`;

SELECT \`id\`
FROM \`sqlx_input\`;
`,
  );
});

t.test("sqlx's rules are written out", async (t) => {
  const golden = [
    [
      'log.ndjson',
      'SELECT element_at(xs, n) AS x',
      'SELECT try_element_at(`xs`, CAST(`n` AS INT)) AS `x` FROM `sqlx_input`;',
    ],
    [[], 'SELECT 1 + 2', 'SELECT (1 + 2) AS `1 + 2`;'],
    [
      'cells.csv',
      'SELECT zip, price * qty AS total WHERE ok',
      'SELECT `zip`, (CAST(`price` AS DOUBLE) * CAST(`qty` AS BIGINT)) AS `total` FROM `sqlx_input` WHERE CAST(`ok` AS BOOLEAN);',
    ],
    [
      'cells.csv',
      'SELECT max(qty) AS most',
      "SELECT max_by(`qty`, nvl2(`qty`, named_struct('text', nvl2(TRY_CAST(`qty` AS BIGINT), NULL, `qty`), 'number', TRY_CAST(`qty` AS BIGINT)), NULL)) AS `most` FROM `sqlx_input`;",
    ],
    [
      'cells.csv',
      'SELECT id WHERE qty IN (9, 10)',
      'SELECT `id` FROM `sqlx_input` WHERE (TRY_CAST(`qty` AS BIGINT) IN (9, 10));',
    ],
    [
      'log.ndjson',
      'SELECT absent, o.absent AS a, xs[5] AS x FROM log',
      'SELECT NULL AS `absent`, NULL AS `a`, get(`xs`, 5) AS `x` FROM `sqlx_input` AS `log`;',
    ],
    ['log.ndjson', 'SELECT o.*, 2 AS s', 'SELECT `o`.`k` AS `k`, 2 AS `s` FROM `sqlx_input`;'],
    [
      'log.ndjson',
      'SELECT * EXCEPT (o.s, o.absent) FROM (SELECT o)',
      "SELECT nvl2(`o`, named_struct('k', `o`.`k`), NULL) AS `o` FROM ( SELECT `o` FROM `sqlx_input` );",
    ],
    [
      'log.ndjson',
      "SELECT id WHERE n = '2' AND amount > 2",
      'SELECT `id` FROM `sqlx_input` WHERE ((`n` = 2L) AND (CAST(`amount` AS DOUBLE) > 2));',
    ],
    [
      'log.ndjson',
      'SELECT lower(o.k) AS code GROUP BY code',
      'SELECT lower(`o`.`k`) AS `code` FROM `sqlx_input` GROUP BY lower(`o`.`k`);',
    ],
    [
      'odd.ndjson',
      "SELECT upper([a;b]) AS [it's] WHERE [from] = ';'",
      "SELECT upper(IDENTIFIER('`a\\u003bb`')) AS IDENTIFIER('`it\\'s`') FROM `sqlx_input` WHERE (`from` = '\\u003b');",
    ],
  ];
  for (const [file, sql, expected] of golden) t.equal(await query(sql, file), expected, sql);
});

t.test('only the ends of statements look like them to spark-sql', async (t) => {
  for (const request of CASES) {
    const text = await toSparkScript(request);
    const statements = text.slice(0, -';\n'.length).split(';\n\n');
    t.notMatch(statements.join('\n'), /;|\$\{|^\s*--/m, request.sql);
  }
});

t.test('what cannot be carried over is named', async (t) => {
  const refusals = [
    [/^Standard input/, 'SELECT a', []],
    [/^Standard input/, 'SELECT a', '-'],
    [/^--watermark/, 'SELECT id', 'log.ndjson', { watermark: '1 second' }],
    [/^--decimal-comma/, 'SELECT id', 'cells.csv', { decimalComma: true }],
    [/^--infer-types/, 'SELECT id', 'cells.csv', { inferTypes: true }],
    [/^--encoding/, 'SELECT id', 'cells.csv', { encoding: 'latin1' }],
    [/^Skipping bad records/, 'SELECT id', 'cells.csv', { onError: 'skip' }],
    [/^A table in memory/, 'SELECT id', 'cells.csv', { tables: { rows: [] } }],
    [/^A parameter of type/, 'WHERE id IN (:ids)', 'cells.csv', { params: { ids: [1] } }],
    [/^The title lines of title.csv/, 'SELECT id', 'title.csv'],
    [/^The title lines of bare.csv/, 'SELECT *', 'bare.csv', { skipLines: 1 }],
    [/^The separators that end/, 'SELECT a', 'trailing.csv'],
    [/only in letter case/, 'SELECT a', 'twins.csv'],
    [/only in letter case/, 'SELECT a', 'twins.ndjson'],
    [/^The layout of pretty.json/, 'SELECT a', 'pretty.json'],
    [/^The layout of crowded.ndjson/, 'SELECT a', 'crowded.ndjson'],
    [/shows no columns/, 'SELECT a', 'empty.ndjson'],
    [/^The file name '_hidden.csv'/, 'SELECT a', '_hidden.csv'],
    [/^The declared name K/, 'SELECT o', 'log.ndjson', { schema: 'o STRUCT<K: STRING>' }],
    [/^This use of mixed,/, 'WHERE mixed = 1', 'log.ndjson'],
    [/^This use of mixed,/, 'SELECT mixed[0]', 'log.ndjson'],
    [/^This use of mixed,/, 'SELECT count(*) GROUP BY mixed', 'log.ndjson'],
    [/^A mix of BIGINT and STRING/, "SELECT coalesce(n, 'none')", 'log.ndjson'],
    [/^The mix of types in the column n/, 'SELECT n UNION ALL SELECT code', 'log.ndjson'],
    [/^A UNION of records/, 'SELECT * UNION ALL SELECT o.*', 'log.ndjson'],
    [
      /^USING \(id\)/,
      'SELECT n FROM log JOIN cells USING (id)',
      'log.ndjson',
      { tables: { cells: 'cells.csv' } },
    ],
    [/^A window in order of arrival/, 'SELECT lag(n) OVER ()', 'log.ndjson'],
    [/^A window in order of arrival/, 'SELECT sum(n) OVER (ROWS 2 PRECEDING)', 'log.ndjson'],
    [/^input_file_name\(\)/, 'SELECT input_file_name()', 'log.ndjson'],
    [/^The rows of bare separators of/, 'SELECT a', 'separators.csv'],
    [/^A row that repeats the header/, 'SELECT a', 'repeated.csv'],
    [/^The mixed line ends of/, 'SELECT a', 'ends.csv'],
    [/^The carriage returns in the cells of/, 'SELECT a', 'returns.csv'],
    [/^DISTINCT ON with no ORDER BY/, 'SELECT DISTINCT ON (n) id', 'log.ndjson'],
    [/^A NATURAL join of JSON/, 'SELECT 1 FROM t NATURAL JOIN t', 'log.ndjson'],
    [/^n, which is both an earlier alias and a field/, 'SELECT id AS n, n + 1', 'log.ndjson'],
    [/^This use of t after \|>/, 'FROM t |> SET n = 1 |> SELECT t.n', 'log.ndjson'],
    [/^This use of t after \|>/, 'FROM t |> EXTEND 1 AS one |> SELECT t.*', 'log.ndjson'],
    [/^UNION without ALL/, 'WITH RECURSIVE r AS (SELECT 1 a UNION SELECT a FROM r) FROM r', 'log.ndjson'],
    [/^range outside FROM/, 'SELECT range(3)', 'log.ndjson'],
    [/^Spark would refuse this/, 'SELECT map_keys(o)', 'log.ndjson'],
  ];
  for (const [message, ...request] of refusals) {
    await t.rejects(
      script(...request),
      { code: 'CANNOT_EXPORT', kind: 'query', message },
      `${request[0]} on ${request[1]}`,
    );
  }
});

t.test('a mistake in the query keeps its own error', async (t) => {
  await t.rejects(script('SELECT prise', 'cells.csv'), {
    code: 'UNRESOLVED_COLUMN',
    hint: 'Did you mean price?',
  });
});

t.test('a quoted empty cell is NULL unless its column is declared STRING', async (t) => {
  const text = await script('SELECT *', 'padded.csv', { schema: 'a STRING, *' });
  t.match(text, "nullValue '\\u0000'");
  t.match(text, "SELECT `a`, nullif(`b`, '') FROM");
});
