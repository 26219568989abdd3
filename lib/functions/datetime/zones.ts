import { STRING, TIMESTAMP, TIMESTAMP_NTZ } from '../../types/types.js';
import { checkedTimestamp } from '../../values/time/micros.js';
import { zoneNamed } from '../../values/time/zone.js';
import type { Int64 } from '../../values/value.js';
import { type Definition, prepared, rememberLast, scalar } from '../definition.js';

/** Gives what the clocks of one zone show when those of another show `wall`. */
function converter(): (from: string, to: string, wall: Int64) => Int64 {
  const [source, target] = [rememberLast(zoneNamed), rememberLast(zoneNamed)];
  return (from, to, wall) => checkedTimestamp(target(to).wallAt(source(from).instantOf(wall)));
}

export const zoneFunctions: readonly Definition[] = [
  scalar({
    name: 'from_utc_timestamp',
    parameters: ['timestamp', 'zone'],
    summary: 'Shifts a timestamp so that in UTC it reads as the clocks of a zone did at that moment.',
    examples: [["from_utc_timestamp('2024-07-01 12:00:00', 'Europe/Paris')", '"2024-07-01T14:00:00.000Z"']],
    signatures: [
      prepared([TIMESTAMP, STRING], TIMESTAMP, () => {
        const convert = converter();
        return (instant, zone) => convert('UTC', zone, instant);
      }),
    ],
  }),
  scalar({
    name: 'to_utc_timestamp',
    parameters: ['timestamp', 'zone'],
    summary:
      'Takes what a timestamp reads in UTC for the time on the clocks of a zone, and gives that moment.',
    examples: [["to_utc_timestamp('2024-07-01 12:00:00', 'Europe/Paris')", '"2024-07-01T10:00:00.000Z"']],
    signatures: [
      prepared([TIMESTAMP, STRING], TIMESTAMP, () => {
        const convert = converter();
        return (wall, zone) => convert(zone, 'UTC', wall);
      }),
    ],
  }),
  scalar({
    name: 'convert_timezone',
    parameters: ['from', 'to', 'time'],
    summary:
      "A wall-clock time in one zone as the time in another. With two arguments, the first zone is the query's.",
    examples: [
      ["convert_timezone('Europe/Paris', 'Asia/Tokyo', '2024-07-01 12:00:00')", '"2024-07-01T19:00:00.000"'],
    ],
    signatures: [
      prepared([STRING, STRING, TIMESTAMP_NTZ], TIMESTAMP_NTZ, converter),
      prepared([STRING, TIMESTAMP_NTZ], TIMESTAMP_NTZ, ({ settings }) => {
        const convert = converter();
        return (to, wall) => convert(settings.timeZone, to, wall);
      }),
    ],
  }),
];
