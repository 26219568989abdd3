import { queryError, SqlxError } from '../errors/error.js';
import { isTimeWindow } from '../tree/event-time.js';
import type { Expr } from '../tree/expression.js';
import type { Select, SelectItem } from '../tree/query.js';
import type { Syntax } from '../tree/syntax.js';
import { matchName } from '../types/traits.js';
import type { Entry } from './context.js';
import { at } from './context.js';
import { earlierAliases } from './earlier-aliases.js';
import { type Aliases, type Environment, resolve } from './expression.js';
import { pathOf } from './fields.js';
import { type Generator, isGeneratorCall, resolveGenerator } from './generator.js';
import { withNestedItem } from './nested-items.js';
import { Scope } from './scope.js';
import { expandStar } from './star.js';

export interface Output extends Entry<Expr> {
  /** What was typed for it, unless it came from a star. */
  readonly syntax?: Syntax | undefined;
  /** Whether it was named with AS. */
  readonly isAlias?: boolean;
  readonly replacing?: SelectItem['replacing'];
}

export interface SelectList {
  readonly outputs: readonly Output[];
  readonly generators: readonly Generator[];
}

export function resolveSelectList(select: Select, env: Environment): SelectList {
  const outputs: Output[] = [];
  const generators: Generator[] = [];
  const nested: [path: string[], Output][] = [];
  const aliasesAt = earlierAliases(select, outputs, env);
  for (const [position, { expression: syntax, aliases, fields, replacing }] of select.items.entries()) {
    const own = { ...env, aliases: aliasesAt(position) };
    const isAlias = aliases.length > 0;
    if (replacing === 'always') checkIsColumn(aliases[0], env);
    if (syntax.kind === 'star') {
      outputs.push(...expandStar(syntax, own));
    } else if (fields) {
      nested.push([[...aliases, ...fields], { name: aliases[0], value: resolve(syntax, own), syntax }]);
    } else if (isGeneratorCall(syntax, env.context) && !isTimeWindow(syntax.name)) {
      const generator = resolveGenerator(syntax, aliases, false, own);
      generators.push(generator);
      if (generator.open) outputs.push({ name: '*', value: generator.columns[0], open: {} });
      else
        outputs.push(
          ...generator.columns.map((value) => ({ name: value.name, value, syntax, isAlias, replacing })),
        );
    } else if (aliases.length > 1) {
      throw queryError(
        'MULTI_ALIAS_WITHOUT_GENERATOR',
        'Only a generator, such as explode, takes several aliases.',
        { span: syntax.span },
      );
    } else {
      const names = aliases.length === 1 ? { name: aliases[0] } : defaultNames(syntax, env.context.sql);
      outputs.push({ ...names, value: resolve(syntax, own), syntax, isAlias, replacing });
    }
  }
  const complete = nested.reduce(
    (list, [path, item]) =>
      at(item.syntax?.span ?? select.span, () => withNestedItem(list, path, item, env.context.builder)),
    settleNames(outputs),
  );
  return { outputs: complete, generators };
}

/** `|> SET` changes a column, and adds none. */
function checkIsColumn(name: string, { scope }: Environment): void {
  const own = new Scope(scope.entries);
  if (!own.find([name])) throw own.notFound([name], name, []);
}

/** As it was typed; a string by its value; a path by its last part, or in case of a clash by all of them. */
export function defaultNames(syntax: Syntax, sql: string): Pick<Output, 'name' | 'longName'> {
  const typed = sql.slice(syntax.span.start, syntax.span.end);
  if (syntax.kind === 'literal' && syntax.type.kind === 'string') return { name: syntax.value as string };
  if (syntax.kind === 'field') return { name: syntax.name, longName: typed };
  if (syntax.kind === 'call' && isTimeWindow(syntax.name)) return { name: syntax.name };
  if (syntax.kind === 'call' && syntax.label) return { name: syntax.label, longName: typed };
  if (syntax.kind !== 'name') return { name: typed };
  return {
    name: syntax.parts[syntax.parts.length - 1],
    longName: syntax.parts.length > 1 ? syntax.parts.join('.') : undefined,
  };
}

/** Gives clashing paths their long names, and moves each named item to the place of the column of `*` that it replaces. */
export function settleNames(listed: readonly Output[]): Output[] {
  const hasOpen = listed.some(({ open }) => open);
  const clashes = (output: Output): boolean =>
    listed.some((other) => other !== output && !other.open && other.name === output.name);
  const outputs = listed.map((output) => {
    if (!output.syntax) return output;
    if (output.replacing === 'never' || (output.replacing === 'fields' && !hasOpen))
      return { ...output, table: '' };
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

/** Where a name is both an alias and a column, and the preferred one has no such field, Spark takes the other. */
export function withEither<Result>(preferred: () => Result, other: () => Result): Result {
  try {
    return preferred();
  } catch (error) {
    const lacksField =
      error instanceof SqlxError &&
      ['FIELD_NOT_FOUND', 'INVALID_EXTRACT_BASE_FIELD_TYPE'].includes(error.code);
    if (!lacksField) throw error;
    try {
      return other();
    } catch {
      throw error;
    }
  }
}

/** The output that `GROUP BY 2` or `ORDER BY 2` means, if the key is such a number. */
export function byOrdinal(
  key: Syntax,
  outputs: readonly Output[],
  clause: 'GROUP' | 'ORDER',
): Expr | undefined {
  if (key.kind !== 'literal' || key.type.kind !== 'int') return undefined;
  return at(key.span, () => atPosition(key.value as number, outputs, clause)).value;
}

export function atPosition(position: number, columns: readonly Output[], clause: 'GROUP' | 'ORDER'): Output {
  const leading = columns.slice(0, Math.max(position, 0));
  const hasOpen = leading.some(({ open }) => open);
  if (position >= 1 && leading.length === position && !hasOpen) return columns[position - 1];
  const reason = hasOpen
    ? 'the fields of * have no fixed positions'
    : `the select list has ${columns.length}`;
  throw queryError(`${clause}_BY_POS_OUT_OF_RANGE`, `There is no column ${position}: ${reason}.`);
}
