import assert from 'node:assert/strict';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import t from 'tap';
import { asFlag } from '../dist/lib/cli/option-flags.js';
import { spellOptionsWith } from '../dist/lib/errors/option-names.js';
import { readCsvHeader } from '../dist/lib/formats/csv/header.js';
import { csvWriter } from '../dist/lib/formats/csv/writer.js';
import { arrayType, CELL, DOUBLE, INT, STRING, VARIANT } from '../dist/lib/types/types.js';
import { numberSpelledBy } from '../dist/lib/values/spelled.js';
import { holds } from './support/checks.js';
import {
  cellsOf,
  cellText,
  chunkSizes,
  feed,
  layoutOf,
  open,
  read,
  rowsOf,
  settings,
  textOf,
  write,
} from './support/csv.js';

spellOptionsWith(asFlag);

const quote = (text) => `"${text.replaceAll('"', '""')}"`;

const layouts = fc
  .tuple(fc.nat(2), fc.constantFrom(',', ',', ';', '\t', ' ', '§', '||'), fc.boolean(), fc.nat(1))
  .map(([fewer, delimiter, spaced, spare]) => {
    const names = ['a', 'b', 'c'].slice(fewer);
    const padded = spaced && delimiter !== ' ';
    return { names, delimiter, padded, maxCells: names.length + spare, start: { offset: 0, line: 2 } };
  });

/** Mostly sound records, with stray quotes, missing cells and bad bytes among them. */
const damagedFile = layouts.chain((layout) => {
  const padded = cellText.map((text) => ` ${quote(text)} `);
  const cell = fc.oneof(cellText.map(quote), padded, cellText, textOf('ab12.', 4));
  const width = layout.names.length;
  const line = fc.tuple(
    fc.oneof(fc.array(cell, { minLength: width, maxLength: width }), fc.array(cell, { maxLength: 4 })),
    fc.constantFrom('\n', '\n', '\r\n', '\r', ''),
  );
  return fc
    .tuple(fc.array(line, { maxLength: 12 }), fc.option(fc.nat(), { freq: 2 }))
    .map(([lines, spoilt]) => {
      const bytes = Buffer.from(lines.map(([cells, end]) => cells.join(layout.delimiter) + end).join(''));
      if (spoilt !== null) bytes[spoilt % bytes.length] = 0xff;
      return { layout, bytes };
    });
});

t.test('dialects all give the clean file’s rows', async (t) => {
  const clean = 'id,name,note\n1,pen,"a, b"\n2,café,\n';
  const title = 'CSV_TITLE_SKIPPED';
  const dialects = [
    [clean],
    [`\ufeff"id","name","note"\n"1","pen","a, b"\n2,café,`],
    [clean.replaceAll('\n', '\r\n')],
    [clean.replaceAll('\n', '\r')],
    [clean.replaceAll('\n', '\r\r\n')],
    ['id;name;note\n1;pen;a, b\n2;café;\n'],
    ['id\tname\tnote\n1\tpen\ta, b\n2\tcafé\t\n'],
    ['id|name|note\n1|pen|a, b\n2|café|\n'],
    ['sep=:\nid:name:note\n1:pen:a, b\n2:café:\n'],
    ['id, name, note\n1, pen,"a, b"\n2, café, \n'],
    ['id | name | note\n1  | pen  | "a, b" \n2  | café |\n'],
    ['id ,name ,note \n1,pen,"a, b"\n2,café,\n'],
    ['id,name,note,\n1,pen,"a, b",\n2,café,,\n'],
    ['id,name,note,,\n1,pen,"a, b"\n2,café,,,\n'],
    ['id,name,note\n1,pen,"a, b",\n2,café,,\n', 'CSV_TRAILING_SEPARATOR'],
    ['\n \nid,name,note\n\n1,pen,"a, b"\n  \n,,\n2,café,\n,,,,\n\n'],
    [`Stock report\n\n${clean}`, title],
    [`Stock\n${clean}`, title],
    [`Stock\nGenerated 2024-01-31\n${clean}`, title],
    [`Stock report\nFirst quarter\n${clean}`, title],
    [`Stock report,,\n,,\n${clean}`, title],
    [`Stock report,,\nFirst quarter,,\n${clean}`, title],
    [`Stock report, March 2024\n${clean}`, title],
    [`Stock, north, March 2024\n\n${clean}`, title],
    [`"Stock, north";;\n${clean.replaceAll(/,(?! )/g, ';')}`, title],
    [`# Exported: 2020-08-04\n# Source: a, b, c\n${clean}`, title],
    [`Account,12345\n\n${clean}`, title],
    [`Account:;0000\nPeriod:;January;2030\n\n${clean}`, title],
    [`Statement\nIBAN;DE0012345\nOwner;Ann Lee\n\nBalance;1,5\n\n${clean}`, title],
    [`"unclosed\n1,2\n${clean}`, undefined, { skipLines: 2 }],
    ['id::name::note\n1::pen::a, b\n2::café::NA\n', undefined, { delimiter: '::', nullText: 'NA' }],
  ];
  for (const [input, note, options] of dialects) {
    const { names, notes } = layoutOf(input, options);
    const found = `${names} ${notes.map(({ code }) => code)} ${JSON.stringify(rowsOf(input, options))}`;
    t.equal(found, `id,name,note ${note ?? ''} [["1","pen","a, b"],["2","café",null]]`);
  }
});

t.test('names', async (t) => {
  const cases = [
    ['x,x,x_2,\np,q,r,s\n', ['x', 'x_3', 'x_2', '_c3']],
    [',_c0,a\n0,1,2\n', ['_c0_2', '_c0', 'a']],
    [',city\nann,Paris\nbob,Rome\n', ['_c0', 'city']],
    ['"a\nb","c;d"\n1,2\n', ['a\nb', 'c;d']],
    ['name;price, net;qty\npen;2,5;1\n', ['name', 'price, net', 'qty']],
    ['a|b,c\n1,2\n', ['a|b', 'c']],
    ['#,name\n1,pen\n', ['#', 'name']],
    ['PK\r\n1\r\n', ['PK']],
    ['Full Name\nAnn Lee\nBob Ray\n', ['Full Name']],
    ['agent\nMozilla/5.0 (X11; Linux)\ncurl\n', ['agent']],
    ['a,b\np\nx,y\n1,2\n', ['a', 'b']],
    ['Sales\nland;2020;2021\nES;1;2\n', ['land', '2020', '2021']],
    ['a,b', ['a', 'b']],
    ['1;2\n3;4\n', ['_c0', '_c1'], { header: false }],
    ['tags\na;b\nc;d\n', ['tags'], { skipLines: 0 }],
  ];
  for (const [input, names, options] of cases)
    t.strictSame(layoutOf(input, options).names, names, JSON.stringify(input));
  t.match(layoutOf('1,pen\n2,cap\n').notes, [{ message: /--no-header/ }]);
  for (const input of ['', '\ufeff', '\n \n,,\n', 'sep=;\n']) t.equal(layoutOf(input), 'empty');
});

t.test('a header that cannot be read names the cause', async (t) => {
  const cases = [
    [Buffer.from('café,b\n1,2\n', 'latin1'), /line 1.*\n.*--encoding/],
    ['\na,"b\n1,2\n', /line 2.*never closed/],
    ['a,b;c\n1,2;3\n', /--delimiter ',' or --delimiter ';'/],
    ['Report, 2024\nname,city\nann,Paris\n', /--skip-lines 1/],
    ['tags\na;b\nc;d\n', /--skip-lines 0 .* --skip-lines 1/],
    ['Details,,Values,\nid,name,price,qty\n1,pen,2,3\n', /--skip-lines 1/],
  ];
  for (const [input, message] of cases) t.throws(() => layoutOf(input), { kind: 'run', message });
});

t.test('the header is decided early, and the same however the bytes come', async (t) => {
  for (const input of ['a,b\nx,y\n', 'a;b\r\n1;2\r', 'msg\nhello world\n', 'Zip Code\n1\n', 'a, b\nx, y\n']) {
    t.strictSame(
      readCsvHeader(Buffer.from(input), false, { maxRecordSize: 100 }),
      layoutOf(input),
      JSON.stringify(input),
    );
  }
  const units = ['a', 'b c', '1', ',', ',', ', ', ';', '"', '\n', '\n', '\r', '# ', 'sep=', '\ufeff'];
  const options = fc.record({ header: fc.constant(false), skipLines: fc.nat(2) }, { requiredKeys: [] });
  const input = fc.array(fc.constantFrom(...units), { maxLength: 25, size: 'max' });
  holds(
    t,
    'for any start of a file',
    500,
    input,
    options,
    fc.constantFrom(8, 1000),
    (parts, options, limit) => {
      const bytes = Buffer.from(parts.join(''));
      const answer = (length, ended) => {
        try {
          return readCsvHeader(bytes.subarray(0, length), ended, { ...options, maxRecordSize: limit });
        } catch (error) {
          assert.equal(error.kind, 'run');
          return error.message;
        }
      };
      const whole = answer(bytes.length, true);
      assert.notEqual(whole, undefined);
      for (let length = 0; length <= bytes.length; length++)
        assert.deepEqual(answer(length, false) ?? whole, whole);
    },
  );
});

t.test('the scanner and the plain reader agree, at any chunk boundaries', async (t) => {
  const limits = fc.constantFrom(12, 60, 1000, 1000);
  holds(
    t,
    'on damaged files',
    500,
    damagedFile,
    chunkSizes,
    limits,
    fc.record(
      {
        quote: fc.constantFrom('none', '#'),
        escape: fc.constant('b'),
        comment: fc.constantFrom('#', 'a1'),
        ragged: fc.boolean(),
        skipFooter: fc.nat(2),
      },
      { requiredKeys: [] },
    ),
    ({ layout, bytes }, sizes, limit, marks) => {
      // Before an oversized record, the last rows cannot be told.
      const maxRecordSize = marks.skipFooter ? 1000 : limit;
      const options = {
        ...marks,
        layout,
        maxRecordSize,
        nullText: 'NA',
        fields: cellsOf(layout).slice(sizes[0] % 2),
      };
      const plain = read(bytes, { ...options, scanner: false });
      for (const each of [sizes, [1], [bytes.length]])
        assert.deepEqual(read(bytes, { ...options, sizes: each }), plain);
    },
  );
});

t.test('valid input reads as csv-parse reads it', async (t) => {
  const cell = cellText.map((text) => (/^[\w.-]+$/.test(text) ? text : quote(text)));
  const rows = fc.array(fc.tuple(cell, cell, cell), { minLength: 1, maxLength: 30, size: 'max' });
  holds(
    t,
    'with any line end',
    100,
    rows,
    fc.constantFrom('\n', '\r\n', '\r'),
    chunkSizes,
    (cells, end, sizes) => {
      const input = ['a,b,c', ...cells].join(end);
      const parsed = parse(input, { from: 2, record_delimiter: end, cast: (text) => text || null });
      assert.deepEqual(rowsOf(input, { sizes }), parsed);
    },
  );
});

t.test('every line is in one record or one reject, or is blank', async (t) => {
  holds(t, 'on damaged files', 300, damagedFile, chunkSizes, ({ layout, bytes }, sizes) => {
    const linesOf = (text) => text.split(/\r\n|\r|\n/);
    const lines = linesOf(bytes.toString());
    for (const { line, raw } of read(bytes, { layout, sizes })) {
      const own = linesOf(String(raw));
      assert.deepEqual(lines.splice(line - layout.start.line, own.length, ...own.map(() => '')), own);
    }
    for (const line of lines) assert.match(line.replaceAll(layout.delimiter, ''), /^[ \t]*$/);
  });
});

t.test('a split that ends where the next begins loses nothing', async (t) => {
  holds(t, 'at any line', 200, damagedFile, fc.nat(), ({ layout, bytes }, position) => {
    const { reader, take } = open(layout);
    const split = Math.max(bytes.indexOf('\n', position % (bytes.length + 1)) + 1, layout.start.offset);
    feed(reader, bytes.subarray(0, split));
    const first = take();
    fc.pre(reader.resumable && reader.offset === split);
    const rest = read(bytes, {
      layout: { ...layout, start: { offset: reader.offset, line: reader.nextLine } },
    });
    const withoutHints = (events) => events.map(({ message, ...event }) => event);
    assert.deepEqual(withoutHints([...first, ...rest]), withoutHints(read(bytes, { layout })));
  });
});

t.test('numbers, tests and copies made on bytes match those made on text', async (t) => {
  holds(t, 'on damaged files', 200, damagedFile, fc.boolean(), ({ layout, bytes }, decimalComma) => {
    const access = (reader, index) => {
      const text = reader.field(index);
      const ofText = (compute) => () => (text() === null ? null : compute(text()));
      const number = ofText((cell) => numberSpelledBy(cell, decimalComma));
      const contains = ofText((cell) => cell.includes('"') || cell.includes('1'));
      const fastNumber = reader.number(index, number);
      const fastContains = reader.test(index, { kind: 'contains', texts: ['"', '1'] }, contains);
      const verbatim = reader.verbatim(index);
      return () => {
        assert.deepEqual([fastNumber(), fastContains()], [number(), contains()]);
        for (const names of [['a'], ['a', 'b']]) {
          const written = (cell) => write(csvWriter, names, [names.map(cell)]);
          assert.equal(written(verbatim), written(text));
        }
      };
    };
    read(bytes, { layout, access, settings: { ...settings, decimalComma } });
  });
});

t.test('bad records', async (t) => {
  const bad = 'MALFORMED_CSV_RECORD';
  t.strictSame(rowsOf('a,b\n27" panel,"Al" Y\n'), [['27" panel', '"Al" Y']]);
  t.strictSame(rowsOf('a,b\np,q\n"r,s\nt,u\n'), [['p', 'q'], `${bad}@3`, ['t', 'u']]);
  t.strictSame(rowsOf('a,b\np,"q\nr,s\nt,"u v"\n'), [`${bad}@2`, ['r', 's'], ['t', 'u v']]);
  t.strictSame(rowsOf('a,b\np,"say "hi" now"\nt,u\n'), [`${bad}@2`, ['t', 'u']]);
  t.strictSame(rowsOf('a,b\n1,2\n3,4,\n5\n'), [['1', '2'], `${bad}@3`, `${bad}@4`]);
  t.match(read('a,b\n1,2\nr,s,t\n')[1].message, /3 cells.*2 columns.*\n.*double quotes/);
  t.match(read('a,b,\n1,2,\n3,4,5\n')[1].message, /past the last named column/);
  t.match(read('a,b\n"x\ny","z\n')[0].message, /^line 3: A quote/);
  t.match(read(Buffer.from('a,b\n1,é\n', 'latin1'))[0], { error: 'INVALID_ENCODING', message: /--encoding/ });
});

t.test('types', async (t) => {
  const valuesOf = (input, type, options) =>
    rowsOf(input, { fields: [{ path: ['A'], type }], ...options }).flat();
  const cell = (value) => ({ type: CELL, value });
  const spelled = { type: DOUBLE, value: 2.5, spelling: '2.50' };
  const inferred = valuesOf('a\n02134\n2.50\ntrue\n9007199254740993\n52E9001', VARIANT, { inferTypes: true });
  t.strictSame(inferred, [cell('02134'), spelled, true, 9007199254740993n, cell('52E9001')]);
  const european = { inferTypes: true, settings: { ...settings, decimalComma: true } };
  t.strictSame(valuesOf('a;b\n1.234,5;\n', VARIANT, european), [1234.5]);
  t.strictSame(valuesOf('a\nNA\n"NA"\n""\n', STRING, { nullText: 'NA' }), [null, 'NA', '']);
  t.strictSame(valuesOf('a\n7\n""\n', INT), [7, null]);
  t.strictSame(valuesOf('a\n"[1,2]"\n', arrayType(INT)), [[1, 2]]);
  t.match(read('a\nx\n', { fields: [{ path: ['a'], type: INT }] })[0].message, /^field a: /);

  const fields = [[], ['c']].map((path) => ({ path, type: VARIANT }));
  const record = new Map(Object.entries({ a: cell('1'), b: null }));
  t.strictSame(rowsOf('a,b\n1,\n', { fields }), [[record, null]]);
  t.equal(open(layoutOf('a,b\n'), { fields }).reader.hasSeen(1), false);
});

t.test('liveness and limits', async (t) => {
  const { reader, take } = open(layoutOf('a,b\n'), { maxRecordSize: 100 });
  const after = (text) => {
    feed(reader, Buffer.from(text));
    return take().map(({ line, cells, error }) => [line, cells ?? error]);
  };
  t.strictSame(after('1,2\r'), [[2, ['1', '2']]]);
  t.notOk(reader.resumable);
  t.strictSame(after(`\n${'x'.repeat(100)}`), []);
  t.strictSame(after('x'), [[3, 'RECORD_TOO_LARGE']]);
  for (let turn = 0; turn < 50; turn++) after('x'.repeat(1 << 16));
  t.ok(reader.reserve(0).buffer.byteLength < 1 << 21, 'an endless line is not kept');
  t.strictSame(after('\n3,4\n'), [[4, ['3', '4']]]);
  t.equal(after(`"${'5,6\n'.repeat(30)}`).length, 30, 'an unclosed quote costs one line');
  t.throws(() => readCsvHeader(Buffer.alloc(101, 'x'), false, { maxRecordSize: 100 }), {
    message: /--max-record-size/,
  });

  const names = Array.from({ length: 5000 }, (_, index) => `c${index}`);
  const cells = names.toReversed();
  t.strictSame(rowsOf(`${names}\n${cells}\n${cells}\n`), [cells, cells]);
  t.equal(read(`a,b\n${'1,2\n'.repeat(5000)}`).at(-1).line, 5001);
});
