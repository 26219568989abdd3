import type { WindowKernel, WindowRow } from '../../tree/kernels.js';
import { castsImplicitly, commonType } from '../../types/coercion.js';
import { isUntyped } from '../../types/traits.js';
import { INT, type SqlType } from '../../types/types.js';
import type { Value } from '../../values/value.js';
import {
  type CallSite,
  mismatch,
  requirePresent,
  type Signature,
  type WindowBinding,
} from '../definition.js';
import { ANY, nullable, optional } from '../parameters.js';
import { overOrdered, windowFunction } from './define.js';

const SAME_TYPE = "the value's type";

/** Finds the value at another row, or undefined where there is no such row. */
interface Finder<State = unknown> {
  init(): State;
  find(row: WindowRow, state: State): Value | undefined;
}

function atOffset(ahead: number): Finder {
  return {
    init: () => null,
    find(row) {
      const position = row.position + ahead;
      return position >= 0 && position < row.partitionSize ? row.argument(0, position) : undefined;
    },
  };
}

/** It remembers the last `n` values, so that it need not look back over a run of NULLs. */
function nthPresentBefore(n: number): Finder<{ ring: Value[]; seen: number }> {
  return {
    init: () => ({ ring: [], seen: 0 }),
    find(row, state) {
      const found = state.ring[state.seen % n];
      const value = row.argument(0, row.position);
      if (value !== null) state.ring[state.seen++ % n] = value;
      return found;
    },
  };
}

/** `counted` values stand from `from` up to `to`, and `last` is the last of them. */
interface Counted {
  from: number;
  to: number;
  counted: number;
  last: Value;
}

/** Finds the nth value of a range that only moves forward, reading each row at most twice. */
function nthInRange(
  n: number,
  ignoreNulls: boolean,
  startOf: (row: WindowRow) => number,
  endOf: (row: WindowRow) => number,
): Finder<Counted> {
  const counts = (value: Value): boolean => !ignoreNulls || value !== null;
  return {
    init: () => ({ from: 0, to: 0, counted: 0, last: null }),
    find(row, range) {
      const [start, end] = [startOf(row), endOf(row)];
      for (; range.from < Math.min(start, range.to); range.from++)
        if (counts(row.argument(0, range.from))) range.counted--;
      range.from = start;
      for (range.to = Math.max(range.to, start); range.counted < n && range.to < end; range.to++) {
        range.last = row.argument(0, range.to);
        if (counts(range.last)) range.counted++;
      }
      return range.counted === n ? range.last : undefined;
    },
  };
}

function finderFor(ahead: number, ignoreNulls: boolean): Finder {
  if (!ignoreNulls || ahead === 0) return atOffset(ahead);
  if (ahead < 0) return nthPresentBefore(-ahead);
  return nthInRange(
    ahead,
    true,
    (row) => row.position + 1,
    (row) => row.partitionSize,
  );
}

/** Spark casts the default to the value's type. Where either is untyped they meet as in `coalesce`. */
function typeWithDefault(call: CallSite): SqlType {
  const [type, , fallback = type] = call.types;
  const common = isUntyped(type) || isUntyped(fallback) ? commonType(type, fallback) : undefined;
  if (common) return common;
  if (castsImplicitly(fallback, type) && (type.kind !== 'void' || fallback.kind === 'void')) return type;
  throw mismatch(call, "a default of the value's type");
}

function shifted(direction: 1 | -1): Signature<WindowBinding> {
  return {
    parameters: [nullable(ANY), optional(INT), optional(nullable(ANY))],
    returns: SAME_TYPE,
    bind(call) {
      const ahead = direction * (call.types.length > 1 ? (requirePresent(call, 1) as number) : 1);
      const hasDefault = call.types.length > 2;
      const returns = typeWithDefault(call);
      const { init, find } = finderFor(ahead, call.ignoreNulls);
      const compute: WindowKernel['compute'] = (row, state) => {
        const value = find(row, state);
        if (value !== undefined) return value;
        return hasDefault ? row.argument(2, row.position) : null;
      };
      const kernel = {
        init,
        compute,
        ...(ahead > 0 ? { needsOrder: true } : { looksBack: Math.abs(ahead) }),
      };
      return { returns, casts: hasDefault ? [returns, undefined, returns] : [], kernel };
    },
  };
}

function bindNthValue(call: CallSite): WindowBinding {
  const n = requirePresent(call, 1) as number;
  if (n < 1) throw mismatch(call, 'a position of 1 or more');
  const { init, find }: Finder = nthInRange(
    n,
    call.ignoreNulls,
    (row) => row.frameStart,
    (row) => row.frameEnd,
  );
  return { returns: call.types[0], kernel: { init, compute: (row, state) => find(row, state) ?? null } };
}

export const offsets = [
  windowFunction({
    name: 'lag',
    parameters: ['value', 'offset', 'default'],
    summary:
      'The value `offset` rows back (1 unless given), or the default where there is none. It takes IGNORE NULLS.',
    examples: overOrdered('lag(x)', 'null; 10; 20; 20'),
    signatures: [shifted(-1)],
  }),
  windowFunction({
    name: 'lead',
    parameters: ['value', 'offset', 'default'],
    summary:
      'The value `offset` rows ahead (1 unless given), or the default where there is none. It takes IGNORE NULLS.',
    examples: overOrdered('lead(x, 2, 0)', '20; 30; 0; 0'),
    signatures: [shifted(1)],
  }),
  windowFunction({
    name: 'nth_value',
    parameters: ['value', 'n'],
    summary: "The value in the frame's nth row, from 1, or NULL where it has fewer. It takes IGNORE NULLS.",
    examples: overOrdered('nth_value(x, 2)', 'null; 20; 20; 20'),
    signatures: [{ parameters: [nullable(ANY), INT], returns: SAME_TYPE, bind: bindNthValue }],
  }),
];
