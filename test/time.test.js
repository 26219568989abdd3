import fc from 'fast-check';
import t from 'tap';
import { datetimeFunctions } from '../dist/lib/functions/datetime/index.js';
import {
  BIGINT,
  DATE,
  DAY_TIME_UNITS,
  STRING,
  TIMESTAMP,
  TIMESTAMP_NTZ,
  YEAR_MONTH,
} from '../dist/lib/types/types.js';
import { toInt64 } from '../dist/lib/values/int64.js';
import { civilDate, dateOf, weekday } from '../dist/lib/values/time/calendar.js';
import { castTime } from '../dist/lib/values/time/cast.js';
import { qualifiedInterval, textInterval, unitsInterval } from '../dist/lib/values/time/interval.js';
import { isoTextFor } from '../dist/lib/values/time/iso.js';
import { DAY, HOUR, partOfUnit, SECOND, unitsIn } from '../dist/lib/values/time/micros.js';
import { cachedOffsets, offsetFromIntl } from '../dist/lib/values/time/offsets.js';
import { datetimeFormatter, datetimeParser } from '../dist/lib/values/time/pattern/index.js';
import { plusDayTime } from '../dist/lib/values/time/shift.js';
import { specialDatetime } from '../dist/lib/values/time/special.js';
import { checkTimeZone, findZone, zoneNamed } from '../dist/lib/values/time/zone.js';
import { holds } from './support/checks.js';

const REGIONS = ['America/New_York', 'Australia/Lord_Howe', 'Pacific/Apia', 'Africa/Casablanca'];
const int32 = fc.integer();
const int64 = fc
  .oneof(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.bigInt(-(2n ** 54n), 2n ** 54n))
  .map(toInt64);

const settingsIn = (timeZone) => ({ timeZone, now: 19_782 * DAY + HOUR, decimalComma: false });
const read = (text, type, zone = 'UTC') => castTime(STRING, type, settingsIn(zone))(text);
const write = (value, type, zone = 'UTC') => isoTextFor(type, settingsIn(zone))(value);

holds(t, "the calendar agrees with JavaScript's", 1000, fc.integer({ min: -1e8, max: 1e8 }), (date) => {
  const { year, month, day } = civilDate(date);
  const expected = new Date(date * 86_400_000);
  return (
    year === expected.getUTCFullYear() &&
    month === expected.getUTCMonth() + 1 &&
    day === expected.getUTCDate() &&
    (weekday(date) + 1) % 7 === expected.getUTCDay() &&
    dateOf(year, month, day) === date
  );
});

holds(t, 'microseconds split exactly', 1000, int64, fc.constantFrom(SECOND, DAY), (micros, unit) => {
  const part = partOfUnit(micros, unit);
  return (
    part >= 0 && part < unit && BigInt(unitsIn(micros, unit)) * BigInt(unit) + BigInt(part) === BigInt(micros)
  );
});

for (const timeZone of REGIONS) {
  const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  const plain = (second) => offsetFromIntl(format, second);
  const cached = cachedOffsets(plain);
  const halfHours = fc.integer({ min: -2e6, max: 2e6 }).map((count) => count * 1800);
  holds(t, `cached offsets are Intl's in ${timeZone}`, 1000, halfHours, (at) => cached(at) === plain(at));
}

holds(t, 'a date reads back', 1000, int32, (date) => read(write(date, DATE), DATE) === date);
holds(
  t,
  'a wall-clock time reads back',
  1000,
  int64,
  (wall) => read(write(wall, TIMESTAMP_NTZ), TIMESTAMP_NTZ) === wall,
);
holds(
  t,
  'a timestamp reads back',
  1000,
  int64,
  fc.constantFrom('UTC', '-03:30', ...REGIONS),
  (instant, zone) => {
    return read(write(instant, TIMESTAMP, zone), TIMESTAMP) === instant;
  },
);
holds(t, 'months read back', 1000, int32, (months) => read(write(months, YEAR_MONTH), YEAR_MONTH) === months);
holds(t, 'a day-time interval reads back', 1000, int64, fc.nat(3), fc.nat(3), (micros, one, other) => {
  const [from, to] = [one, other].sort().map((index) => DAY_TIME_UNITS[index]);
  const type = { kind: 'dayTime', from, to };
  const length = castTime(type, type, settingsIn('UTC'))(micros);
  return read(write(length, type), type) === length;
});

const PATTERN = 'G y-MMMM-dd hh:mm:ss.SSSSSS a[ XXXXX]';
const [format, parse] = [datetimeFormatter, datetimeParser].map((make) =>
  make(PATTERN, TIMESTAMP, REGIONS[0]),
);
holds(t, 'a pattern reads what it writes', 1000, int64, (instant) => parse(format(instant)) === instant);

t.test('the clocks change', async (t) => {
  const [zone] = REGIONS;
  const iso = (instant) => write(instant, TIMESTAMP, zone);
  const at = (text) => read(text, TIMESTAMP, zone);
  t.equal(iso(at('2024-03-10 02:30:00')), '2024-03-10T03:30:00.000-04:00', 'a skipped time moves on');
  t.equal(iso(at('2024-11-03 01:30:00')), '2024-11-03T01:30:00.000-04:00', 'a repeated time is the earlier');
  t.equal(iso(at('2024-03-10 06:59:59.999999Z')), '2024-03-10T01:59:59.999999-05:00');
  t.equal(iso(at('2024-03-10 07:00:00Z')), '2024-03-10T03:00:00.000-04:00');
  t.equal(iso(at('1800-01-01')), '1800-01-01T00:00:00.000-04:56:02');
  t.equal(iso(at('22:00')), '2024-02-28T22:00:00.000-05:00', "a time alone is on the zone's today");
  const moved = (text, length) => iso(plusDayTime(at(text), length, zoneNamed(zone)));
  t.equal(moved('2024-03-09 12:00:00', DAY), '2024-03-10T12:00:00.000-04:00', 'days follow the clock');
  t.equal(moved('2024-03-09 12:00:00', 23 * HOUR), '2024-03-10T12:00:00.000-04:00', 'hours elapse');
  t.equal(moved('2024-11-04 01:30:00', -DAY), '2024-11-03T01:30:00.000-05:00', 'the offset is kept');
});

t.test('timestampadd counts hours as they elapse, and days by the clock', async (t) => {
  const [zone] = REGIONS;
  const [signature] = datetimeFunctions.find(({ name }) => name === 'timestampadd').signatures;
  const add = (unit, count) => {
    const call = { types: [STRING, BIGINT, TIMESTAMP], settings: settingsIn(zone), constant: () => unit };
    return write(
      signature.bind(call).kernel(unit, count, read('2024-03-09 12:00', TIMESTAMP, zone)),
      TIMESTAMP,
      zone,
    );
  };
  t.equal(add('HOUR', 48), '2024-03-11T13:00:00.000-04:00');
  t.equal(add('DAY', 2), '2024-03-11T12:00:00.000-04:00');
});

t.test('special words', async (t) => {
  const special = (word, type) => specialDatetime(word, type, settingsIn(REGIONS[0]));
  t.equal(write(special(' Tomorrow ', DATE), DATE), '2024-02-29');
  t.equal(write(special('today', TIMESTAMP), TIMESTAMP), '2024-02-28T05:00:00.000Z');
  t.equal(write(special('now', TIMESTAMP_NTZ), TIMESTAMP_NTZ), '2024-02-28T20:00:00.000');
  t.equal(special('soon', DATE), undefined);
});

t.test("zone ids are Java's", async (t) => {
  const ids = {
    PST: 'America/Los_Angeles',
    EST: '-05:00',
    'UTC+1': 'UTC+01:00',
    '+1:5': '+01:05',
    '-0000': 'Z',
  };
  for (const [name, id] of Object.entries(ids)) t.equal(findZone(name).id, id);
  for (const name of ['', 'utc', 'PDT', '+19', 'Europe/PARIS', 'constructor']) t.notOk(findZone(name), name);
  t.throws(() => checkTimeZone('Europe/Pariss'), { kind: 'query', hint: 'Did you mean Europe/Paris?' });
});

t.test('interval literals', async (t) => {
  const text = ({ type, value }) => write(value, type);
  t.equal(text(textInterval('1 week - 2 hours')), "INTERVAL '6 22' DAY TO HOUR");
  t.equal(text(unitsInterval([{ amount: '-1.5', unit: 'SECONDS' }])), "INTERVAL '-01.5' SECOND");
  t.equal(text(qualifiedInterval('100:03', 'HOUR', 'MINUTE')), "INTERVAL '100:03' HOUR TO MINUTE");
  t.throws(() => textInterval('1 month 1 day'), { kind: 'query', hint: /cannot mix/ });
  t.throws(() => qualifiedInterval('1 24', 'DAY', 'HOUR'), { code: 'INVALID_INTERVAL_FORMAT' });
});

t.test('bad text is named, with a way out', async (t) => {
  t.throws(() => read('29/02/2024', DATE), { reason: /'29\/02\/2024'/, hint: /to_date\(x, 'd\/M\/yyyy'\)/ });
  t.throws(() => datetimeParser('yyyy-MM', DATE, 'UTC')('2024/02'), { reason: /character 5/ });
  t.throws(() => datetimeFormatter('YYYY', DATE, 'UTC'), { hint: /yyyy/ });
});
