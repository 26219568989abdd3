import { didYouMean, excerpt } from '../errors/display.js';
import { queryError } from '../errors/error.js';
import type { Span } from '../errors/span.js';
import type { Syntax } from '../tree/syntax.js';
import { foldName } from '../types/traits.js';
import { STRING } from '../types/types.js';
import { literal } from './nodes.js';

export interface Argument {
  /** For `name => value`. */
  readonly name?: string;
  readonly value: Syntax;
}

/** By name, in order: each parameter's default, or undefined if it has none. */
type Parameters = Readonly<Record<string, string | null | undefined>>;

/** The functions that take named arguments in Spark, under Spark's names for them. */
const PARAMETERS: readonly (readonly [RegExp, Parameters])[] = [
  [/^mask$/, { str: undefined, upperChar: 'X', lowerChar: 'x', digitChar: 'n', otherChar: null }],
  [/^(?:pos)?explode(?:_outer)?$/, { collection: undefined }],
  [/^(?:inline|variant_explode)(?:_outer)?$/, { input: undefined }],
];

/** The arguments of a call, each at its position. */
export function inOrder(routine: string, args: readonly Argument[], span: Span): Syntax[] {
  const firstNamed = args.findIndex(({ name }) => name !== undefined);
  if (firstNamed < 0) return args.map(({ value }) => value);
  const parameters = PARAMETERS.find(([pattern]) => pattern.test(routine))?.[1];
  if (!parameters) {
    const hint = 'Give the arguments in order. "At least" is >=.';
    throw queryError('NAMED_PARAMETERS_NOT_SUPPORTED', `${excerpt(routine)} takes no named arguments.`, {
      span,
      hint,
    });
  }
  const names = Object.keys(parameters);
  const placed: (Syntax | undefined)[] = args.slice(0, firstNamed).map(({ value }) => value);
  for (const { name, value } of args.slice(firstNamed)) {
    const details = { span: value.span };
    if (name === undefined)
      throw queryError('UNEXPECTED_POSITIONAL_ARGUMENT', 'After a named argument, all need names.', details);
    const position = names.map(foldName).indexOf(foldName(name));
    if (position < 0) {
      const hint = didYouMean(name, names) ?? `It has ${names.join(', ')}.`;
      throw queryError('UNRECOGNIZED_PARAMETER_NAME', `${routine} has no parameter ${excerpt(name)}.`, {
        span,
        hint,
      });
    }
    if (placed[position])
      throw queryError(
        'DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT',
        `${names[position]} is given twice.`,
        details,
      );
    placed[position] = value;
  }
  return Object.entries(parameters).map(([name, fallback], position) => {
    const given = placed[position];
    if (given || fallback !== undefined) return given ?? literal(STRING, fallback ?? null, span);
    throw queryError('REQUIRED_PARAMETER_NOT_FOUND', `${routine} needs its argument ${name}.`, { span });
  });
}
