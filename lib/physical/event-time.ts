// The stages that a watermark drives.
import { Grouping } from '../operators/aggregate/groups.js';
import { EventClock } from '../operators/event-time/clock.js';
import { ForgettingDistinct } from '../operators/event-time/forgetting.js';
import { Sessions } from '../operators/event-time/sessions.js';
import { Watermark } from '../operators/event-time/watermark.js';
import { WatermarkedGroups } from '../operators/event-time/windows.js';
import { Share } from '../state/memory.js';
import { type Aggregate, type Distinct, type EventTime, outputOf } from '../tree/plan.js';
import { callSpec, inputsOf, slotIn } from './aggregates.js';
import type { Stage } from './plan.js';
import { through } from './stages.js';
import { type Feed, unique } from './tail.js';

/** A window that closes frees its groups, so here each group keeps its own distinct values. */
export function closingWindows(feed: Feed, { keys, calls }: Aggregate, eventTime: EventTime): Feed {
  const { window, time, isLast, delay, isSession, isOrdered } = eventTime;
  return (tail) => {
    const shown = unique([...tail.neededOf(keys), window]);
    const values = unique([...shown, ...calls.flatMap(inputsOf), ...(isSession ? [] : [time, isLast])]);
    const spec = {
      width: values.length,
      shown: shown.length,
      hasKeys: true,
      calls: calls.map((call) => callSpec(call, values)),
    };
    const [windowAt, timeAt, isLastAt] = [window, time, isLast].map((column) => slotIn(values)(column).index);
    const create: Stage['create'] = ({ memory, backend, settings, clock }) => {
      const share = new Share(memory, 'GROUP BY');
      const watermark = new Watermark(delay, isOrdered ? new EventClock() : clock, settings);
      if (isSession) return new Sessions(spec, windowAt, share, watermark);
      const places = { window: windowAt, time: timeAt, isLast: isLastAt };
      return new WatermarkedGroups(new Grouping(spec, backend), places, share, watermark);
    };
    return through(
      {
        name: isSession ? 'Group by session' : 'Group by window',
        key: { purpose: 'equality', parts: isSession ? keys.filter((key) => key !== window) : keys },
        values,
        columns: [...shown, ...calls.map(({ column }) => column)],
        timing: isOrdered ? 'live' : 'refuses',
        followsWindows: isOrdered,
        create,
      },
      feed,
      tail,
    );
  };
}

export function forgettingKeys(
  feed: Feed,
  node: Distinct,
  { time, delay }: NonNullable<Distinct['watermark']>,
): Feed {
  return (tail) => {
    const values = unique([time, ...tail.neededOf(outputOf(node))]);
    const create: Stage['create'] = ({ memory, settings, clock }) =>
      new ForgettingDistinct(
        values.length,
        0,
        new Share(memory, 'DISTINCT'),
        new Watermark(delay, clock, settings),
      );
    const key = { purpose: 'equality', parts: node.keys ?? outputOf(node) } as const;
    return through(
      { name: 'Distinct within the watermark', key, values, timing: 'refuses', create },
      feed,
      tail,
    );
  };
}

/** Plans a node as if its input ended each time that time windows have closed: its own instructions are run then. */
export function perWindow(feed: Feed, plan: (feed: Feed) => Feed): Feed {
  return (tail) => {
    let entry = tail;
    const finishing = plan((own) => {
      entry = own;
      return [];
    })(tail);
    (entry.sink as Stage).perWindow = finishing;
    return [...feed(entry), ...finishing];
  };
}
