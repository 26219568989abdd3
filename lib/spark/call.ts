import { definitionOf, labelOf } from '../analyzer/call.js';
import { type Environment, resolve } from '../analyzer/expression.js';
import { SqlxError } from '../errors/error.js';
import { wantsNumber } from '../functions/binding/dispatch.js';
import type { Definition } from '../functions/definition.js';
import { isTimeWindow } from '../tree/event-time.js';
import { callOf, type Expr } from '../tree/expression.js';
import type { CallSyntax, LambdaSyntax, Syntax } from '../tree/syntax.js';
import { isDatetime, isInterval, isNested, isUntyped, sameType } from '../types/traits.js';
import { CELL, INT, NUMBER, type SqlType, STRING } from '../types/types.js';
import { inOneKind, inspected, operandOf, translate, translateCondition } from './expression.js';
import { translateSortItem, translateWindow } from './keys.js';
import { apply, cast, field, nullAt, transform } from './nodes.js';
import { isLooseText, type Operand, sparkType, type TranslationScope } from './operand.js';
import { cannotExport } from './refusal.js';
import { starOutputs } from './star.js';
import { asNumber, asType, COMPARISONS, cellKey, compare, isCell, sortKey } from './text-rules.js';

/** Functions whose results come from how and when the input is read. */
const OF_THE_READER = ['clock_timestamp', 'input_file_name', 'monotonically_increasing_id'];

/** The functions that take a VARIANT in Spark. */
const TAKES_VARIANT =
  /variant|^(?:to_json|typeof|is(?:not)?null|count|first|last|any_value|collect_list|(?:named_)?struct|array)$/;

/** Those that look inside one. What is a VARIANT to sqlx may be a struct or an array to Spark. */
const READS_VARIANT = /^(?:(?:try_)?variant_get|variant_explode(?:_outer)?)$/;

export function translateCall(call: CallSyntax, around: TranslationScope, filters: boolean): Syntax {
  const { name, span } = call;
  if (OF_THE_READER.includes(name)) throw cannotExport(`${name}()`, 'Spark gives other values for it.', span);
  if (name === 'clock_timestamp')
    throw cannotExport(`${name}()`, 'Spark has only now(), which is fixed.', span);
  if (isTimeWindow(name) && around.timeWindowCall) return around.timeWindowCall;
  const definition = definitionOf(call, around.context);
  // What decode and nanvl expand to may be a function that Spark has no name for.
  if (definition.kind === 'macro' && name !== 'decode' && name !== 'nanvl')
    return translate(definition.expand(call.children, span), around);

  const isAggregate = definition.kind === 'aggregate' && !call.over;
  const place = isAggregate ? { ...around, aliases: undefined, weakAliases: undefined } : around;
  const clauses: CallSyntax = {
    ...call,
    ...(call.filter && { filter: translateCondition(call.filter, place) }),
    ...(call.over && { over: translateWindow(call, call.over, definition, place) }),
    ...(call.withinGroup && {
      withinGroup: call.withinGroup.map((item) => translateSortItem(item, place, orderWithin(name))),
    }),
  };
  if (name === 'struct' || call.children.some(({ kind }) => kind === 'star'))
    return withFields(clauses, place);
  if (call.children.some(({ kind }) => kind === 'lambda')) return withLambdas(clauses, place);

  const operands = call.children.map((child) =>
    (TAKES_VARIANT.test(name) ? operandOf : inspected)(child, place),
  );
  if (name === 'element_at' && isUntyped(operands[0].meant) && operands[0].type.kind === 'array') {
    return apply('try_element_at', operands[0].syntax, asType(operands[1], INT));
  }
  if (READS_VARIANT.test(name) && isUntyped(operands[0].meant) && isNested(operands[0].type)) {
    const variant = apply('parse_json', apply('to_json', operands[0].syntax));
    return { ...clauses, children: [variant, ...operands.slice(1).map(({ syntax }) => syntax)] };
  }
  const rewritten = byComparing(clauses, operands, filters) ?? byCellOrder(clauses, operands);
  if (rewritten) return rewritten;
  if (['array', 'greatest', 'least'].includes(name))
    return { ...clauses, children: inOneKind(operands, call) };
  const children = operands.map((_, index) => withImpliedCast(call, definition, operands, index, place));
  return withIntsIfNeeded({ ...clauses, children }, operands, place);
}

function orderWithin(name: string): (key: Operand) => Syntax {
  return name.startsWith('percentile') ? (key) => (isLooseText(key) ? asNumber(key) : key.syntax) : sortKey;
}

/** Expands stars, and keeps the names that a struct's fields take from the arguments as they were typed. */
function withFields(call: CallSyntax, place: TranslationScope): Syntax {
  const labelled = (name: string, value: Syntax): Syntax =>
    call.name === 'struct' && name && labelOf(value) !== name
      ? { kind: 'alias', name, children: [value], span: value.span }
      : value;
  const children = call.children.flatMap((child) => {
    if (child.kind !== 'star') return labelled(labelOf(child), translate(child, place));
    if (call.name === 'count' && !call.distinct && child.qualifier.length === 0) return child;
    return starOutputs(child, place).map(({ name, source }) => labelled(name, source));
  });
  return { ...call, children };
}

/** A lambda's parameters get their types from the other arguments, so those are translated first. */
function withLambdas(call: CallSyntax, place: TranslationScope): Syntax {
  const blank = (lambda: LambdaSyntax): Syntax => ({ ...lambda, children: [nullAt(lambda.span)] });
  const children = call.children.map((child) =>
    child.kind === 'lambda' ? blank(child) : inspected(child, place).syntax,
  );
  for (const [index, lambda] of call.children.entries()) {
    if (lambda.kind !== 'lambda') continue;
    const variables = variablesAt(children[index].children[0] as Syntax, { ...call, children }, place);
    children[index] = { ...lambda, children: [translate(lambda.children[0], { ...place, variables })] };
  }
  return { ...call, children };
}

function variablesAt(body: Syntax, call: CallSyntax, place: TranslationScope): Environment['variables'] {
  let variables: Environment['variables'];
  const onExpression = (syntax: Syntax, _: Expr, env: Environment): void => {
    if (syntax === body) variables = env.variables;
  };
  try {
    resolve(call, { ...place, context: { ...place.context, listener: { onExpression } } });
  } catch (error) {
    // The function may well refuse the blank body, once it has typed the parameters.
    if (!variables) throw error;
  }
  return variables;
}

function byComparing(
  { name, span }: CallSyntax,
  [left, right]: readonly Operand[],
  filters: boolean,
): Syntax | undefined {
  if (COMPARISONS.includes(name))
    return compare(name, left, right, filters) ?? apply(name, left.syntax, right.syntax);
  const equal = name === 'nullif' ? compare('=', left, right, true) : undefined;
  return equal && apply('if', equal, nullAt(span), left.syntax);
}

/** The functions that order their arguments, where those are cells. */
function byCellOrder(call: CallSyntax, operands: readonly Operand[]): Syntax | undefined {
  const [first, second] = operands;
  const keyed = (cell: Operand): Syntax => cellKey(cell, { keepsCell: true });
  switch (call.name) {
    case 'min':
    case 'max':
      return isCell(first)
        ? { ...call, name: `${call.name}_by`, children: [first.syntax, cellKey(first)] }
        : undefined;
    case 'min_by':
    case 'max_by':
      return { ...call, children: [first.syntax, sortKey(second)] };
    case 'greatest':
    case 'least':
      if (!operands.some(isCell) || operands.some(({ type }) => type.kind !== 'string')) return undefined;
      return field({ ...call, children: operands.map(keyed) }, 'cell');
    case 'sort_array':
    case 'array_sort':
    case 'array_min':
    case 'array_max': {
      if (first.meant.kind !== 'array' || first.meant.element.kind !== 'cell') return undefined;
      const keys = transform(first.syntax, (syntax) => keyed({ syntax, type: STRING, meant: CELL }));
      return field({ ...call, children: [keys, ...operands.slice(1).map(({ syntax }) => syntax)] }, 'cell');
    }
    default:
      return undefined;
  }
}

function withImpliedCast(
  call: CallSyntax,
  definition: Definition,
  operands: readonly Operand[],
  index: number,
  place: TranslationScope,
): Syntax {
  const operand = operands[index];
  if (!isUntyped(operand.meant) || operand.type.kind === 'variant') return operand.syntax;
  // Beside a time or an interval, sqlx has Spark's own rules for text.
  const movesInTime = operands.some(({ type }) => isInterval(type) || isDatetime(type));
  if (movesInTime && isLooseText(operand) && ['+', '-'].includes(call.name)) return operand.syntax;
  const wanted = wantedType(call, index, place);
  if (wanted && !isUntyped(wanted) && !isNested(wanted)) return asType(operand, wanted);
  if (!isLooseText(operand) || !('signatures' in definition)) return operand.syntax;

  const { candidates } = place.context.builder.overloads<unknown>(definition, call.name, operands.length);
  const accepted = candidates.map(({ positions }) => positions[index].accepted);
  return (wanted && sameType(wanted, NUMBER)) || wantsNumber(accepted) ? asNumber(operand) : operand.syntax;
}

/** The type to which sqlx casts an argument, if it casts it. */
function wantedType(call: CallSyntax, index: number, { meanings }: TranslationScope): SqlType | undefined {
  const passed = meanings.expressions.get(call)?.expr.children[index];
  const given = meanings.expressions.get(call.children[index])?.expr;
  return passed && callOf(passed, 'cast')?.children[0] === given ? passed.type : undefined;
}

/** JSON has no INT, so sqlx takes a whole number for one wherever a BIGINT is refused. */
function withIntsIfNeeded(call: CallSyntax, operands: readonly Operand[], place: TranslationScope): Syntax {
  const narrowed = call.children.map((child, index) =>
    isUntyped(operands[index].meant) && sparkType(child, place).kind === 'bigint' ? cast(child, INT) : child,
  );
  const isScalar = definitionOf(call, place.context).kind === 'scalar';
  if (!isScalar || narrowed.every((child, index) => child === call.children[index])) return call;
  try {
    resolve(call, place);
    return call;
  } catch (error) {
    if (!(error instanceof SqlxError)) throw error;
    return { ...call, children: narrowed };
  }
}
