import { queryError } from '../errors/error.js';
import { constantValue } from '../evaluate/index.js';
import { listType } from '../functions/predicate/membership.js';
import { chain, type Expr, isVolatile, literal, splitPath, variable } from '../tree/expression.js';
import type { CaseSyntax, ListTestSyntax, Syntax } from '../tree/syntax.js';
import { commonTypeOf } from '../types/coercion.js';
import { isUntyped, typeLabel } from '../types/traits.js';
import { VARIANT } from '../types/types.js';
import type { Variant } from '../values/value.js';
import { arrayIn } from '../values/variant.js';
import type { Builder } from './builder.js';
import { resolveArguments } from './call.js';
import { type Environment, resolve, resolveCondition } from './expression.js';

/** Builds something that uses a value several times, but computes it once. */
function withValue(value: Expr, build: (value: Expr) => Expr): Expr {
  if (splitPath(value).base.children.length === 0 && !isVolatile(value)) return build(value);
  // No name in a query can be this one, and the parts that the query wrote never refer to it.
  const name = '\0value';
  const body = build(variable(name, value.type));
  return { kind: 'let', name, type: body.type, children: [value, body] };
}

/** The expressions, cast to their common type. */
export function unify(
  builder: Builder,
  exprs: readonly Expr[],
  what: string,
  code = 'DATATYPE_MISMATCH',
): Expr[] {
  const types = exprs.map(({ type }) => type);
  const common = commonTypeOf(types);
  if (common) return exprs.map((expr) => builder.cast(expr, common));
  throw queryError(
    code,
    `${what} must have a common type, but are ${[...new Set(types.map(typeLabel))].join(' and ')}.`,
  );
}

export function resolveBetween(operands: readonly Syntax[], env: Environment): Expr {
  const { builder } = env.context;
  const [tested, low, high] = operands.map((operand) => resolve(operand, env));
  return withValue(tested, (value) =>
    chain('and', [builder.call('>=', [value, low]), builder.call('<=', [value, high])]),
  );
}

export function resolveCoalesce(choices: readonly Syntax[], env: Environment): Expr {
  const children = unify(
    env.context.builder,
    resolveArguments({ children: choices }, env),
    'The values to choose from',
  );
  return { kind: 'coalesce', type: children[0].type, children };
}

export function resolveCase({ children, hasOperand }: CaseSyntax, env: Environment): Expr {
  const { builder } = env.context;
  const branches = children.slice(hasOperand ? 1 : 0);
  const isWhen = (index: number): boolean => index % 2 === 0 && index < branches.length - 1;
  const build = (test: (when: Syntax) => Expr): Expr => {
    const outcomes = branches.filter((_, index) => !isWhen(index)).map((outcome) => resolve(outcome, env));
    const results = unify(builder, outcomes, 'The results of the branches');
    const resolved = branches.map((branch, index) => (isWhen(index) ? test(branch) : results[index >> 1]));
    return { kind: 'case', type: results[0].type, children: resolved };
  };
  if (!hasOperand) return build((when) => resolveCondition(when, env, 'A branch'));
  return withValue(resolve(children[0], env), (operand) =>
    build((when) => builder.call('=', [operand, resolve(when, env)])),
  );
}

/** A list of constants is one node that holds them all. Any other list is a chain of single tests. */
export function resolveListTest({ test, children }: ListTestSyntax, env: Environment): Expr {
  const { builder } = env.context;
  const operands = children.flatMap((child, index) =>
    index > 0 ? membersOf(child, env) : resolve(child, env),
  );
  const [tested, ...members] = test === 'in' ? inOneType(builder, operands) : operands;
  if (members.every((member) => constantValue(member) !== undefined))
    return builder.call(test, [tested, ...members]);

  const words = test.split(' ');
  const single = (value: Expr, member: Expr): Expr => {
    const match = builder.call(test === 'in' ? '=' : words[words.length - 2], [value, member]);
    return words[0] === 'not' ? builder.call('not', [match]) : match;
  };
  return withValue(tested, (value) =>
    chain(
      words.includes('all') ? 'and' : 'or',
      members.map((member) => single(value, member)),
    ),
  );
}

/** A parameter that holds an array stands for all its elements, as in `id IN (:ids)`. */
function membersOf(syntax: Syntax, env: Environment): Expr[] {
  if (syntax.kind === 'star') return resolveArguments({ children: [syntax] }, env);
  const member = resolve(syntax, env);
  const isVariant =
    syntax.kind === 'parameter' && member.kind === 'literal' && member.type.kind === 'variant';
  const elements = isVariant ? arrayIn(member.value as Variant) : undefined;
  return elements?.map((element) => literal(VARIANT, element)) ?? [member];
}

function inOneType(builder: Builder, operands: readonly Expr[]): readonly Expr[] {
  const type = listType({ name: 'IN', types: operands.map((operand) => operand.type) });
  return isUntyped(type) ? operands : operands.map((operand) => builder.cast(operand, type));
}
