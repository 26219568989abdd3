import { queryError } from '../errors/error.js';
import { wrongArgumentCount } from '../functions/binding/overloads.js';
import type { Definition, ScalarDefinition } from '../functions/definition.js';
import type { Parameter } from '../functions/parameters.js';
import { LAMBDA } from '../functions/parameters.js';
import { BUILT_INS } from '../functions/registry.js';
import { isTimeWindow } from '../tree/event-time.js';
import { type Expr, variable } from '../tree/expression.js';
import { printSyntax } from '../tree/print-syntax.js';
import type { SortItem } from '../tree/query.js';
import type { CallSyntax, LambdaSyntax, Syntax } from '../tree/syntax.js';
import { foldName } from '../types/traits.js';
import { absentFunction } from './absent-functions.js';
import { deferAggregate } from './aggregation.js';
import type { PendingLambda } from './builder.js';
import type { Context, Entry } from './context.js';
import { type Environment, resolve } from './expression.js';
import { recordOf } from './record.js';
import { deferredIn } from './stage.js';
import { expandStar } from './star.js';
import { ownedOrOuter } from './subquery.js';
import { deferWindow } from './windowing.js';

export function definitionOf({ name }: CallSyntax, { catalog }: Context): Definition {
  const definition = catalog.functions.get(name) ?? BUILT_INS.get(name);
  if (definition) return definition;
  throw absentFunction(name, [...catalog.functions.keys(), ...BUILT_INS.keys()]);
}

export function resolveCall(call: CallSyntax, env: Environment): Expr {
  const definition = definitionOf(call, env.context);
  checkClauses(call, definition);
  switch (definition.kind) {
    case 'aggregate':
    case 'window':
      if (call.over) return deferWindow(call, call.over, definition, env);
      if (definition.kind === 'aggregate')
        return ownedOrOuter(deferAggregate(call, definition, env), env.context);
      throw queryError('WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE', `${call.name} needs OVER (…).`);
    case 'generator':
      if (isTimeWindow(call.name) && env.timeWindow) return env.timeWindow;
      throw queryError(
        'UNSUPPORTED_GENERATOR',
        `${call.name} makes rows, so it cannot be inside an expression.`,
        {
          hint: 'Make it a whole item of the select list, or use LATERAL VIEW.',
        },
      );
    case 'macro': {
      const [least, most] = definition.arity;
      const count = call.children.length;
      if (count < least || count > most) throw wrongArgumentCount(call.name, [definition.arity], count);
      return resolve(definition.expand(call.children, call.span), env);
    }
    case 'scalar':
      return resolveScalar(call, definition, env);
  }
}

function resolveScalar(call: CallSyntax, definition: ScalarDefinition, env: Environment): Expr {
  const { builder } = env.context;
  const takesLambda = (index: number): boolean =>
    definition.signatures.some(({ parameters }) => isLambda(parameters[index])) &&
    definition.signatures.every(({ parameters }) => isLambda(parameters[index] ?? LAMBDA));
  const named = call.children.flatMap(
    (child, index): (Entry<Expr> | { name: string; value: PendingLambda })[] => {
      if (child.kind === 'star') return expandStar(child, env);
      if (child.kind === 'lambda') return [{ name: '', value: pending(child, env) }];
      if (takesLambda(index)) return [{ name: '', value: ignoringParameters(child, env) }];
      return [{ name: labelOf(child), value: resolve(child, env), replaces: true }];
    },
  );
  const entries = named.filter((part): part is Entry<Expr> => part.value.kind !== 'pending lambda');
  // Which fields `*` has is known only row by row, so that struct is a VARIANT object.
  if (call.name === 'struct' && entries.some(({ open }) => open)) return recordOf(builder, entries);
  const args = named.map(({ value }) => value);
  const bound = builder.scalarCall(definition, call.name, args, {
    label: labelsOf(named.map(({ name }) => name)),
  });
  // `typeof(max(a))` takes in only its argument's type, but still makes the query one of groups.
  const [dropped] = deferredIn(
    entries.slice(bound.children.length).map(({ value }) => value),
    'aggregate',
  );
  return dropped ? { kind: 'let', name: '\0unused', type: bound.type, children: [dropped, bound] } : bound;
}

/** A function of its own, so that a kernel that keeps it does not keep the whole analysis. */
function labelsOf(names: readonly string[]): (index: number) => string | undefined {
  return (index) => names[index] || undefined;
}

/** The arguments of a function that takes no lambda. */
export function resolveArguments({ children }: Pick<CallSyntax, 'children'>, env: Environment): Expr[] {
  return children.flatMap((child) =>
    child.kind === 'star' ? expandStar(child, env).map(({ value }) => value) : resolve(child, env),
  );
}

export function labelOf(syntax: Syntax): string {
  if (syntax.kind === 'name') return syntax.parts[syntax.parts.length - 1];
  const key = syntax.kind === 'index' ? syntax.children[1] : undefined;
  if (key?.kind === 'literal' && typeof key.value === 'string') return key.value;
  if (syntax.kind === 'call') return syntax.label ?? '';
  return syntax.kind === 'alias' || syntax.kind === 'field' ? syntax.name : '';
}

function pending(lambda: LambdaSyntax, env: Environment): PendingLambda {
  const names = lambda.parameters.map(foldName);
  const fault = (reason: string): Error =>
    queryError('INVALID_LAMBDA_FUNCTION_CALL', reason, { span: lambda.span });
  if (new Set(names).size < names.length) throw fault('The parameters of a lambda need different names.');
  return {
    kind: 'pending lambda',
    arity: names.length,
    resolve(types) {
      if (types.length !== names.length)
        throw fault(`This lambda has ${names.length} parameters, but is given ${types.length}.`);
      const variables = new Map(env.variables);
      for (const [index, name] of names.entries()) variables.set(name, variable(name, types[index]));
      const body = resolve(lambda.children[0], { ...env, variables });
      return { kind: 'lambda', parameters: names, type: body.type, children: [body] };
    },
  };
}

function isLambda(parameter: Parameter | undefined): boolean {
  return (
    parameter === LAMBDA || (parameter !== undefined && 'inner' in parameter && parameter.inner === LAMBDA)
  );
}

/** In a lambda's place, Spark takes any other expression for the body of one. */
function ignoringParameters(syntax: Syntax, env: Environment): PendingLambda {
  const body = resolve(syntax, env);
  return {
    kind: 'pending lambda',
    resolve: (types) => ({
      kind: 'lambda',
      parameters: types.map((_, index) => `\0${index}`),
      type: body.type,
      children: [body],
    }),
  };
}

const TAKE_WITHIN_GROUP = ['percentile_cont', 'percentile_disc', 'mode', 'listagg', 'string_agg'];
const TAKE_IGNORE_NULLS = [
  'first',
  'first_value',
  'last',
  'last_value',
  'any_value',
  'lag',
  'lead',
  'nth_value',
];

function checkClauses(call: CallSyntax, { kind }: Definition): void {
  const refused = [
    call.distinct && kind !== 'aggregate' && 'DISTINCT',
    call.filter && kind !== 'aggregate' && 'FILTER',
    call.over && kind !== 'aggregate' && kind !== 'window' && 'OVER',
    call.withinGroup && !TAKE_WITHIN_GROUP.includes(call.name) && 'WITHIN GROUP',
    call.ignoreNulls && !TAKE_IGNORE_NULLS.includes(call.name) && 'IGNORE NULLS',
  ].find(Boolean);
  if (refused) throw queryError('INVALID_SQL_SYNTAX', `${call.name} does not take ${refused}.`);
  if (call.name === 'count' && call.children.length === 0)
    throw wrongArgumentCount('count', [[1, Infinity]], 0);
  const isArgument = ({ expression }: SortItem): boolean =>
    printSyntax(expression) === printSyntax(call.children[0]);
  if (
    call.distinct &&
    call.withinGroup &&
    (call.children.length === 0 || !call.withinGroup.every(isArgument))
  ) {
    throw queryError(
      'INVALID_WITHIN_GROUP_EXPRESSION',
      'With DISTINCT, WITHIN GROUP can order only by the first argument.',
    );
  }
}
