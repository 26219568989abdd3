// The formats of lines, the other layouts of JSON, and the options of CSV.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { holdsAsync } from './support/checks.js';
import { chunked, execute, linesOf } from './support/engine.js';

/** The rows as lines, then each bad record as `CODE@line`, each warning's code, and any failure. */
async function outcomeOf(sql, chunks, options) {
  const { output, rejects, warnings, failure } = (await execute(sql, { chunks, ...options })).outcome;
  return [
    ...linesOf(output),
    ...rejects.map(({ code, line }) => `${code}@${line}`),
    ...warnings.map(({ code }) => code).filter((code) => code !== 'RECORDS_SKIPPED'),
    ...(failure ? [`${failure.code}!`] : []),
  ];
}

/** Each case holds whether its input comes at once or a byte at a time. */
async function reads(t, common, cases) {
  for (const [input, expected, { sql = 'SELECT *', ...options } = {}] of cases) {
    const lines = expected.map((row) => (typeof row === 'string' ? row : JSON.stringify(row)));
    const all = { ...common, ...options };
    const outcomes = [await outcomeOf(sql, [input], all), await outcomeOf(sql, chunked(input, 1), all)];
    t.strictSame(outcomes, [lines, lines], JSON.stringify(String(input).slice(0, 70)));
  }
}

const latin1 = (text) => Buffer.from(text, 'latin1');

t.test('lines', async (t) => {
  const lines = (...texts) => texts.map((line) => ({ line }));
  const traces = { recordStart: '\\d' };
  await reads(t, { input: 'lines' }, [
    ['\ufeffa\r\n\n b\rc', lines('a', '', ' b\rc')],
    ['', []],
    [latin1('a\né\nb\n'), [...lines('a', 'b'), 'INVALID_ENCODING@2']],
    [
      'abc\r\nabcd\nb\nabcde',
      [...lines('abc', 'b'), 'RECORD_TOO_LARGE@2', 'RECORD_TOO_LARGE@4'],
      { maxRecordSize: 3 },
    ],
    ['x\n1\r\n a\r\n\n2\n b\n', lines('x', '1\n a\n', '2\n b'), traces],
    [
      '1\n a\n b\n c\n2\n33333333\n d\n4',
      [...lines('2', '4'), 'RECORD_TOO_LARGE@1', 'RECORD_TOO_LARGE@6'],
      { ...traces, maxRecordSize: 5 },
    ],
  ]);
});

t.test('a pattern', async (t) => {
  await reads(t, { pattern: '^(?<status_code>\\d+)(?: (?P<the rest>.+))?$' }, [
    [
      '1 a\n \nx\n2\n',
      [{ status_code: '1', 'the rest': 'a' }, { status_code: '2', 'the rest': null }, 'MALFORMED_LINE@3'],
    ],
    ['1 -\n', [{ status_code: 1, 'the rest': null }], { schema: 'status_code INT, *', nullText: '-' }],
    ['aa(?<x>\n', [{ a: 'a' }], { pattern: '(?<a>.)\\k<a>[(?<x>]\\?<x>' }],
    [`${'a'.repeat(60)}\n`, ['MALFORMED_LINE@1'], { pattern: '(?<a>(?:a+)+)b' }],
    ...['a', '(?<a>', '(?<a>.)(?<a>.)'].map((pattern) => ['a\n', ['INVALID_OPTION!'], { pattern }]),
    ['a\n', ['INVALID_OPTION!'], { input: 'csv' }],
  ]);
});

t.test('an access log', async (t) => {
  const line = (rest, time = '10/Oct/2030:13:55:36 -0730') => `::1 - a b [${time}] ${rest}\n`;
  const request = { sql: 'SELECT method, path, protocol, agent' };
  const row = (method, path, protocol, agent = null) => ({ method, path, protocol, agent });
  await reads(t, { pattern: 'combined' }, [
    [
      line('"GET / HTTP/1.1" 200 -'),
      [{ user: 'a b', time: '2030-10-10T21:25:36.000Z', status: 200, bytes: null }],
      { sql: 'SELECT t.user, time, status, bytes FROM t' },
    ],
    [
      line('"GET /a b HTTP/2.0" 200 1 "-" "say \\"hi\\" \\\\"'),
      [row('GET', '/a b', 'HTTP/2.0', 'say "hi" \\')],
      request,
    ],
    [
      line('"-" 400 0 "-" "-" "-"') + line('"\\x16\\x03" 400 0') + line('"GET /" 200 0'),
      [row(null, null, null), row(null, '\\x16\\x03', null), row('GET', '/', null)],
      request,
    ],
    [line('"GET /" 200 0 "-" "a" 0.01'), [row('GET', '/', null, 'a'), 'LOG_FIELDS_LEFT_OUT'], request],
    [
      `${line('"GET /" 2000 0')}x\n${line('"GET /" 200 0', '31/Feb/2030:00:00:00 +0000')}`,
      ['MALFORMED_LINE@1', 'MALFORMED_LINE@2', 'CAST_INVALID_INPUT@3'],
    ],
    [
      line('"GET /" 200 7'),
      [{ time: '10/Oct/2030:13:55:36 -0730', bytes: 7.5 }],
      { sql: 'SELECT time, bytes + 0.5 AS bytes', schema: 'time STRING, bytes DOUBLE, *' },
    ],
  ]);

  const sound = fc.constantFrom(
    line('"GET /é HTTP/1.1" 200 12 "http://a/" "b c"'),
    line('"-" 404 - "-" "-" "-"\r', '10/Oct/2030:13:55:07 -0730'),
    line('"POST /" 500 0', '01/Jan/2031:00:00:59 +0000'),
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(1), fc.constantFrom(...' "\\[]-7\n\r\ufeff', '')), {
    maxLength: 4,
  });
  const log = fc
    .tuple(fc.array(sound, { minLength: 1, maxLength: 5 }), edits)
    .map(([lines, changes]) =>
      changes.reduce(
        (text, [place, cut, put]) =>
          text.slice(0, place % text.length) + put + text.slice((place % text.length) + cut),
        lines.join(''),
      ),
    );
  await holdsAsync(
    t,
    'the scanner and the plain reader agree',
    150,
    log,
    fc.integer({ min: 20, max: 400 }),
    async (text, size) => {
      const run = async (chunks, scanner) =>
        (
          await execute("WHERE agent IS NULL OR path LIKE '/%'", {
            chunks,
            pattern: 'combined',
            tuning: { scanner },
          })
        ).outcome;
      assert.deepEqual(await run(chunked(text, size), true), await run([text], false));
    },
  );
});

t.test('syslog', async (t) => {
  const row = (time, app, pid, message) => ({ time, host: 'h', app, pid, message });
  const iso = '2030-03-04T09:01:04.1+01:00';
  await reads(t, { pattern: 'syslog' }, [
    [
      '<13>Mar  4 09:01:02 h postfix/smtpd[41]: a: b\n',
      [row('Mar  4 09:01:02', 'postfix/smtpd', '41', 'a: b')],
    ],
    [`${iso} h kernel: -\n`, [row(iso, 'kernel', null, '-')]],
    [
      'Mar 14 09:01:02.5 h last message repeated\n',
      [row('Mar 14 09:01:02.5', null, null, 'last message repeated')],
    ],
    [
      `<34>1 ${iso} h su - ID [a b="\\] \\""][c] \ufeffhi\n<34>1 - h - 7 - -\n`,
      [row(iso, 'su', null, 'hi'), row(null, null, '7', null)],
    ],
    ['the cat sat down\n<34>1 - h a 1 - [open\n', ['MALFORMED_LINE@1', 'MALFORMED_LINE@2']],
  ]);
});

t.test('logfmt', async (t) => {
  await reads(t, { input: 'logfmt' }, [
    ['a=1  b="" c= d url=/?x=1 a=2\r\n\n', [{ a: '2', b: '', c: null, d: true, url: '/?x=1' }]],
    ['m="\\"\\n\\u00e9\\xc3\\xa9\\U0001F600 C:\\dir"\n', [{ m: '"\néé😀 C:\\dir' }]],
    ['a="b\n=1\n{"a":1}\na="b"c\n', [1, 2, 3, 4].map((line) => `MALFORMED_LINE@${line}`)],
    ['N=2\nx=1\n', [{ m: 4 }, { m: null }], { sql: 'SELECT n * 2 AS m' }],
    ['name=a\n', [{ nmae: null }, 'FIELD_NEVER_SEEN'], { sql: 'SELECT nmae' }],
  ]);
});

t.test('JSON behind a prefix', async (t) => {
  await reads(t, { prefix: 'pod' }, [
    ['a | {"n":1.50}\r\n\n{"n":2}{"n":3}', ['{"pod":"a |","n":1.50}', { pod: '', n: 2 }, { pod: '', n: 3 }]],
    [
      'starting\na {"n":\nb {"pod":1}\nc {"n":1}\n',
      [{ n: 1 }, 'NOT_AN_OBJECT@1', 'MALFORMED_JSON@2', 'COLUMN_ALREADY_EXISTS@3'],
      { sql: "SELECT n WHERE pod = 'c'" },
    ],
  ]);
  const { rejects } = (await execute('SELECT n', { chunks: ['a | {"n":\n'], prefix: 'pod' })).outcome;
  t.match(rejects, [{ record: 'a | {"n":' }]);
});

t.test('JSON under a root', async (t) => {
  const [one, two] = [{ n: 1 }, { n: 2 }];
  const page = (...items) => JSON.stringify({ a: { b: items } });
  await reads(t, { root: 'a.b' }, [
    [
      `\ufeff${JSON.stringify({ b: [two], x: [{ a: { b: [two] } }], a: { c: { b: [two] }, b: [one, two], z: '"]' } }, null, 2)}`,
      [one, two],
    ],
    [`${page()}${page(one)}\n{"\\u0041":{"b":[{"n":2}]}}`, [one, two]],
    [
      `{"a":{}}\n{"a":{"b":null}}\n7\n${page(one, 3, two)}\n`,
      [one, two, 'ROOT_NOT_FOUND@1', 'ROOT_NOT_FOUND@2', 'NOT_AN_OBJECT@3', 'NOT_AN_OBJECT@4'],
    ],
    [`{"a":{"b":[{"n":1},{"n\n${page(two)}\n`, [one, two, 'MALFORMED_JSON@1']],
    [`{"a" 1}\n${page(one).slice(0, -1)}`, [one, 'MALFORMED_JSON@1', 'MALFORMED_JSON@2']],
    [
      `{"pad":"${'x'.repeat(99)}","a.b":[{"n":1},{"n":2}]}`,
      [one, two],
      { root: '$.`a.b`[*]', maxRecordSize: 20 },
    ],
    ['{}', ['INVALID_OPTION!'], { root: 'a..b' }],
  ]);
  const { rejects } = (await execute('SELECT n', { chunks: chunked('{"error": "busy"}\n', 3), root: 'a' }))
    .outcome;
  t.match(rejects, [{ record: '{"error": "busy"}' }]);
});

t.test('JSON rows and sequences', async (t) => {
  const rows = [
    { a: 'x', b: { c: 1 } },
    { a: null, b: 2 },
  ];
  const arrays = [['a', 'b'], ...rows.map(Object.values)];
  await reads(t, { input: 'json-rows' }, [
    [JSON.stringify(arrays, null, 1), rows],
    [arrays.map((array) => JSON.stringify(array)).join('\r\n'), rows],
    [JSON.stringify(arrays).repeat(2), [...rows, ...rows, 'CSV_HEADER_REPEATED']],
    [
      '["a","b"]\n[1]\n{}\n[1,2,3]\n[1,\n',
      ['NUM_COLUMNS_MISMATCH@2', 'NOT_AN_ARRAY@3', 'NUM_COLUMNS_MISMATCH@4', 'MALFORMED_JSON@5'],
    ],
    [
      '[1,2]\n[3]\n',
      [
        { _c0: 1, _c1: 2 },
        { _c0: 3, _c1: null },
      ],
      { header: false, ragged: true },
    ],
    ['[1,2]\n', ['MALFORMED_JSON!']],
    ['[]', []],
    ['\x1e{"a":1}\x1e{\n"a":2}\n\x1e', [{ a: 1 }, { a: 2 }], { input: undefined }],
  ]);
});

t.test('the options and the warnings of CSV', async (t) => {
  const row = (a, b) => ({ a, b });
  const [one, two] = [row('x', '1'), row('y', '2')];
  await reads(t, { input: 'csv' }, [
    ["'a',b\n'x,''',\"\n", [row("x,'", '"')], { quote: "'" }],
    [
      'a\tb\n"x\\ty\\\nz\\\\\t\\N\n\\\\N\t\n',
      [row('"x\ty\nz\\', null), row('\\N', null)],
      { escape: '\\', quote: 'none' },
    ],
    ['a,b\n"x""\\"",\\,\n', [row('x""', ',')], { escape: '\\' }],
    ['a\tb\nx\t\\N\n', [row('x', '\\N'), 'CSV_LOOKS_ESCAPED']],
    ['//a,"b\na,b\nx,1\n// y,2\n/,"\n//"\n', [one, row('/', '\n//')], { comment: '//' }],
    ['# a,b\nx,1\n', [{ '# a': 'x', b: '1' }, 'CSV_HEADER_LOOKS_LIKE_COMMENT']],
    ['a,b\nx\ny,2\n1,2,3\n', [row('x', null), two, 'MALFORMED_CSV_RECORD@4'], { ragged: true }],
    [
      ' a \tb\r\n x  "p  q \r\ny\n',
      [row('x', '"p  q'), 'MALFORMED_CSV_RECORD@3'],
      { delimiter: 'whitespace' },
    ],
    ['x p q\n', [row('x', 'p q')], { delimiter: 'whitespace', header: false, schema: 'a STRING, b STRING' }],
    ['a,b\ns,m/s\nx,1\na,b\ns,m/s\ny,2\n', [one, two, 'CSV_HEADER_REPEATED'], { headerRows: 2 }],
    ['a,b\ns,m/s\n', [row('s', 'm/s'), 'CSV_UNITS_ROW']],
    ['\ufeffa,b\r\nx,1\r\n\ufeffa,b\r\ny,2\r\n"a",b\r\n', [one, two, row('a', 'b'), 'CSV_HEADER_REPEATED']],
    ['a,b\nx,1\ny,2\n\n"Total\n",3\n2 rows\n\n', [one, two], { skipFooter: 2 }],
    ['a,b\nx,1\n', [], { skipFooter: 5 }],
    ['a,b\nx,1\nGrand total:,1\n\n', [one, row('Grand total:', '1'), 'CSV_TOTALS_ROW']],
    ['a,b\nTotal,France\n', [row('Total', 'France')]],
    ['a,b\ntotal,1\ntotal,2\n', [row('total', '1'), row('total', '2')]],
    ['a\tb\nx\t"1\ny\t2"\n', [row('x', '1\ny\t2'), 'CSV_QUOTE_SPANS_ROWS']],
    ['a\tb\nx\t"1\n2"\n', [row('x', '1\n2')]],
    ['a;b\nx;1\u202f234\u00a0567,5\n', [{ n: 1234568.5 }], { sql: 'SELECT b + 1 AS n', decimalComma: true }],
    ...[
      { quote: 'ab' },
      { escape: ',', delimiter: ',' },
      { comment: '' },
      { input: 'ndjson', skipFooter: 1 },
    ].map((options) => ['a\n', ['INVALID_OPTION!'], options]),
  ]);
});

t.test('input that is read as another format names the option', async (t) => {
  const cases = [
    ['level=info msg="a, b"\nlevel=warn msg=c\n', 'logfmt'],
    ['::1 - - [10/Oct/2030:13:55:36 -0700] "GET / HTTP/1.1" 200 1\n', 'combined'],
    ['Mar  4 09:01:02 web1 sshd[41]: Accepted key\n', 'syslog'],
    ['api-1  | {"a":1,"b":"c"}\napi-1  | {"a":2}\n', 'prefix'],
    ['  PID TTY      CMD\n    9 pts/0    bash\n', 'whitespace'],
    ['[["a"],[1]]', 'json-rows'],
    ['["a"]\n[1]\n', 'json-rows'],
    ['{"items":[{"id":1}]}\n', 'root', ['SELECT id']],
    ["a,b\n1,2\n3,'x,y'\n", 'quote', ['SELECT *']],
    ['a,b\n1,2\n3,"x\\"y"\n', 'escape', ['SELECT *']],
    ['id,n\n1,2\nTotal,2\n', 'skipFooter', ['SELECT sum(id)']],
    ['id,n\n,$\n1,2\n', 'headerRows', ['SELECT sum(id)']],
    ['a,b\n1,2\n# paused\n', 'comment', ['SELECT *']],
    ['Bank;Ours\nOwner;Ann\n\nDate;Text;Amount\n', 'skipLines', ['SELECT *']],
  ];
  for (const [input, word, queries = ['SELECT *', 'SELECT id']] of cases) {
    for (const sql of queries) {
      const { failure, warnings } = (await execute(sql, { chunks: [input], onError: 'fail' })).outcome;
      t.match([failure, ...warnings].map((told) => told?.message).join(), word, `${sql}: ${word}`);
    }
  }
});
