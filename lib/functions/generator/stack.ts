import { checkValueSize } from '../../errors/limits.js';
import { commonTypeOf } from '../../types/coercion.js';
import { hasUntyped, sameType } from '../../types/traits.js';
import { INT, NUMBER, type SqlType, VARIANT } from '../../types/types.js';
import {
  type CallSite,
  type GeneratorDefinition,
  generating,
  mismatch,
  requireConstant,
} from '../definition.js';
import { ANY, exactly, nullable, rest } from '../parameters.js';

/** Spark widens nothing in a column. Untyped values meet anything, and stay as they are. */
function columnType(call: CallSite, types: readonly SqlType[]): SqlType {
  const common = commonTypeOf(types);
  if (common && types.some(hasUntyped)) return sameType(common, NUMBER) ? VARIANT : common;
  if (common && types.every((type) => type.kind === 'void' || sameType(type, common))) return common;
  throw mismatch(call, 'values of one type in each column');
}

export const stack: GeneratorDefinition = {
  kind: 'generator',
  name: 'stack',
  parameters: ['rows', 'first', 'value'],
  summary: 'Lays the values out in so many rows, left to right. NULLs fill what is left.',
  examples: [["stack(2, 'a', 1, 'b', 2)", '"a", 1; "b", 2']],
  signatures: [
    generating([exactly(INT), nullable(ANY), rest(nullable(ANY))], 'col0, col1, …', (call) => {
      const height = requireConstant(call, 0) as number | null;
      if (height === null || height < 1) throw mismatch(call, 'a positive number of rows');
      const types = call.types.slice(1);
      const width = Math.ceil(types.length / height);
      const columns = Array.from({ length: width }, (_, column) => {
        const stacked = Array.from(
          { length: Math.ceil((types.length - column) / width) },
          (_, row) => types[row * width + column],
        );
        return { name: `col${column}`, type: columnType(call, stacked) };
      });
      return {
        columns,
        casts: [undefined, ...types.map((_, index) => columns[index % width].type)],
        kernel: (_, ...values) => {
          checkValueSize(height, 'elements', call.name);
          return Array.from({ length: height }, (_, row) =>
            columns.map((_, column) => values[row * width + column] ?? null),
          );
        },
      };
    }),
  ],
};
