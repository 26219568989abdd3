import assert from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { displayWidth } from '../dist/lib/errors/display.js';
import { csvWriter, excelWriter, tsvWriter } from '../dist/lib/formats/csv/writer.js';
import { rawWriter } from '../dist/lib/formats/text/raw.js';
import { tableWriter } from '../dist/lib/formats/text/table.js';
import { CELL, DOUBLE, STRING } from '../dist/lib/types/types.js';
import { holds } from './support/checks.js';
import { cellText, layoutOf, rowsOf, textOf, write } from './support/csv.js';

t.test('what is written reads back the same', async (t) => {
  const table = fc.uniqueArray(cellText.filter(Boolean), { minLength: 1, maxLength: 3 }).chain((names) => {
    const row = fc.tuple(...names.map(() => fc.option(cellText)));
    return fc.tuple(fc.constant(names), fc.array(row, { maxLength: 5 }));
  });
  holds(
    t,
    'as CSV, TSV and for Excel',
    1000,
    table,
    fc.constantFrom(csvWriter, tsvWriter, excelWriter),
    ([names, rows], writerOf) => {
      // A row that repeats the header is skipped, with a warning.
      fc.pre(!rows.some((row) => row.every((cell, index) => cell === names[index])));
      const text = write(writerOf, names, rows);
      const restored = (cell) => (writerOf === excelWriter && cell ? cell.replaceAll("'", '') : cell);
      // CSV cannot spell a row of NULLs alone, so its first cell comes back as empty text.
      const expected = rows.map((row) => (row.every((cell) => cell === null) ? row.with(0, '') : row));
      assert.deepEqual(layoutOf(text).names.map(restored), names);
      const readAs = (type) => {
        const fields = layoutOf(text).names.map((name) => ({ path: [name], type }));
        return rowsOf(text, { fields }).map((row) => row.map(restored));
      };
      assert.deepEqual(readAs(STRING), expected);
      const withEmptyAsNull = rows.map((row) => row.map((cell) => cell || null));
      assert.deepEqual(readAs(CELL), withEmptyAsNull);
    },
  );
});

t.test('delimited and raw output', async (t) => {
  t.equal(write(csvWriter, ['a', 'b'], []), 'a,b\n');
  t.equal(write(csvWriter, undefined, [{}, { a: 1, b: [1, 2] }, { b: 3 }]), 'a,b\n"",\n1,"[1,2]"\n,3\n');
  t.throws(() => write(csvWriter, undefined, [{ a: 1 }, { c: 2 }]), {
    code: 'UNEXPECTED_FIELD',
    message: /'c'/,
  });
  const columns = ['=a', { name: 'n', type: DOUBLE }, { name: 's', type: STRING }];
  const excel = (...row) => write(excelWriter, columns, [row]);
  t.equal(excel('-5', -1.5, '-5'), "\ufeff'=a,n,s\r\n-5,-1.5,'-5\r\n");
  t.match(excel('-5+A1', -Infinity, ' @x'), "\n'-5+A1,'-Infinity,' @x\r\n");
  const note = (text) => write(excelWriter, ['a', 'b'], [['1', text]]).slice('\ufeffa,b\r\n1,'.length, -2);
  t.equal(note('a;=1+1;b; @x'), `"a;'=1+1;b; '@x"`, 'a formula after a semicolon');
  t.equal(note('a\r\n-A1\t＋1'), `"a\r\n'-A1\t'＋1"`, 'after a line break or a tab');
  t.equal(note('a;"=1'), `"a;""'=1"`, 'behind a quote');
  t.equal(note('a; b=1'), '"a; b=1"');
  t.equal(write(rawWriter, ['a', 'b'], [['x "y"', null]]), 'x "y"\t\n');
  t.equal(
    write(rawWriter, undefined, [
      { a: 1, b: 2 },
      { b: 3, a: 4, c: 5 },
    ]),
    '1\t2\n4\t3\t5\n',
  );
});

t.test('tables', async (t) => {
  const lines = (...args) =>
    write(tableWriter, ...args)
      .split('\n')
      .slice(0, -1);
  const stock = Object.entries({ 张三: '2.5', '': '10', 'a\x1b': null });
  const aligned = ['name        n', '───────  ────', '张三      2.5', '           10', 'a\\u001b  NULL'];
  t.strictSame(lines(['name', 'n'], stock), aligned);
  t.strictSame(lines(['a'], []), ['a', '─']);
  t.strictSame(lines(['id', 'text'], [['1', 'x'.repeat(99)]], { width: 14 }).at(-1), ' 1  xxxxxxxxx…');
  const live = lines(undefined, [{ a: 'xx' }, 'idle', { a: 'y' }, 'idle', { b: 1, a: 'z' }]);
  t.strictSame(live, ['a', '──', 'xx', 'y', '', 'a   b', '──  ─', 'z   1']);
  t.match(lines(['a'], [[null]], { color: true }).at(-1), '\x1b[2mNULL');

  const cell = fc.option(textOf(['a', '张', '👨‍🎨', '12', '\n', 'long text here'], 8));
  holds(
    t,
    'each row is one line within the width',
    100,
    fc.array(fc.tuple(cell, cell, cell)),
    fc.integer({ min: 5, max: 60 }),
    (rows, width) => {
      const shown = lines(['a', 'b', 'c'], rows, { width });
      assert.equal(shown.length, rows.length + 2);
      for (const line of shown) assert.ok(displayWidth(line) <= width, line);
    },
  );
});
