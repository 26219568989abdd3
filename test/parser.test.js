import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import t from 'tap';
import * as keywords from '../dist/grammar/keywords.js';
import { INFIX_OPERATORS, PREFIX_OPERATORS } from '../dist/grammar/precedence.js';
import { SYMBOLS } from '../dist/grammar/tokens.js';
import { SqlxError } from '../dist/lib/errors/error.js';
import { parseQuery, parseSchema, parseType } from '../dist/lib/parser/index.js';
import { SIMPLE_TYPES } from '../dist/lib/parser/type.js';
import { printQuery, printSyntax } from '../dist/lib/tree/print-syntax.js';
import { termsOf } from '../dist/lib/tree/traverse.js';
import { typeName } from '../dist/lib/types/traits.js';
import { holds } from './support/checks.js';

const EBNF = readFileSync(new URL('../grammar/sqlx.ebnf', import.meta.url), 'utf8');
const TERMINALS = new Set([...EBNF.matchAll(/"([^"]+)"/g)].map(([, text]) => text.toLowerCase()));

const expressionOf = (text) => parseQuery(`SELECT ${text}`).body.items[0].expression;
const oneLine = (sql) =>
  printQuery(parseQuery(sql))
    .replace(/(?<=\()\n *|\n *(?=\))/g, '')
    .replace(/\n */g, ' ');

/** Each line of a table is its cells, with ⇒ between them. */
function table({ raw: [text] }) {
  const lines = text.replaceAll('\\`', '`').trim().split('\n');
  return lines.map((line) => line.split('⇒').map((cell) => cell.trim()));
}

function errorOf(parse, text) {
  try {
    parse(text);
  } catch (error) {
    if (error instanceof SqlxError) return error;
    throw error;
  }
  return undefined;
}

t.test('expressions', async (t) => {
  const cases = table`
    a OR b AND NOT c = d IS NULL ⇒ (a OR (b AND (NOT ((c = d) IS NULL))))
    a < b | c ^ d & e << f + g * -h ⇒ (a < (b | (c ^ (d & (e << (f + (g * (- h))))))))
    a - b - c DIV d % e ⇒ ((a - b) - ((c DIV d) % e))
    a OR b OR c OR d ⇒ ((a OR b) OR (c OR d))
    a || b || c + d || e ⇒ concat((concat(a, b, c) + d), e)
    ! a == b != c !> d ⇒ (NOT (((a = b) <> c) <= d))
    a NOT BETWEEN b AND c = d AND e ⇒ ((NOT (a BETWEEN b AND (c = d))) AND e)
    a IS NOT TRUE OR a IS NOT UNKNOWN ⇒ ((NOT (a IS TRUE)) OR (a IS NOT NULL))
    a IS DISTINCT FROM b ⇒ (NOT (a <=> b))
    a NOT ILIKE SOME ('x', 'y') ⇒ (a NOT ILIKE ANY ('x', 'y'))
    a NOT LIKE b ESCAPE '!' ⇒ (NOT like(a, b, '!'))
    or(in(a, 1), between(a, 2, 3)) ⇒ ((a IN (1)) OR (a BETWEEN 2 AND 3))
    a NOT REGEXP b ⇒ (NOT (a RLIKE b))
    (a, b) NOT IN (SELECT 1, 2) ⇒ (NOT (struct(a, b) IN (SELECT 1, 2)))
    a.b[0].c::array<array<long>>=d ⇒ (CAST(a.b[0].c AS ARRAY<ARRAY<BIGINT>>) = d)
    -1::string ⇒ CAST(-1 AS STRING)
    CASE a WHEN 1 THEN :p END ⇒ CASE a WHEN 1 THEN :p ELSE NULL END
    [Owner's #].[a-b][0] ⇒ \`Owner's #\`.\`a-b\`[0]
    @t + $ref + größe + 2xx ⇒ (((@t + $ref) + größe) + 2xx)
    1 /* a /* b */ */ + 2 -- c ⇒ (1 + 2)
    struct(a AS x, t.* EXCEPT (b.c)) ⇒ struct(a AS x, t.* EXCEPT (b.c))
    exists(a, x -> x) AND EXISTS (WHERE b) ⇒ (exists(a, (x) -> x) AND EXISTS (SELECT * WHERE b))
    trim(BOTH 'x' FROM a) ⇒ btrim(a, 'x')
    trim(LEADING 'x' FROM a) ⇒ ltrim('x', a)
    trim(TRAILING FROM leading) ⇒ rtrim(leading)
    extract(year FROM d) ⇒ extract('year', d)
    overlay(a PLACING substring(b FROM 1 FOR 2) FROM position(c IN d)) ⇒ overlay(a, substring(b, 1, 2), position(c, d))
    date_add(day, 1) ⇒ date_add(day, 1)
    datediff(day, a, b) ⇒ \`timestampdiff\`('DAY', a, b)
    count(DISTINCT a) FILTER (WHERE b) ⇒ count(DISTINCT a) FILTER (WHERE b)
    mode() WITHIN GROUP (ORDER BY a DESC NULLS FIRST) ⇒ mode() WITHIN GROUP (ORDER BY a DESC NULLS FIRST)
    first(a IGNORE NULLS) OVER (w ROWS 1 PRECEDING) ⇒ first(a) IGNORE NULLS OVER (w ROWS BETWEEN 1 PRECEDING AND CURRENT ROW)
    interval - 1 + INTERVAL -1 DAY 2 HOURS ⇒ ((interval - 1) + INTERVAL '-0 22' DAY TO HOUR)
    INTERVAL -'1-2' YEAR TO MONTH ⇒ INTERVAL '-1-2' YEAR TO MONTH
    timestamp_ltz '2024-02-29' ⇒ TIMESTAMP '2024-02-29'`;
  for (const [text, printed] of cases) t.equal(printSyntax(expressionOf(text)), printed, text);
});

t.test('literals have the types and values that Spark gives them', async (t) => {
  const cases = [
    ['- 2147483648', 'int', -2147483648],
    ['2147483648', 'bigint', 2147483648],
    ['-9223372036854775808', 'bigint', -(2n ** 63n)],
    ['9223372036854775808', 'decimal(19,0)', 2n ** 63n],
    ['-128Y', 'tinyint', -128],
    ['00012.50', 'decimal(4,2)', 1250n],
    ['0.00', 'decimal(2,2)', 0n],
    ['1e2BD', 'decimal(3,0)', 100n],
    ['1.5e-3BD', 'decimal(4,4)', 15n],
    ['0e5BD', 'decimal(6,0)', 0n],
    ['1e2', 'double', 100],
    ['0.1F', 'float', Math.fround(0.1)],
    [`'it''s' "a""b" r'\\n'`, 'string', `it'sa"b\\n`],
    [String.raw`'\101\u0041\U0001F600\0\Z\%\_\q\200'`, 'string', 'AA😀\0\x1a\\%\\_q200'],
    ["X'abc'", 'binary', new Uint8Array([0x0a, 0xbc])],
  ];
  for (const [text, type, value] of cases) {
    const literal = expressionOf(text);
    t.strictSame([typeName(literal.type), literal.value], [type, value], text);
  }
});

t.test('queries', async (t) => {
  const cases = table`
    WHERE a LIMIT ALL; ⇒ SELECT * WHERE a LIMIT ALL
    FROM t SELECT DISTINCT ON (a) b AS c.d QUALIFY e SORT BY a ⇒ SELECT DISTINCT ON (a) b AS c.d FROM t QUALIFY e ORDER BY a
    SELECT * EXCEPT (SELECT 1) MINUS ALL TABLE t ⇒ SELECT * EXCEPT (SELECT 1) EXCEPT ALL SELECT * FROM t
    FROM a NATURAL FULL OUTER JOIN b, LATERAL f(x) ⇒ SELECT * FROM a NATURAL FULL JOIN b INNER JOIN LATERAL f(x)
    SELECT 1 GROUP BY a, b WITH CUBE ⇒ SELECT 1 GROUP BY CUBE ((a), (b))
    SELECT 1 GROUP BY a, GROUPING SETS ((), (b, c), ROLLUP (d)) ⇒ SELECT 1 GROUP BY a, GROUPING SETS ((), (b, c), ROLLUP ((d)))
    FROM t |> WHERE a |> SELECT b ⇒ SELECT b FROM t WHERE a
    SELECT a:b[0].c::int ⇒ SELECT CAST(variant_get(a, '$.b[0].c') AS INT)
    SELECT mask(digitChar => '#', str => a) ⇒ SELECT mask(a, 'X', 'x', '#', NULL)
    SELECT all WHERE left IS NULL ORDER BY case DESC ⇒ SELECT all WHERE (left IS NULL) ORDER BY case DESC
    SELECT a b, explode(m) (k, v), min(x) left, 1 right ⇒ SELECT a AS b, explode(m) AS (k, v), min(x) AS left, 1 AS right
    SELECT * FROM a x, b LEFT SEMI JOIN shop.c USING (id) ⇒ SELECT * FROM a AS x INNER JOIN b SEMI JOIN \`shop.c\` AS c USING (id)
    SELECT x LATERAL VIEW OUTER f(a) t x, y GROUP BY ALL ⇒ SELECT x LATERAL VIEW OUTER f(a) t AS x, y GROUP BY ALL
    WITH t (a) AS (VALUES 1, 2) SELECT a FROM t OFFSET 1 ⇒ WITH t(a) AS (VALUES (1), (2)) SELECT a FROM t OFFSET 1
    SELECT f() OVER w ORDER BY 1 WINDOW w AS (PARTITION BY a) ⇒ SELECT f() OVER (w) WINDOW w AS (PARTITION BY a) ORDER BY 1
    WHERE a IN ((SELECT 1) UNION (SELECT 2)) ⇒ SELECT * WHERE (a IN ((SELECT 1) UNION (SELECT 2)))
    SELECT * FROM ((SELECT 1) LIMIT 1) t ⇒ SELECT * FROM ((SELECT 1) LIMIT 1) AS t`;
  for (const [sql, printed] of cases) t.equal(oneLine(sql), printed, sql);

  const { body } = parseQuery('SELECT 1 UNION ALL SELECT 2 UNION ALL SELECT 3 UNION SELECT 4');
  t.match(body, { all: false, operands: [{ all: true, operands: { length: 3 } }, { kind: 'select' }] });
  t.equal(
    printQuery(parseQuery('SELECT a FROM (WHERE b) t')),
    'SELECT a\nFROM (\n  SELECT *\n  WHERE b\n) AS t',
  );
  t.same(
    expressionOf('(a + 1) * 2').children[0].span,
    { start: 7, end: 14 },
    'a span takes in its parentheses',
  );
});

t.test('every keyword but a literal can name a column', async (t) => {
  const words = new Set([...TERMINALS, ...keywords.CLAUSE_KEYWORDS, ...keywords.STATEMENT_KEYWORDS]);
  const names = [...words].filter((word) => /^\w+$/.test(word) && !['null', 'true', 'false'].includes(word));
  const templates = [
    'SELECT #',
    'SELECT #, #.a, a.#, f(#), a AS #',
    'SELECT # FROM t',
    'SELECT DISTINCT # WHERE (# > 1) GROUP BY a, # ORDER BY #, # LIMIT 1',
    'SELECT # AS a WHERE ((# = 1) AND (# IS NULL) AND (NOT #))',
  ];
  const queries = names.flatMap((name) => templates.map((template) => template.replaceAll('#', name)));
  const misread = queries.filter((sql) => errorOf(parseQuery, sql) || oneLine(sql) !== sql);
  t.same(misread, []);
});

t.test('errors point at the fault and suggest a way out', async (t) => {
  const syntaxErrors = table`
    SELCT a ⇒ SELCT ⇒ Did you mean SELECT?
    SELECT a WEHRE b > 1 ⇒ WEHRE ⇒ Did you mean WHERE?
    SELECT a, FROM t ⇒ FROM ⇒ Remove the comma
    SELECT a AS FROM t ⇒ FROM ⇒ Expected an alias
    SELECT TOP 10 a ⇒ 10 ⇒ LIMIT n
    SELECT a LIMIT 5, 10 ⇒ , ⇒ OFFSET
    SELECT a[1:2] ⇒ 2 ⇒ slice(
    SELECT a ** 2 ⇒ 2 ⇒ pow(a, b)
    WHERE a > ALL (SELECT 1) ⇒ SELECT ⇒ max(
    SELECT string_agg(a ORDER BY b) ⇒ ORDER ⇒ WITHIN GROUP
    FROM a ASOF JOIN b ⇒ ASOF ⇒ JOIN LATERAL
    SELECT .name ⇒ . ⇒ no dot before it
    SELECT a.0 ⇒ .0 ⇒ a[0]
    SELECT [1, 2] ⇒ [1, 2] ⇒ array(1, 2)
    SELECT [a ⇒ [ ⇒ never closed
    SELECT a FROM data.csv ⇒ data.csv ⇒ after the query
    SELECT a LIMIT 1 WHERE b ⇒ WHERE ⇒ order of clauses
    WHERE a > INTERVAL n DAY ⇒ n ⇒ multiply
    WHERE a && b ⇒ && ⇒ Write AND.
    WHERE a = 'x ⇒ ' ⇒ never closed
    WHERE a = ‘x’ ⇒ ‘ ⇒ plain quotes
    WHERE a NOT NULL ⇒ NOT ⇒ IS NOT NULL
    WHERE a IS NULL = b ⇒ = ⇒ parentheses
    WHERE a = NOT b ⇒ NOT ⇒ (NOT …)`;
  for (const [sql, marked, said] of syntaxErrors) {
    const { code, message, details } = errorOf(parseQuery, sql);
    t.same([code, sql.slice(details.span.start, details.span.end)], ['PARSE_SYNTAX_ERROR', marked], sql);
    t.match(message, said);
  }
  t.equal(
    errorOf(parseQuery, 'WHERE price > > 2').message,
    "Expected an expression, but found '>'.\n  WHERE price > > 2\n                ^",
  );

  const conditions = table`
    128Y ⇒ INVALID_NUMERIC_LITERAL_RANGE
    1e400 ⇒ INVALID_NUMERIC_LITERAL_RANGE
    1e40BD ⇒ DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION
    X'zz' ⇒ INVALID_TYPED_LITERAL
    name 'x' ⇒ UNSUPPORTED_TYPED_LITERAL
    INTERVAL 1.5 DAY ⇒ INVALID_INTERVAL_FORMAT
    a LIKE b ESCAPE 'xy' ⇒ INVALID_ESC
    1 /* a ⇒ UNCLOSED_BRACKETED_COMMENT
    a::text ⇒ UNSUPPORTED_DATATYPE
    a::varchar ⇒ DATATYPE_MISSING_SIZE
    a::array ⇒ INCOMPLETE_TYPE_DEFINITION
    timestampadd('DAY', 1, a) ⇒ INVALID_PARAMETER_VALUE
    f() OVER (ROWS UNBOUNDED FOLLOWING) ⇒ DATATYPE_MISMATCH
    upper(a => 1) ⇒ NAMED_PARAMETERS_NOT_SUPPORTED
    mask(a, digit => 'x') ⇒ UNRECOGNIZED_PARAMETER_NAME
    mask(a, str => 'x') ⇒ DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT
    mask(str => a, 'x') ⇒ UNEXPECTED_POSITIONAL_ARGUMENT
    mask(digitChar => 'x') ⇒ REQUIRED_PARAMETER_NOT_FOUND
    1 WINDOW w AS (), w AS () ⇒ INVALID_SQL_SYNTAX
    (WITH a AS (SELECT 1), A AS (SELECT 2) SELECT 3) ⇒ DUPLICATED_CTE_NAMES`;
  for (const [text, code] of conditions) t.equal(errorOf(expressionOf, text)?.code, code, text);
});

t.test('Spark syntax that sqlx lacks is refused by name', async (t) => {
  const cases = table`
    SELECT a COLLATE UTF8_LCASE ⇒ COLLATE
    SELECT IDENTIFIER('a') ⇒ IDENTIFIER()
    SELECT a::geometry(4326) ⇒ The geospatial type GEOMETRY
    |> AGGREGATE count(*) GROUP BY CUBE (a) ⇒ Grouping by several sets in |> AGGREGATE
    INSERT INTO t VALUES (1) ⇒ The INSERT statement`;
  for (const [sql, feature] of cases) {
    t.has(
      errorOf(parseQuery, sql),
      { code: 'UNSUPPORTED_FEATURE', reason: `${feature} is not supported.` },
      sql,
    );
  }
});

t.test('types and schemas', async (t) => {
  const cases = table`
    dec ⇒ decimal(10,0)
    MAP<varchar(3), ARRAY<numeric(5, 2)>> ⇒ map<string,array<decimal(5,2)>>
    STRUCT<a: byte NOT NULL, [b c] real COMMENT 'x', d STRUCT<>> ⇒ struct<a:tinyint,b c:float,d:struct<>>
    interval day to minute ⇒ interval day to minute
    timestamp without time zone ⇒ timestamp_ntz
    date DATE, interval SHORT ⇒ struct<date:date,interval:smallint>`;
  for (const [text, name] of cases) t.equal(typeName(parseType(text)), name, text);

  const fields = [{ name: 'a', type: { kind: 'int' } }];
  t.same(parseSchema('a INT, *'), { fields, open: true });
  t.same(parseSchema('STRUCT<a: INT>'), { fields, open: false });
  t.equal(errorOf(parseSchema, 'a INT, a STRING').code, 'COLUMN_ALREADY_EXISTS');
  t.match(errorOf(parseSchema, 'a STRNG').message, '  a STRNG\n    ^^^^^\nDid you mean STRING?');
});

t.test('length is free, and depth is bounded', async (t) => {
  const terms = Array.from({ length: 100_000 }, (_, index) => `id = ${index}`);
  const query = parseQuery(`WHERE ${terms.join(' OR ')}`);
  t.equal(termsOf('or', query.body.where).length, terms.length);
  t.match(printQuery(query), /\(id = 19\) OR … 99980 more\)$/);

  const nestings = [
    ['(', 'a', ')'],
    ['NOT ', 'a', ''],
    ['trim(', 'a', ')'],
    ['f() OVER (ORDER BY ', 'a', ')'],
    ['* FROM (SELECT ', 'a', ')'],
    ['', 'a', ' + a'],
    ['', 'a', '.b'],
    ['', 'a', '[1]'],
    ['', '* FROM a', ' JOIN b'],
    ['', '1', ' UNION SELECT 1 UNION ALL SELECT 1'],
  ];
  for (const [before, core, after] of nestings) {
    const nest = (depth) => `SELECT ${before.repeat(depth)}${core}${after.repeat(depth)}`;
    t.equal(errorOf(parseQuery, nest(150)), undefined, nest(1));
    t.equal(errorOf(parseQuery, nest(5000))?.code, 'QUERY_TOO_DEEP', nest(2));
  }
  t.equal(errorOf(parseType, 'ARRAY<'.repeat(5000))?.code, 'QUERY_TOO_DEEP');
});

t.test('a printed expression parses back to the same tree', async (t) => {
  const binary = [...INFIX_OPERATORS.keys()].filter((key) => !['is', 'in', 'between'].includes(key));
  const forms = [
    ...binary.flatMap((key) => [`# ${key} #`, `(# ${key} #)`]),
    ...[...PREFIX_OPERATORS.keys()].map((key) => `(${key} #)`),
    ...table`
      (# IS NOT NULL) ⇒ (# IS NOT FALSE) ⇒ (# NOT IN (#, #)) ⇒ (# BETWEEN # AND #) ⇒ (# NOT LIKE ALL (#))
      #[#] ⇒ (#).a ⇒ #::decimal(5, 2) ⇒ try_cast(# AS STRUCT<[a b] INT>) ⇒ (#, # AS b) ⇒ f(#, (x, y) -> #)
      CASE WHEN # THEN # END ⇒ CASE # WHEN # THEN # ELSE # END ⇒ trim(# FROM #) ⇒ dateadd(DAY, #, #)
      f(DISTINCT #) FILTER (WHERE #) OVER (PARTITION BY # ORDER BY # DESC RANGE # PRECEDING)
      (SELECT # AS a FROM t LEFT JOIN u ON # WHERE # GROUP BY # UNION VALUES (#, #) LIMIT #)`.flat(),
  ];
  const leaves = table`
    a ⇒ t.b ⇒ [c d].e ⇒ :p ⇒ NULL ⇒ TRUE ⇒ 1 ⇒ -1 ⇒ 3L ⇒ -0D ⇒ 1.50 ⇒ 7BD ⇒ 0.1F ⇒ 1e30
    'it''s\n\\' ⇒ X'0f' ⇒ DATE '2024-02-29' ⇒ INTERVAL 90 MINUTES ⇒ INTERVAL -1 YEAR ⇒ count(*)`.flat();
  const fill = ([form, operands]) => form.replace(/#/g, (_, at) => operands[at % operands.length]);
  const { text } = fc.letrec((tie) => ({
    text: fc.oneof({ maxDepth: 3 }, fc.constantFrom(...leaves), { arbitrary: tie('compound'), weight: 4 }),
    compound: fc
      .tuple(fc.constantFrom(...forms), fc.array(tie('text'), { minLength: 3, maxLength: 3 }))
      .map(fill),
  }));
  const shape = (syntax) =>
    JSON.stringify(syntax, (key, value) =>
      key === 'span' ? undefined : typeof value === 'bigint' ? `${value}n` : value,
    );

  holds(t, 'for any form', 1000, text, (sql) => {
    // Not every mix of predicates is valid.
    fc.pre(errorOf(expressionOf, sql) === undefined);
    const syntax = expressionOf(sql);
    return shape(expressionOf(printSyntax(syntax))) === shape(syntax);
  });
});

t.test('any mix of tokens gives a tree or an error that points into the text', async (t) => {
  const fragments = table`a ⇒ 1 ⇒ 1.5e ⇒ 'x' ⇒ ' ⇒ " ⇒ \` ⇒ /* ⇒ -- ⇒ \ ⇒ 😀 ⇒ f( ⇒ ( ⇒ ) ⇒ ,`.flat();
  const token = fc.oneof(fc.constantFrom(...TERMINALS), fc.constantFrom(...fragments));
  const start = fc.constantFrom('', 'SELECT', 'SELECT a', 'SELECT * FROM t', 'SELECT f() OVER (', 'a');
  holds(t, 'as a query, a type or a schema', 2000, start, fc.array(token), (first, rest) => {
    const text = [first, ...rest].join(' ');
    return [parseQuery, parseType, parseSchema].every((parse) => {
      const error = errorOf(parse, text);
      return !error || (error.details.sql === text && error.details.span.end <= text.length);
    });
  });
});

t.test('the EBNF names every keyword, type and operator of the tables', async (t) => {
  const refused = new Set(keywords.UNSUPPORTED_SYNTAX.map(({ begins }) => begins));
  const tables = [
    SYMBOLS,
    INFIX_OPERATORS.keys(),
    PREFIX_OPERATORS.keys(),
    SIMPLE_TYPES.keys(),
    keywords.LEADING_KEYWORDS,
    keywords.CLAUSE_KEYWORDS,
    keywords.TRAILING_KEYWORDS,
    keywords.SUGGESTED_KEYWORDS,
    keywords.DATETIME_UNITS,
  ];
  const missing = tables
    .flatMap((keys) => [...keys])
    .filter((key) => !TERMINALS.has(key) && !refused.has(key));
  t.same(missing, []);
});
