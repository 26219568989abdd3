import type { Syntax } from '../tree/syntax.js';
import { matchName } from '../types/traits.js';
import { apply, field, logical, namedStruct, nullAt } from './nodes.js';
import { mixedKinds, sparkType, type TranslationScope } from './operand.js';

/** `value AS whole.a.b`: the struct built anew, since Spark's SQL cannot set a field. */
export function withFieldSet(
  whole: Syntax | undefined,
  path: readonly string[],
  value: Syntax,
  place: TranslationScope,
): Syntax {
  if (path.length === 0) return value;
  const [name, ...below] = path;
  const type = whole && sparkType(whole, place);
  if (whole && type?.kind !== 'struct' && type?.kind !== 'void') throw mixedKinds(whole, place);
  const fields = type?.kind === 'struct' ? type.fields : [];
  const parts = new Map(fields.map((part) => [part.name, field(whole as Syntax, part.name)]));
  const key = matchName(fields, name)[0]?.name ?? name;
  const part = withFieldSet(parts.get(key), below, value, place);
  const struct = namedStruct([...parts.set(key, part)], value.span);
  if (!whole) return struct;
  return apply(
    'if',
    logical('and', apply('isnull', whole), apply('isnull', value)),
    nullAt(value.span),
    struct,
  );
}
