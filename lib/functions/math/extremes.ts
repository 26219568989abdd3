import { commonTypeOf } from '../../types/coercion.js';
import { isDatetime, isNumeric, isUntyped } from '../../types/traits.js';
import { NUMBER, type SqlType } from '../../types/types.js';
import { warningComparator } from '../../values/traps/misordered.js';
import type { Value } from '../../values/value.js';
import {
  type CallSite,
  type Definition,
  generic,
  mismatch,
  type ScalarBinding,
  type Signature,
  scalar,
} from '../definition.js';
import { nullable, ORDERABLE, rest } from '../parameters.js';

const CANDIDATE = nullable(ORDERABLE);

/** Here Spark casts no STRING to another type. Untyped text is still read as what it meets. */
function comparedAs(call: CallSite): SqlType {
  const typed = call.types.filter((type) => !isUntyped(type) && type.kind !== 'void');
  const strings = typed.filter((type) => type.kind === 'string');
  const [ofTyped, ofAll] = [commonTypeOf(typed), commonTypeOf(call.types)];
  if (!ofTyped || !ofAll || (strings.length > 0 && strings.length < typed.length)) {
    throw mismatch(call, 'values of one type');
  }
  if (ofAll.kind === 'variant' && isNumeric(ofTyped)) return NUMBER;
  return isDatetime(ofTyped) ? ofTyped : ofAll;
}

function extreme(direction: 1 | -1): Signature<ScalarBinding> {
  return generic([CANDIDATE, CANDIDATE, rest(CANDIDATE)], 'their common type', (call) => {
    const type = comparedAs(call);
    const compare = warningComparator(type, call.settings);
    const kernel = (...values: Value[]): Value => {
      let best: Value = null;
      for (const value of values) {
        if (value !== null && (best === null || direction * compare(value, best) > 0)) best = value;
      }
      return best;
    };
    return { returns: type, casts: call.types.map(() => type), kernel };
  });
}

export const extremeFunctions: readonly Definition[] = [
  scalar({
    name: 'greatest',
    parameters: ['first', 'second', 'more'],
    summary: 'The largest of the values that are not NULL.',
    examples: [['greatest(3, NULL, 7)', '7']],
    signatures: [extreme(1)],
  }),
  scalar({
    name: 'least',
    parameters: ['first', 'second', 'more'],
    summary: 'The smallest of the values that are not NULL.',
    examples: [["least('pear', 'fig')", '"fig"']],
    signatures: [extreme(-1)],
  }),
];
