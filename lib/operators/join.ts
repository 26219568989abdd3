import { rowError } from '../errors/error.js';
import type { Backend } from '../evaluate/index.js';
import { layoutOf } from '../evaluate/layout.js';
import { type Join, outputOf } from '../tree/plan.js';
import type { Value } from '../values/value.js';
import { JoinIndex } from './join-index.js';
import { sizeOf } from './memory.js';
import type { Emit, OperatorContext, Row } from './operator.js';
import { conditionFor, place } from './stateless.js';

export interface HashJoin {
  /** Takes each right row. They all come before the first left row. */
  readonly hold: Emit;
  /** Gives what takes each left row. */
  probing(emit: Emit): Emit;
  unmatched(): Row[];
}

const INDEX_ENTRY_BYTES = 120;

export function hashJoin(join: Join, { settings, memory }: OperatorContext, backend: Backend): HashJoin {
  const [left, right] = join.children.map(outputOf);
  const conditions = join.type === 'mark' ? join.marks.map(({ expr }) => expr) : [join.condition];
  const indexes = conditions.map((condition) => new JoinIndex(condition, { left, right, settings, backend }));
  const tests = conditions.map((condition) =>
    conditionFor(condition, layoutOf([...left, ...right]), backend),
  );
  const pair: Value[] = [...left, ...right].map(() => null);
  const meets = (condition: number, other: Row): boolean =>
    tests[condition](place(other, pair, left.length)) === true;

  const lonely = new Set<Row>();
  const hold: Emit = (lent) => {
    const row = [...lent];
    for (const file of indexes.map((index) => index.prepare(row))) file();
    if (join.type === 'right' || join.type === 'full') lonely.add(row);
    memory.hold(sizeOf(row) + INDEX_ENTRY_BYTES * indexes.length, 'The held side of a join or subquery');
  };

  const marking = (emit: Emit): Emit => {
    const marked: Value[] = [...left, ...conditions].map(() => null);
    return (row) => {
      place(row, pair, 0);
      for (const [condition, index] of indexes.entries()) {
        marked[left.length + condition] = index.candidates(row).some((other) => meets(condition, other));
      }
      emit(place(row, marked, 0));
    };
  };

  const noMatch = right.map(() => null);
  const joining =
    (emit: Emit): Emit =>
    (row) => {
      place(row, pair, 0);
      let matched = false;
      for (const other of indexes[0].candidates(row)) {
        if (!meets(0, other)) continue;
        if (matched && join.type === 'single') throw tooManyRows();
        matched = true;
        lonely.delete(other);
        emit(pair);
        if (join.type === 'first') break;
      }
      if (!matched && join.type !== 'inner' && join.type !== 'right') emit(place(noMatch, pair, left.length));
    };

  const unmatched = (): Row[] => [...lonely].map((row) => [...left.map(() => null), ...row]);
  return { hold, unmatched, probing: join.type === 'mark' ? marking : joining };
}

function tooManyRows(): Error {
  return rowError(
    'SCALAR_SUBQUERY_TOO_MANY_ROWS',
    'A subquery that stands for one value gave more than one row.',
    {
      hint: 'Aggregate it, or give it ORDER BY and LIMIT 1.',
    },
  );
}
