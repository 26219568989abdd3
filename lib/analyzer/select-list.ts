import { queryError } from '../errors/error.js';
import type { Expr } from '../tree/expression.js';
import type { SelectItem } from '../tree/query.js';
import type { Syntax } from '../tree/syntax.js';
import { matchName } from '../types/traits.js';
import type { Entry } from './context.js';
import { type Aliases, type Environment, resolve } from './expression.js';
import { pathOf } from './fields.js';
import { type Generator, isGeneratorCall, resolveGenerator } from './generator.js';
import { expandStar } from './star.js';

export interface Output extends Entry<Expr> {
  /** What was typed for it, unless it came from a star. */
  readonly syntax?: Syntax | undefined;
}

export interface SelectList {
  readonly outputs: readonly Output[];
  readonly generators: readonly Generator[];
}

export function resolveSelectList(items: readonly SelectItem[], env: Environment): SelectList {
  const outputs: Output[] = [];
  const generators: Generator[] = [];
  for (const { expression: syntax, aliases } of items) {
    // As in Spark, an item may use an earlier item's alias, where no column has that name.
    const own = { ...env, aliases: aliasesOf(outputs, env, (_, column) => !column) };
    if (syntax.kind === 'star') {
      outputs.push(...expandStar(syntax, own));
    } else if (isGeneratorCall(syntax, env.context) && syntax.name !== 'window') {
      const generator = resolveGenerator(syntax, aliases, false, own);
      generators.push(generator);
      outputs.push(...generator.columns.map((value) => ({ name: value.name, value, syntax })));
    } else if (aliases.length > 1) {
      throw queryError(
        'MULTI_ALIAS_WITHOUT_GENERATOR',
        'Only a generator, such as explode, takes several aliases.',
        { span: syntax.span },
      );
    } else {
      const names = aliases.length === 1 ? { name: aliases[0] } : defaultNames(syntax, env.context.sql);
      outputs.push({ ...names, value: resolve(syntax, own), syntax });
    }
  }
  return { outputs: settleNames(outputs), generators };
}

/** As it was typed; a string by its value; a path by its last part, or in case of a clash by all of them. */
export function defaultNames(syntax: Syntax, sql: string): Pick<Output, 'name' | 'longName'> {
  const typed = sql.slice(syntax.span.start, syntax.span.end);
  if (syntax.kind === 'literal' && syntax.type.kind === 'string') return { name: syntax.value as string };
  if (syntax.kind === 'field') return { name: syntax.name, longName: typed };
  if (syntax.kind === 'call' && syntax.name === 'window') return { name: 'window' };
  if (syntax.kind !== 'name') return { name: typed };
  return {
    name: syntax.parts[syntax.parts.length - 1],
    longName: syntax.parts.length > 1 ? syntax.parts.join('.') : undefined,
  };
}

/** Gives clashing paths their long names, and moves each named item to the place of the column of `*` that it replaces. */
export function settleNames(listed: readonly Output[]): Output[] {
  const clashes = (output: Output): boolean =>
    listed.some((other) => other !== output && !other.open && other.name === output.name);
  const outputs = listed.map((output) => {
    if (!output.syntax) return output;
    return output.longName && clashes(output)
      ? { ...output, name: output.longName, longName: undefined }
      : { ...output, replaces: true };
  });
  const starred = outputs.filter(({ syntax, open }) => !syntax && !open);
  const replacements = new Map<Output, Output>();
  for (const output of starred.length > 0
    ? outputs.filter(({ syntax, replaces, longName }) => syntax && replaces && !longName)
    : []) {
    const matches = matchName(starred, output.name);
    if (matches.length === 1 && !replacements.has(matches[0])) replacements.set(matches[0], output);
  }
  const moved = new Set(replacements.values());
  return outputs.filter((output) => !moved.has(output)).map((output) => replacements.get(output) ?? output);
}

type Preference = (output: Output, column: Parameters<Aliases['resolve']>[1]) => boolean;

/** The outputs as aliases. `prefer` says whether one wins over the column that the same name finds. */
export function aliasesOf(outputs: readonly Output[], { context }: Environment, prefer: Preference): Aliases {
  return {
    get names() {
      return outputs.filter(({ open }) => !open).map(({ name }) => name);
    },
    resolve([name, ...path], column) {
      const [output] = matchName(
        outputs.filter(({ open }) => !open),
        name,
      );
      return output && prefer(output, column) ? pathOf(context.builder, output.value, path) : undefined;
    },
  };
}

/** The output that `GROUP BY 2` or `ORDER BY 2` means, if the key is such a number. */
export function byOrdinal(
  key: Syntax,
  outputs: readonly Output[],
  clause: 'GROUP' | 'ORDER',
): Expr | undefined {
  if (key.kind !== 'literal' || key.type.kind !== 'int') return undefined;
  const position = key.value as number;
  const leading = outputs.slice(0, Math.max(position, 0));
  if (position >= 1 && leading.length === position && !leading.some(({ open }) => open))
    return outputs[position - 1].value;
  const reason = leading.some(({ open }) => open)
    ? 'the fields of * have no fixed positions'
    : `the select list has ${outputs.length}`;
  throw queryError(`${clause}_BY_POS_OUT_OF_RANGE`, `There is no column ${position}: ${reason}.`, {
    span: key.span,
  });
}
