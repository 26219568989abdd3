import { excerpt } from '../../errors/display.js';
import { rowError } from '../../errors/error.js';
import { typeName } from '../../types/traits.js';
import { BIGINT, BOOLEAN, STRING, VOID } from '../../types/types.js';
import { type Definition, fixed, generic, scalar } from '../definition.js';
import { ANY, nullable, optional } from '../parameters.js';
import { sessionFunctions } from './session.js';
import { sessionWindow, timeWindow, windowTime } from './time-window.js';

/** The hidden column that holds the name of a record's file. */
export const FILE_NAME = 'input_file_name()';

function raise(message: string | null): never {
  throw rowError('USER_RAISED_EXCEPTION', excerpt(message ?? 'null', 1000));
}

export const miscFunctions: readonly Definition[] = [
  timeWindow,
  sessionWindow,
  windowTime,
  scalar({
    name: 'typeof',
    parameters: ['value'],
    summary: "The name of an expression's type. A JSON field is `variant`, and a CSV cell `string`.",
    examples: [['typeof(1.50)', '"decimal(3,2)"']],
    signatures: [
      generic([nullable(ANY)], STRING, ({ types }) => ({
        returns: STRING,
        passed: 0,
        kernel: () => typeName(types[0]),
      })),
    ],
  }),
  scalar({
    name: 'raise_error',
    parameters: ['message'],
    summary: 'Makes the row an error with this message.',
    examples: [["if(1 < 2, 'fine', raise_error('out of order'))", '"fine"']],
    signatures: [fixed([nullable(STRING)], VOID, raise)],
  }),
  scalar({
    name: 'assert_true',
    parameters: ['condition', 'message'],
    summary: 'Gives NULL where the condition is true, and else makes the row an error.',
    examples: [['assert_true(1 < 2)', 'null']],
    signatures: [
      fixed(
        [nullable(BOOLEAN), optional(nullable(STRING))],
        VOID,
        (holds, message = 'The assertion is not true.') => (holds ? null : raise(message)),
      ),
    ],
  }),
  scalar({
    name: 'uuid',
    parameters: [],
    summary: 'A new random UUID for each row.',
    examples: [['length(uuid())', '36']],
    volatile: true,
    signatures: [fixed([], STRING, () => crypto.randomUUID())],
  }),
  scalar({
    name: 'monotonically_increasing_id',
    parameters: [],
    summary: 'Counts the rows that reach it, from 0.',
    examples: [["monotonically_increasing_id() FROM VALUES ('a'), ('b')", '0; 1']],
    volatile: true,
    signatures: [
      generic([], BIGINT, () => ({
        returns: BIGINT,
        start: () => {
          let count = 0;
          return () => count++;
        },
      })),
    ],
  }),
  {
    kind: 'macro',
    name: 'input_file_name',
    parameters: [],
    summary:
      "The record's file, as it was named to the command. It is empty for standard input and in the library.",
    examples: [['input_file_name()', '""']],
    arity: [0, 0],
    expand: (_, span) => ({ kind: 'name', parts: [FILE_NAME], quoted: true, children: [], span }),
  },
  ...sessionFunctions,
];
