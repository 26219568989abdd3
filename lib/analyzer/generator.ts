import { queryError, SqlxError } from '../errors/error.js';
import { Overloads } from '../functions/binding/overloads.js';
import type { GeneratorBinding, GeneratorDefinition } from '../functions/definition.js';
import type { Column, Expr } from '../tree/expression.js';
import type { Generate, Plan } from '../tree/plan.js';
import type { CallSyntax, Syntax } from '../tree/syntax.js';
import type { Value } from '../values/value.js';
import type { BoundCall } from './builder.js';
import { definitionOf, resolveArguments } from './call.js';
import { at, type Context } from './context.js';
import type { Environment } from './expression.js';
import { forbid } from './stage.js';

/** A generator call, bound, with the columns that it adds. */
export interface Generator {
  readonly args: readonly Expr[];
  readonly columns: readonly Column[];
  plan(child: Plan, args: readonly Expr[]): Generate;
}

export function isGeneratorCall(syntax: Syntax, context: Context): syntax is CallSyntax {
  return syntax.kind === 'call' && at(syntax.span, () => definitionOf(syntax, context).kind === 'generator');
}

export function resolveGenerator(
  call: CallSyntax,
  aliases: readonly string[],
  outer: boolean,
  env: Environment,
): Generator {
  return at(call.span, () => {
    const definition = definitionOf(call, env.context);
    if (definition.kind !== 'generator') {
      throw queryError('UNSUPPORTED_GENERATOR', `${call.name} makes no rows.`, {
        hint: 'Use a generator, such as explode.',
      });
    }
    const { binding, args, strict } = bindForAliases(call, definition, aliases.length, env);
    forbid(args, ['window'], call.name);
    const columns = binding.columns.map(({ name, type }, index) =>
      env.context.builder.column(aliases[index] ?? name, type),
    );
    const kernel = (...values: Value[]) =>
      values.some((value, index) => value === null && strict[index]) ? [] : binding.kernel(...values);
    const node = {
      kind: 'generate',
      name: call.name,
      kernel,
      outer: outer || binding.outer === true,
      columns,
    } as const;
    return { args, columns, plan: (child, current) => ({ ...node, args: current, children: [child] }) };
  });
}

/** A VARIANT may be an array or an object. The number of aliases says which is meant. */
function bindForAliases(
  call: CallSyntax,
  definition: GeneratorDefinition,
  aliasCount: number,
  env: Environment,
): BoundCall<GeneratorBinding> {
  const { builder } = env.context;
  const given = resolveArguments(call, env);
  const overloads = builder.overloads(definition, call.name, given.length);
  const usual = builder.bind(overloads, given);
  if (aliasCount === 0 || usual.binding.columns.length === aliasCount) return usual;
  for (const candidate of overloads.candidates) {
    try {
      const other = builder.bind(new Overloads(call.name, [candidate]), given);
      if (other.binding.columns.length === aliasCount) return other;
    } catch (error) {
      if (!(error instanceof SqlxError)) throw error;
    }
  }
  const names = usual.binding.columns.map(({ name }) => name).join(', ');
  throw queryError(
    'UDTF_ALIAS_NUMBER_MISMATCH',
    `${call.name} gives the columns (${names}), but ${aliasCount} are named.`,
  );
}
