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

/** Gives the value at another row, or undefined where there is no such row. */
type Finder = (row: WindowRow) => Value | undefined;

function atOffset(ahead: number): Finder {
  return (row) => {
    const position = row.position + ahead;
    return position >= 0 && position < row.partitionSize ? row.argument(0, position) : undefined;
  };
}

/** It remembers the last `n` values, so that it need not look back over a run of NULLs. */
function nthPresentBefore(n: number): Finder {
  const ring: Value[] = [];
  let seen = 0;
  return (row) => {
    const found = ring[seen % n];
    const value = row.argument(0, row.position);
    if (value !== null) ring[seen++ % n] = value;
    return found;
  };
}

/** Finds the nth value of a range that only moves forward, reading each row at most twice. */
function nthInRange(
  n: number,
  ignoreNulls: boolean,
): (row: WindowRow, start: number, end: number) => Value | undefined {
  // `counted` values stand from `from` up to `to`, and `last` is the last of them.
  let [from, to, counted] = [0, 0, 0];
  let last: Value = null;
  const counts = (value: Value): boolean => !ignoreNulls || value !== null;
  return (row, start, end) => {
    for (; from < Math.min(start, to); from++) if (counts(row.argument(0, from))) counted--;
    from = start;
    for (to = Math.max(to, start); counted < n && to < end; to++) {
      last = row.argument(0, to);
      if (counts(last)) counted++;
    }
    return counted === n ? last : undefined;
  };
}

function finderFor(ahead: number, ignoreNulls: boolean): Finder {
  if (!ignoreNulls || ahead === 0) return atOffset(ahead);
  if (ahead < 0) return nthPresentBefore(-ahead);
  const nth = nthInRange(ahead, true);
  return (row) => nth(row, row.position + 1, row.partitionSize);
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
      const start: WindowKernel['start'] = () => {
        const find = finderFor(ahead, call.ignoreNulls);
        return (row) => {
          const value = find(row);
          if (value !== undefined) return value;
          return hasDefault ? row.argument(2, row.position) : null;
        };
      };
      const kernel = ahead > 0 ? { start, needsOrder: true } : { start, looksBack: Math.abs(ahead) };
      return { returns, casts: hasDefault ? [returns, undefined, returns] : [], kernel };
    },
  };
}

function bindNthValue(call: CallSite): WindowBinding {
  const n = requirePresent(call, 1) as number;
  if (n < 1) throw mismatch(call, 'a position of 1 or more');
  const start: WindowKernel['start'] = () => {
    const nth = nthInRange(n, call.ignoreNulls);
    return (row) => nth(row, row.frameStart, row.frameEnd) ?? null;
  };
  return { returns: call.types[0], kernel: { start } };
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
