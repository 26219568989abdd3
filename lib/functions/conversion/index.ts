import { queryError } from '../../errors/error.js';
import { typeLabel } from '../../types/traits.js';
import {
  BIGINT,
  BINARY,
  BOOLEAN,
  DATE,
  DOUBLE,
  decimalType,
  FLOAT,
  INT,
  SMALLINT,
  type SqlType,
  STRING,
  TIMESTAMP,
  TINYINT,
} from '../../types/types.js';
import type { Definition, Example, MacroDefinition } from '../definition.js';

/** A function named after a type, which casts to it. */
function shorthand(type: SqlType, example: Example): MacroDefinition {
  return {
    kind: 'macro',
    name: type.kind,
    parameters: ['value'],
    summary: `Short for \`cast(value AS ${typeLabel(type)})\`.`,
    examples: [example],
    arity: [1, 1],
    expand: ([value], span) => ({ kind: 'cast', type, lenient: false, children: [value], span }),
  };
}

/** The parser reads these itself. A call gets here only where it lacks its `AS type`. */
function syntax(name: string, summary: string, examples: readonly Example[]): MacroDefinition {
  return {
    kind: 'macro',
    name,
    parameters: ['value AS type'],
    summary,
    examples,
    arity: [0, Infinity],
    expand(_args, span) {
      throw queryError('PARSE_SYNTAX_ERROR', `${name} is written ${name}(value AS type).`, { span });
    },
  };
}

export const conversionFunctions: readonly Definition[] = [
  syntax(
    'cast',
    'The value in another type, also written `value::type`. One that does not fit is an error.',
    [
      ["cast('42' AS INT)", '42'],
      ['cast(2.567 AS DECIMAL(3,2))', '2.57'],
    ],
  ),
  syntax(
    'try_cast',
    'The value in another type, with NULL for it, or for any part of it, that does not fit.',
    [
      ["try_cast('n/a' AS INT)", 'null'],
      ["try_cast(array('1', 'x') AS ARRAY<INT>)", '[1,null]'],
    ],
  ),
  shorthand(BOOLEAN, ["boolean('yes')", 'true']),
  shorthand(TINYINT, ["tinyint('-8')", '-8']),
  shorthand(SMALLINT, ["smallint('300')", '300']),
  shorthand(INT, ['int(2.9)', '2']),
  shorthand(BIGINT, ["bigint('9007199254740993')", '9007199254740993']),
  shorthand(FLOAT, ["float('0.25')", '0.25']),
  shorthand(DOUBLE, ["double('1e-2')", '0.01']),
  shorthand(decimalType(10, 0), ['decimal(2.5)', '3']),
  shorthand(STRING, ['string(array(1, 2))', '"[1, 2]"']),
  shorthand(BINARY, ["binary('hi')", '"aGk="']),
  shorthand(DATE, ["date('2024-2-9')", '"2024-02-09"']),
  shorthand(TIMESTAMP, ["timestamp('2024-02-09 08:30')", '"2024-02-09T08:30:00.000Z"']),
];
