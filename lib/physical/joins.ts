import { JoinTable } from '../operators/join/table.js';
import { WaitingRows } from '../operators/join/waiting.js';
import { holdsVariant } from '../state/match-keys.js';
import { Share } from '../state/memory.js';
import {
  type Column,
  callOf,
  chain,
  columnsIn,
  type Expr,
  isVolatile,
  literal,
  readsOnly,
} from '../tree/expression.js';
import type { Join } from '../tree/plan.js';
import { termsOf } from '../tree/traverse.js';
import { isText } from '../types/traits.js';
import { BIGINT } from '../types/types.js';
import type { Detour, Instruction, MatchKey, Pipeline, Probe, Stage } from './plan.js';
import { ascending, sortSpec, stageOf } from './stages.js';
import { type Feed, helperColumn, Tail, unique } from './tail.js';

export const JOIN_HOLDER = 'The held side of a join or subquery';

/** A join on one condition. */
export interface HashJoin {
  readonly type: Join['type'];
  readonly condition: Expr;
  readonly mark?: Column;
  readonly left: readonly Column[];
  readonly right: readonly Column[];
}

/** The instructions of a join, in parts, since a recursion builds a table once for all its rounds. */
export interface JoinSteps {
  readonly building: Instruction[];
  readonly probing: Instruction[];
  readonly freeing: Instruction[];
}

export function joinSteps(join: HashJoin, feedLeft: Feed, feedRight: Feed, tail: Tail): JoinSteps {
  const { type, condition, mark, left, right } = join;
  const givesUnmatched = type === 'right' || type === 'full';
  const terms = termsOf('and', condition);
  const pairs = terms.map((term) => keyPair(term, join));
  const others = terms.filter((_, index) => !pairs[index]);
  const [gate, admission] = [nullTests(others, left), givesUnmatched ? [] : nullTests(others, right)];
  const residue = others.filter((term) => !gate.includes(term) && !admission.includes(term));
  const [leftKey, rightKey] = [0, 1].map((side) => pairs.flatMap((pair) => (pair ? [pair[side]] : [])));

  const mayDoubt = leftKey.some((part) => holdsVariant(part.type));
  const tested = mayDoubt ? condition : chain('and', residue);
  const values = unique([
    ...(mark ? [] : tail.neededOf(right)),
    ...columnsIn(tested).filter((column) => readsOnly(column, right)),
  ]);
  const spec = { width: values.length, givesUnmatched, keepsOne: mark !== undefined && values.length === 0 };
  const table: Stage = {
    kind: 'stage',
    name: 'Join table',
    key: { purpose: 'match', parts: rightKey },
    values,
    keepsOrigin: false,
    consumer: tail.sink,
    create: ({ memory }) => new JoinTable(spec, new Share(memory, JOIN_HOLDER)),
  };

  let detour: Detour | undefined;
  const probe: Probe = {
    kind: 'probe',
    type: type === 'right' ? 'inner' : type === 'full' ? 'left' : type,
    table,
    key: leftKey,
    gate: gate.length > 0 ? chain('and', gate) : undefined,
    condition: tested,
    residue: residue.length > 0 ? chain('and', residue) : undefined,
    mark,
    notesMatches: givesUnmatched,
    detour: () => {
      detour ??= detourOf(probe, join, tail);
      return detour;
    },
  };
  const held =
    admission.length > 0
      ? Tail.of(table).after({ kind: 'filter', condition: chain('and', admission) })
      : Tail.of(table);
  return {
    building: feedRight(held),
    probing: [
      ...feedLeft(tail.after(probe)),
      { kind: 'catch up', probe },
      ...(givesUnmatched ? [{ kind: 'run', pipeline: unmatchedOf(table, left, tail) } as const] : []),
    ],
    freeing: [{ kind: 'free', stage: table }],
  };
}

/** For an equality between something of the left row and something of the right, its two sides. */
function keyPair(term: Expr, { left, right }: HashJoin): [MatchKey, MatchKey] | undefined {
  const equality = isVolatile(term) ? undefined : callOf(term, '=', 'equal_null');
  const [ofLeft, ofRight] = [left, right].map((columns) =>
    equality?.children.find((side) => columnsIn(side).length > 0 && readsOnly(side, columns)),
  );
  if (!ofLeft || !ofRight) return undefined;
  const { type } = ofLeft;
  const uncast = (side: Expr): Expr =>
    (type.kind === 'variant' && !type.holds && callOf(side, 'cast')?.children[0]) || side;
  const meetsDate =
    type.kind === 'variant' && [ofLeft, ofRight].some((side) => uncast(side).type.kind === 'date');
  // Text has the same key as the VARIANT that holds it, and can be taken from the input's bytes.
  const keyOf = (side: Expr): MatchKey => ({
    expr: isText(uncast(side).type) && !meetsDate ? uncast(side) : side,
    type,
    nullMatches: equality?.name === 'equal_null',
    meetsDate,
  });
  return [keyOf(ofLeft), keyOf(ofRight)];
}

/** IN asks which rows of a side hold a NULL. Testing that first saves a look at every pair of rows. */
function nullTests(terms: readonly Expr[], side: readonly Column[]): Expr[] {
  const isNullTest = (term: Expr): boolean => termsOf('or', term).every((test) => callOf(test, 'isnull'));
  return terms.filter(
    (term) => isNullTest(term) && !isVolatile(term) && columnsIn(term).length > 0 && readsOnly(term, side),
  );
}

function unmatchedOf(table: Stage, left: readonly Column[], tail: Tail, ordinal?: Column): Pipeline {
  const nulls = tail.neededOf(left).map((column) => ({ column, expr: literal(column.type, null) }));
  return tail.afterComputing(nulls).from(table, [...table.values, ordinal]);
}

function detourOf(probe: Probe, { left, right, mark }: HashJoin, tail: Tail): Detour {
  const ordinal = helperColumn('ordinal', BIGINT);
  const joined = tail.neededOf([...left, ...(mark ? [mark] : right)]);
  const [sort] = stageOf(sortSpec(joined, [ascending(ordinal)], JOIN_HOLDER), tail);
  const matching = Tail.of(sort).after(probe);
  const values = matching.neededOf(left);
  const waiting: Stage = {
    kind: 'stage',
    name: 'Wait for the table',
    key: { purpose: 'match', parts: probe.key },
    values,
    keepsOrigin: false,
    consumer: tail.sink,
    create: ({ memory }) => new WaitingRows(values.length, new Share(memory, JOIN_HOLDER)),
  };
  return {
    waiting,
    matching: matching.from(waiting, [...values, ordinal]),
    unmatched: probe.notesMatches ? unmatchedOf(probe.table, left, Tail.of(sort), ordinal) : undefined,
    rest: tail.from(sort, joined),
  };
}
