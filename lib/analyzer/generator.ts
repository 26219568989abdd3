import { queryError, SqlxError } from '../errors/error.js';
import { Overloads } from '../functions/binding/overloads.js';
import type { GeneratorBinding, GeneratorDefinition } from '../functions/definition.js';
import { builtInCall, type Column, type Expr } from '../tree/expression.js';
import type { Kernel } from '../tree/kernels.js';
import { extend, type Generate, type Plan } from '../tree/plan.js';
import type { CallSyntax, Syntax } from '../tree/syntax.js';
import { VARIANT } from '../types/types.js';
import { FieldWatch } from '../values/traps/missing-field.js';
import type { List, Value, Variant } from '../values/value.js';
import { objectIn } from '../values/variant.js';
import type { BoundCall, Builder } from './builder.js';
import { definitionOf, resolveArguments } from './call.js';
import { at, type Context, type Entry, type Relation } from './context.js';
import type { Environment } from './expression.js';
import { forbid } from './stage.js';

/** A generator call, bound, with the columns that it adds. */
export interface Generator {
  readonly args: readonly Expr[];
  readonly columns: readonly Column[];
  /** Whether its one column is an open record. */
  readonly open: boolean;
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
    const { binding: bound, args, strict } = bindForAliases(call, definition, aliases.length, env);
    const binding = bound.open && aliases.length > 0 ? pickingFields(bound, aliases) : bound;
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
    return {
      args,
      columns,
      open: binding.open === true,
      plan: (child, current) => ({ ...node, args: current, children: [child] }),
    };
  });
}

/** The fields of an open record have no fixed positions, so aliases pick them by name. */
function pickingFields(
  { outer = false, kernel }: GeneratorBinding,
  names: readonly string[],
): GeneratorBinding {
  const watch = new FieldWatch();
  const readers = names.map((name) => watch.reader(name, name));
  const fieldsOf = ([record]: List): List => readers.map((read) => record && read(record as Variant));
  return {
    columns: names.map((name) => ({ name, type: VARIANT })),
    outer,
    *kernel(...values) {
      for (const row of kernel(...values)) yield fieldsOf(row);
    },
  };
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
  if (aliasCount === 0 || usual.binding.open || usual.binding.columns.length === aliasCount) return usual;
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

/** A lateral view's open record. A bare name means its field, or else that of the records before it. */
export function besideRecords(
  plan: Plan,
  entries: readonly Entry[],
  value: Column,
  qualifier: string | undefined,
  builder: Builder,
): Relation {
  const records = [...entries.filter(({ open }) => open).map((entry) => entry.value), value];
  const overlay = (...objects: (Variant | null)[]): Variant =>
    new Map(objects.flatMap((object) => [...((object === null ? undefined : objectIn(object)) ?? [])]));
  const expr = builtInCall('overlay records', VARIANT, records, overlay as Kernel, { strict: false });
  const overlaid = builder.column('record', VARIANT);
  return {
    plan: extend(plan, [{ column: overlaid, expr }]),
    entries: [...entries, { name: '*', value, qualifier, open: { overlaid } }],
  };
}
