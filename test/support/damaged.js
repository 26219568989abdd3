// Inputs in each layout, made of records whose fate is known.
import fc from 'fast-check';

export const QUERY = 'SELECT id, note, 100 div n AS share WHERE keep';

/** What QUERY does with a record: gives a row, filters it, fails on its value, or cannot read it. */
const FATES = ['out', 'out', 'out', 'out', 'filtered', 'filtered', 'failed', 'damaged'];

/** Some look like the start of a record, to mislead a reader that starts in the middle of one. */
const NOTES = [
  'plain',
  '',
  'é😀',
  'a,b',
  'say "hi"',
  'two\nlines',
  '\n{"id":0}\n',
  '\n1,2,true,a,3,b\n',
  '\r\n',
  '}]',
  'long '.repeat(60),
];

export const plans = fc.record({
  fate: fc.constantFrom(...FATES),
  note: fc.constantFrom(...NOTES),
  amount: fc.integer({ min: -1e9, max: 1e9 }).map((whole) => whole / 7),
  variety: fc.nat(99),
});

function recordOf({ fate, note, amount, variety }, id) {
  return {
    id,
    n: fate === 'failed' ? 0 : 1 + variety,
    keep: fate !== 'filtered',
    note,
    amount,
    key: `k${variety % 7}`,
  };
}

/** Stands for a byte that is no part of UTF-8. */
const BAD_BYTE = '\u007f';

/** Damage that leaves a record's brackets and quotes in balance, so that its end can be found in any layout. */
const BLEMISHES = [
  (json) => json.replace(/true|false/, 'maybe'),
  (json) => json.replace(',', ',,'),
  (json) => json.replace('"key":', '"key"'),
  (json) => json.replace('"k', `"${BAD_BYTE}`),
  (json) => json.replace('"key"', '"\\x"'),
];

const LINE_DAMAGE = [
  ...BLEMISHES,
  (json) => json.slice(0, -1),
  (json) => json.slice(0, -3),
  (json) => json.slice(1),
  () => '17',
  () => 'oops',
];

const CSV_DAMAGE = [(row) => `${row},extra`, (row) => row.replace(/,k\d$/, ''), (row) => `${row}${BAD_BYTE}`];

function csvRow(record) {
  const cell = (text) => (/[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  return Object.values(record).map(String).map(cell).join();
}

const compact = (record) => JSON.stringify(record);
const pretty = (record) => JSON.stringify(record, undefined, 2);
const HEADER = 'id,n,keep,note,amount,key';

export const LAYOUTS = {
  NDJSON: { input: 'ndjson', write: compact, damage: LINE_DAMAGE, between: '\n', tail: '\n' },
  'NDJSON with CRLF and blank lines': {
    input: 'ndjson',
    write: compact,
    damage: LINE_DAMAGE,
    between: '\r\n\r\n',
  },
  'pretty-printed JSON': { input: 'json', write: pretty, damage: BLEMISHES, between: '\n', tail: '\n' },
  'a JSON array': {
    input: 'json',
    write: compact,
    damage: BLEMISHES,
    head: '[\n',
    between: ',\n',
    tail: '\n]\n',
  },
  CSV: { input: 'csv', write: csvRow, damage: CSV_DAMAGE, head: `${HEADER}\n`, between: '\n', tail: '\n' },
  'CSV with CRLF': {
    input: 'csv',
    write: csvRow,
    damage: CSV_DAMAGE,
    head: `${HEADER}\r\n`,
    between: '\r\n',
  },
};

/** The input's bytes, and each record's id, fate and first line. */
export function inputOf({ write, damage, head = '', between, tail = '' }, planned) {
  const lineBreaks = (text) => text.split('\n').length - 1;
  let nextLine = 1 + lineBreaks(head);
  const records = planned.map((plan, id) => {
    const whole = write(recordOf(plan, id));
    const text = plan.fate === 'damaged' ? damage[plan.variety % damage.length](whole) : whole;
    const line = nextLine;
    nextLine += lineBreaks(text + between);
    return { id, fate: plan.fate, line, text };
  });
  const text = head + records.map((record) => record.text).join(between) + tail;
  const bytes = Buffer.from(text).map((byte) => (byte === BAD_BYTE.charCodeAt(0) ? 0xff : byte));
  return { bytes, records };
}
