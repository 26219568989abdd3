import { withinTime } from '../errors/time-limit.js';
import { closureFor } from '../evaluate/closures.js';
import { layoutOf } from '../evaluate/layout.js';
import { evaluateWaiting, type RowCalls } from '../evaluate/suspend.js';
import { Awaiting } from '../operators/awaiting.js';
import type { Row } from '../operators/operator.js';
import { asyncCallsIn, columnsIn, isAsync } from '../tree/expression.js';
import { outputOf, type Project } from '../tree/plan.js';
import type { Stage } from './plan.js';
import { through } from './stages.js';
import { type Feed, unique } from './tail.js';

/** Rows under way for each call that may be: one slow answer then holds up no others. */
const ROWS_A_CALL = 4;

/** A projection that calls async functions. */
export function awaiting(feed: Feed, { items, children }: Project): Feed {
  const waiting = items.filter(({ expr }) => isAsync(expr));
  const exprs = waiting.map(({ expr }) => expr);
  const window = ROWS_A_CALL * Math.max(...exprs.flatMap(asyncCallsIn).map(({ concurrency }) => concurrency));
  return (given) => {
    const tail = given.afterComputing(items.filter((item) => !waiting.includes(item)));
    const values = unique([...tail.neededOf(outputOf(children[0])), ...exprs.flatMap(columnsIn)]);
    const create: Stage['create'] = ({ settings }) => {
      const evaluators = exprs.map((expr) => closureFor(expr, layoutOf(values)));
      const compute = (row: Row): Promise<Row> => {
        const calls: RowCalls = new Map();
        return Promise.all(
          evaluators.map((evaluate) =>
            evaluateWaiting(() => withinTime(settings.maxTime, 'row', () => evaluate(row)), calls),
          ),
        );
      };
      return new Awaiting(values.length, waiting.length, compute, window);
    };
    const columns = [...values, ...waiting.map(({ column }) => column)];
    return through({ name: 'Await', values, columns, timing: 'refuses', create }, feed, tail);
  };
}
