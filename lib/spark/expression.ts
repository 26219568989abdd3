import { analyzeQuery } from '../analyzer/query.js';
import { literal } from '../parser/nodes.js';
import type { CaseSyntax, ListTestSyntax, ParameterSyntax, SubquerySyntax, Syntax } from '../tree/syntax.js';
import { balance, mapChildren } from '../tree/traverse.js';
import { commonTypeOf } from '../types/coercion.js';
import { isNumeric, isText, isUntyped, sameType, typeLabel } from '../types/traits.js';
import { BOOLEAN, NUMBER, STRING } from '../types/types.js';
import { translateCall } from './call.js';
import { apply, logical, nullAt } from './nodes.js';
import {
  differInKind,
  isLooseText,
  makeOperand,
  mixedKinds,
  type Operand,
  sparkType,
  type TranslationScope,
} from './operand.js';
import { follow, translateIndex, translateName } from './paths.js';
import { cannotExport } from './refusal.js';
import { asNumber, asType, castTo, compare, falseIfUnread, readAs, readsAs } from './text-rules.js';

/** The expression as Spark must be given it. `filters` says that NULL and false have the same effect here. */
export function translate(syntax: Syntax, place: TranslationScope, filters = false): Syntax {
  switch (syntax.kind) {
    case 'name':
      return translateName(syntax, place);
    case 'parameter':
      return translateParameter(syntax, place);
    case 'field':
      return follow(translate(syntax.children[0], place), [syntax.name], place);
    case 'index':
      return translateIndex(
        operandOf(syntax.children[0], place),
        operandOf(syntax.children[1], place),
        place,
      );
    case 'call':
      return translateCall(syntax, place, filters);
    case 'cast':
      return castTo(operandOf(syntax.children[0], place), syntax.type, syntax.lenient);
    case 'and':
    case 'or':
      return mapChildren<Syntax>(syntax, (term) => translateCondition(term, place, filters));
    case 'between':
      return translateBetween(syntax, place);
    case 'list':
      return translateListTest(syntax, place, filters);
    case 'case':
      return translateCase(syntax, place);
    case 'coalesce':
      return {
        ...syntax,
        children: inOneKind(
          syntax.children.map((child) => operandOf(child, place)),
          syntax,
        ),
      };
    case 'subquery':
      return translateSubquery(syntax, place);
    default:
      return mapChildren<Syntax>(syntax, (child) => translate(child, place));
  }
}

export function operandOf(original: Syntax, place: TranslationScope): Operand {
  const syntax = translate(original, place);
  return makeOperand(syntax, sparkType(syntax, place), place.meanings.expressions.get(original)?.expr, place);
}

/** An operand of something that looks at its value, and does not only pass it on. */
export function inspected(original: Syntax, place: TranslationScope): Operand {
  const operand = operandOf(original, place);
  if (operand.type.kind === 'variant') throw mixedKinds(original, place);
  return operand;
}

export function translateCondition(original: Syntax, place: TranslationScope, filters = true): Syntax {
  const meant = place.meanings.expressions.get(original)?.expr.type;
  return meant && isUntyped(meant)
    ? asType(operandOf(original, place), BOOLEAN)
    : translate(original, place, filters);
}

/** The values that one column can take. In Spark they must have one type. */
export function inOneKind(choices: readonly Operand[], { span }: Syntax): Syntax[] {
  const common = commonTypeOf(choices.map(({ meant }) => meant));
  if (common && sameType(common, NUMBER)) {
    return choices.map((choice) => (isLooseText(choice) ? asNumber(choice) : choice.syntax));
  }
  const types = choices.map(({ type }) => type);
  if (common?.kind === 'variant' && differInKind(types)) {
    const labels = [...new Set(types.filter(({ kind }) => kind !== 'void').map(typeLabel))];
    throw cannotExport(`A mix of ${labels.join(' and ')}`, 'Cast the values to one type.', span);
  }
  return choices.map(({ syntax }) => syntax);
}

function translateParameter({ name, span }: ParameterSyntax, { context }: TranslationScope): Syntax {
  const given = context.catalog.params.get(name);
  if (!given || given.value === null) return nullAt(span);
  const { type, value } = given;
  if (isText(type)) return literal(STRING, value, span);
  if (type.kind === 'boolean' || (isNumeric(type) && Number.isFinite(Number(value))))
    return literal(type, value, span);
  throw cannotExport(
    `A parameter of type ${typeLabel(type)}`,
    'Pass it as text, and cast it in the query.',
    span,
  );
}

function translateBetween(between: Syntax, place: TranslationScope): Syntax {
  const [value, low, high] = between.children.map((child) => inspected(child, place));
  const [above, below] = [compare('>=', value, low), compare('<=', value, high)];
  if (!above && !below)
    return { kind: 'between', children: [value.syntax, low.syntax, high.syntax], span: between.span };
  return logical(
    'and',
    above ?? apply('>=', value.syntax, low.syntax),
    below ?? apply('<=', value.syntax, high.syntax),
  );
}

function translateListTest(list: ListTestSyntax, place: TranslationScope, filters: boolean): Syntax {
  const operands = list.children.map((child) => inspected(child, place));
  const [tested, ...members] = operands;
  if (list.test !== 'in') return { ...list, children: operands.map((operand) => asType(operand, STRING)) };
  if (!members.some((member) => readsAs(tested, member) || readsAs(member, tested))) {
    return { ...list, children: operands.map(({ syntax }) => syntax) };
  }
  const common = commonTypeOf(members.map(({ type }) => type));
  if (common && members.every((member) => member.syntax.kind === 'literal' && readsAs(tested, member))) {
    const read = readAs(tested, common, true);
    const test = { ...list, children: [read, ...members.map(({ syntax }) => syntax)] };
    return filters ? test : falseIfUnread(test, read, [tested]);
  }
  const tests = members.map((member) => equality(tested, member, filters));
  return balance(tests, (left, right) => logical('or', left, right));
}

function equality(left: Operand, right: Operand, filters: boolean): Syntax {
  return compare('=', left, right, filters) ?? apply('=', left.syntax, right.syntax);
}

function translateCase(choice: CaseSyntax, place: TranslationScope): Syntax {
  const branches = choice.children.slice(choice.hasOperand ? 1 : 0);
  const isWhen = (index: number): boolean => index % 2 === 0 && index < branches.length - 1;
  const whens = branches.filter((_, index) => isWhen(index));
  const outcomes = branches.filter((_, index) => !isWhen(index)).map((outcome) => operandOf(outcome, place));
  const results = inOneKind(outcomes, choice);
  const withTests = (tests: readonly Syntax[], operand?: Syntax): Syntax => {
    const pairs = tests.flatMap((test, index) => [test, results[index]]);
    const children = [...(operand ? [operand] : []), ...pairs, results[tests.length]];
    return { ...choice, hasOperand: operand !== undefined, children };
  };
  if (!choice.hasOperand) return withTests(whens.map((when) => translateCondition(when, place)));
  const [operand, ...values] = [choice.children[0], ...whens].map((child) => inspected(child, place));
  if (values.some((value) => compare('=', operand, value))) {
    return withTests(values.map((value) => equality(operand, value, true)));
  }
  return withTests(
    values.map(({ syntax }) => syntax),
    operand.syntax,
  );
}

function translateSubquery(subquery: SubquerySyntax, place: TranslationScope): Syntax {
  const query = place.translateQuery(subquery.query, place, place.scope);
  if (subquery.use !== 'in') return { ...subquery, query };
  const tested = inspected(subquery.children[0], place);
  const [{ value }] = analyzeQuery(query, { ...place.context, nested: true }, place.scope).entries;
  if (differInKind([tested.type, value.type])) {
    const what = `A search for a ${typeLabel(tested.type)} among values of type ${typeLabel(value.type)}`;
    throw cannotExport(what, 'Cast one side to the type of the other.', subquery.span);
  }
  return { ...subquery, query, children: [tested.syntax] };
}
