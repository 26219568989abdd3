import { queryError, SqlxError } from '../../errors/error.js';
import { castsImplicitly } from '../../types/coercion.js';
import { isDatetime, isText, isUntyped, sameType, typeKey, typeLabel } from '../../types/traits.js';
import { BIGINT, DOUBLE, NUMBER, type SqlType, STRING } from '../../types/types.js';
import type { Signature } from '../definition.js';
import { type Accepted, LAMBDA, type Parameter } from '../parameters.js';

/** An argument's type. A lambda has none until its function gives its parameters theirs. */
export type ArgumentType = SqlType | 'lambda';

/** The parameter that one argument meets. */
export interface Position {
  readonly accepted: Accepted;
  /** Whether a NULL here makes the result NULL. */
  readonly strict: boolean;
}

export interface Candidate<Bound> {
  readonly signature: Signature<Bound>;
  readonly positions: readonly Position[];
}

export interface Choice<Bound> extends Candidate<Bound> {
  /** What each argument is cast to. */
  readonly types: readonly SqlType[];
}

function arityOf(parameters: readonly Parameter[]): [least: number, most: number] {
  const required = parameters.filter(({ kind }) => kind !== 'optional' && kind !== 'rest').length;
  return [required, parameters.at(-1)?.kind === 'rest' ? Infinity : parameters.length];
}

export function positionOf(parameter: Parameter): Position {
  const single = parameter.kind === 'optional' || parameter.kind === 'rest' ? parameter.inner : parameter;
  return single.kind === 'nullable'
    ? { accepted: single.inner, strict: false }
    : { accepted: single, strict: true };
}

export function labelOf(accepted: Accepted): string {
  return accepted.kind === 'class' ? accepted.label : typeLabel(accepted);
}

/** The signatures of one function that take a call's number of arguments, and the choice among them. */
export class Overloads<Bound> {
  private readonly choices = new Map<string, Choice<Bound> | SqlxError>();

  constructor(
    readonly name: string,
    readonly candidates: readonly Candidate<Bound>[],
  ) {}

  static taking<Bound>(
    count: number,
    name: string,
    signatures: readonly Signature<Bound>[],
  ): Overloads<Bound> {
    const arities = signatures.map(({ parameters }) => arityOf(parameters));
    const fitting = signatures.filter((_, index) => arities[index][0] <= count && count <= arities[index][1]);
    if (fitting.length === 0) throw wrongArgumentCount(name, arities, count);
    const candidates = fitting.map((signature) => {
      const declared = signature.parameters.map(positionOf);
      return {
        signature,
        positions: Array.from(
          { length: count },
          (_, index) => declared[Math.min(index, declared.length - 1)],
        ),
      };
    });
    return new Overloads(name, candidates);
  }

  /** The candidate that needs the fewest casts, and of those the first. */
  choose(given: readonly ArgumentType[]): Choice<Bound> {
    const key = given.map((type) => (type === 'lambda' ? type : typeKey(type))).join();
    const choice =
      this.choices.get(key) ??
      cheapest(this.candidates, given) ??
      noSignatureFits(this.name, this.candidates, given);
    this.choices.set(key, choice);
    if (choice instanceof SqlxError) throw choice;
    return choice;
  }
}

export function wrongArgumentCount(
  name: string,
  arities: readonly (readonly [number, number])[],
  count: number,
): SqlxError {
  const spelt = arities.map(([least, most]) => {
    if (most === Infinity) return `${least} or more`;
    return least === most ? `${least}` : `${least} to ${most}`;
  });
  const wanted = [...new Set(spelt)].join(' or ');
  return queryError(
    'WRONG_NUM_ARGS',
    `${name} takes ${wanted} argument${wanted === '1' ? '' : 's'}, but got ${count}.`,
  );
}

export function takesAsItIs(accepted: Accepted, type: SqlType): boolean {
  if (accepted.kind === 'class') return accepted.accepts(type);
  return (
    sameType(accepted, type) || (accepted.kind === 'variant' && !accepted.holds && type.kind === 'variant')
  );
}

/** What an argument is cast to for a parameter, or undefined where it does not fit. */
export function targetOf(accepted: Accepted, type: ArgumentType): SqlType | undefined {
  if (type === 'lambda' || accepted === LAMBDA)
    return type === 'lambda' && accepted === LAMBDA ? LAMBDA.fromNull : undefined;
  if (takesAsItIs(accepted, type)) return type;
  if (accepted.kind !== 'class') {
    if (sameType(accepted, NUMBER)) return isUntyped(type) ? NUMBER : undefined;
    return castsImplicitly(type, accepted) ? accepted : undefined;
  }
  if (type.kind === 'void') return accepted.fromNull;
  if (type.kind === 'variant') {
    return accepted.fromVariant ?? [DOUBLE, BIGINT, STRING].find(accepted.accepts) ?? accepted.fromNull;
  }
  if (type.kind === 'cell') {
    const time = accepted.fromVariant && isDatetime(accepted.fromVariant) ? accepted.fromVariant : undefined;
    return accepted.fromString ?? [STRING, BIGINT].find(accepted.accepts) ?? time;
  }
  return isText(type) ? accepted.fromString : undefined;
}

function cheapest<Bound>(
  candidates: readonly Candidate<Bound>[],
  given: readonly ArgumentType[],
): Choice<Bound> | undefined {
  let best: Choice<Bound> | undefined;
  let leastCost = Infinity;
  for (const candidate of candidates) {
    const types = given.map((type, index) => targetOf(candidate.positions[index].accepted, type));
    if (!types.every((type) => type !== undefined)) continue;
    const cost = types.reduce((sum, type, index) => sum + castCost(given[index], type), 0);
    if (cost < leastCost) [best, leastCost] = [{ ...candidate, types }, cost];
  }
  return best;
}

function castCost(from: ArgumentType, to: SqlType): number {
  if (from === 'lambda' || sameType(from, to) || (isText(from) && isText(to))) return 0;
  // NUMBER loses nothing, where any other cast of an untyped value might.
  return sameType(to, NUMBER) ? 0.5 : 1;
}

const MOST_LISTED = 6;

function noSignatureFits<Bound>(
  name: string,
  candidates: readonly Candidate<Bound>[],
  given: readonly ArgumentType[],
): SqlxError {
  const listed = (labels: string[]): string =>
    `(${labels.slice(0, MOST_LISTED).join(', ')}${labels.length > MOST_LISTED ? ', …' : ''})`;
  const wanted = [
    ...new Set(candidates.map(({ positions }) => listed(positions.map(({ accepted }) => labelOf(accepted))))),
  ];
  const got = listed(given.map((type) => (type === 'lambda' ? LAMBDA.label : typeLabel(type))));
  const code =
    given.includes('lambda') && !wanted.join().includes(LAMBDA.label)
      ? 'INVALID_LAMBDA_FUNCTION_CALL'
      : 'DATATYPE_MISMATCH';
  const others = wanted.length > MOST_LISTED ? ' and others' : '';
  return queryError(
    code,
    `${name} takes ${wanted.slice(0, MOST_LISTED).join(' or ')}${others}, but got ${got}.`,
  );
}
