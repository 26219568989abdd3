// Random queries, and random records for them. Each expression is of a kind, so that most queries compile.
import fc from 'fast-check';

const SCHEMA =
  'id INT, i INT, big BIGINT, d DOUBLE, m DECIMAL(6,2), s STRING, u STRING, f BOOLEAN, xs ARRAY<INT>, o STRUCT<k: INT, w: STRING>';

/** In a form, N stands for a number, T for text, B for a boolean and A for an array. Lower-case n, t and p are literals. */
const FORMS = {
  N: `N + N; N - N; N * N; N / N; N % N; - N; abs(N); round(N, 1); length(T); size(A); A[0]; try_divide(N, N)
    coalesce(N, N); if(B, N, N); nullif(N, N); greatest(N, N); CAST(N AS BIGINT); CAST(N AS DOUBLE); TRY_CAST(T AS INT)
    CASE WHEN B THEN N WHEN B THEN N END; CASE N WHEN n THEN N ELSE N END; aggregate(A, 0D, (x, y) -> x + y * N)`,
  T: `T || T; upper(T); trim(T); substr(T, 2); replace(T, t, T); CAST(N AS STRING); coalesce(T, T); if(B, T, T)
    concat_ws('-', T, T); nullif(T, t)`,
  B: `B AND B; B OR B; B AND B AND B; B OR B OR B; NOT B; B IS TRUE; B = B; N IS NULL; T IS NOT NULL
    N = N; N < N; N >= N; N <=> N; N BETWEEN N AND N; N IN (n, n, n); N NOT IN (n, N); T = T; T < T; T IN (t, t)
    T LIKE p; T NOT LIKE p; T ILIKE p; T LIKE ANY (p, p); T NOT LIKE ALL (p, p); T RLIKE 'a.'; contains(T, T)
    exists(A, x -> x > N); array_contains(A, 1)`,
  A: 'array(1, i); filter(A, x -> x > N); transform(A, x -> x + 1); sort_array(A); concat(A, A)',
};

/** The booleans are the shapes that the optimizer merges, and those that the scanner tests on bytes. */
const LEAVES = {
  N: 'i; i; big; d; m; o.k; n; n',
  T: 's; s; u; o.w; t',
  B: `f; true; false; CAST(NULL AS BOOLEAN); i = n; i <> n; d > n; big <= n; n < d; m = n; s = t; s <> t; o.w = t
    s IN (t, t); s LIKE p; s NOT LIKE p; u ILIKE p; o.k IS NULL; NOT i < n; i = n OR i = n; d = n OR f OR d = n
    big <> n AND big <> n; s = t OR s = t; s = t OR s = n; s <> t AND s <> t; s LIKE p OR s LIKE p; s LIKE p AND s LIKE p
    s NOT LIKE p AND s NOT LIKE p; u ILIKE p OR u ILIKE p; s NOT LIKE p OR s NOT LIKE p`,
  A: 'xs',
  n: '0; 1; 2; -1; 2.5; 0.1; 1e0; 2147483647; 9007199254740993; 9007199254740992D; CAST(NULL AS INT)',
  t: `'a'; 'ab'; ''; 'é'; '1'; '2.50'; 'a"b'; 'A'; '😀'; CAST(NULL AS STRING)`,
  p: "'a'; 'a%'; '%b'; '%a%'; '%'; '_'; '%é%'; 'a_%'; '%\"%'; '%1%'; '%a%b%'; ''",
};

const SLOT = /(?<![\w'])([NTBAntp])(?![\w'])/;
const formsOf = (text) => text.split(/;|\n/).map((form) => form.trim());

function filled(form, depth) {
  const parts = form
    .split(SLOT)
    .map((part, index) => (index % 2 === 0 ? fc.constant(part) : expression(part, depth - 1)));
  return fc.tuple(...parts).map((texts) => (form.includes(' ') ? `(${texts.join('')})` : texts.join('')));
}

const made = new Map();

function expression(kind, depth) {
  const key = `${kind} ${Math.max(depth, 0)}`;
  if (!made.has(key)) {
    const choice = (forms) => fc.oneof(...formsOf(forms).map((form) => filled(form, depth)));
    const leaf = choice(LEAVES[kind]);
    made.set(
      key,
      depth > 0 && FORMS[kind] ? fc.oneof(leaf, { arbitrary: choice(FORMS[kind]), weight: 2 }) : leaf,
    );
  }
  return made.get(key);
}

/** Each gives at most one row for a record, and that row has the record's id. */
export const queries = fc.oneof(
  ...[
    'SELECT id, N AS x, T AS y, B AS z',
    'SELECT id, A AS x, N AS y WHERE B',
    'SELECT * WHERE B',
    'SELECT id, s, d, o WHERE B AND B',
    'SELECT id, x, x AS again, z FROM (SELECT id, N AS x, B AS z FROM src WHERE B) WHERE x > n OR z',
    'SELECT id, T AS y FROM (SELECT * FROM src WHERE B) WHERE B',
  ].map((form) => filled(form, 4).map((sql) => sql.slice(1, -1))),
);

/** Each column's values, spelled as JSON. */
const TEXTS = [
  '"a"',
  '"ab"',
  '"A"',
  '""',
  '"é"',
  '"\\u00e9"',
  '"\\u0061b"',
  '"a\\"b"',
  '" a,b "',
  '"1"',
  '"2.50"',
  '"😀"',
  '"a\\nb"',
];
const VALUES = {
  i: ['0', '1', '2', '-1', '7', '2147483647'],
  big: ['0', '1', '-2', '9007199254740992', '9007199254740993', '-9223372036854775808'],
  d: ['0.1', '2.5', '2.50', '1.0', '-0.0', '1e0', '1E300', '2', '0.30000000000000004'],
  m: ['0', '2.50', '0.1', '-1.25', '9999.99'],
  s: TEXTS,
  u: TEXTS,
  f: ['true', 'false'],
  xs: ['[]', '[1]', '[3, 1, null]', '[0,2]'],
  o: ['{}', '{"k":1,"w":"a"}', '{ "w": "ab", "k": 2 }', '{"k":null}', '{"K":0,"W":"é"}'],
};

function valuesOf(name, strays) {
  const choices = [
    { arbitrary: fc.constantFrom(...VALUES[name]), weight: 16 },
    { arbitrary: fc.constantFrom('null', undefined), weight: 3 },
    { arbitrary: fc.constantFrom(...Object.values(VALUES).flat()), weight: strays ? 1 : 0 },
  ];
  return fc.oneof(...choices).map((json) => [name, json]);
}

/** Lists of records, each as pairs of a name and JSON. With `strays` a few values are of another column's kind. */
function records(strays) {
  const record = fc.tuple(...Object.keys(VALUES).map((name) => valuesOf(name, strays)));
  return fc
    .array(record, { minLength: 8, maxLength: 20 })
    .map((list) => list.map((pairs, index) => [['id', `${index}`], ...pairs]));
}

function jsonLine(pairs, index) {
  const members = pairs
    .filter(([, json]) => json !== undefined)
    .map(([name, json]) => `"${name}":${index % 5 === 4 ? ' ' : ''}${json}`);
  return `{${index % 3 === 2 ? members.reverse() : members}}\n`;
}

function csvLine(pairs) {
  const texts = pairs.map(([, json = 'null']) =>
    json === 'null' ? '' : json[0] === '"' ? JSON.parse(json) : json,
  );
  return `${texts.map((text) => (/[",\n ]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text))}\n`;
}

const asJson = (list) => list.map(jsonLine).join('');
const asCsv = (list) => `id,${Object.keys(VALUES)}\n${list.map(csvLine).join('')}`;

/** Each kind of input: the options that read it, and its texts. */
export const INPUTS = {
  typed: { options: { input: 'ndjson', schema: SCHEMA }, texts: records(false).map(asJson) },
  JSON: { options: { input: 'ndjson' }, texts: records(true).map(asJson) },
  CSV: {
    options: { input: 'csv', schema: 'xs ARRAY<INT>, o STRUCT<k: INT, w: STRING>, *' },
    texts: records(true).map(asCsv),
  },
};
