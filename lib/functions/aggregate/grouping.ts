import type { MacroDefinition } from '../definition.js';

export const grouping: readonly MacroDefinition[] = [
  {
    kind: 'macro',
    name: 'grouping',
    parameters: ['key'],
    summary:
      'Under `ROLLUP`, `CUBE` or `GROUPING SETS`: 1 in a row that sums up all values of the key, else 0.',
    examples: [['x, grouping(x) FROM VALUES (7) t(x) GROUP BY ROLLUP (x)', '7, 0; null, 1']],
    arity: [1, 1],
    expand: (children, span) => ({ kind: 'grouping', name: 'grouping', children, span }),
  },
  {
    kind: 'macro',
    name: 'grouping_id',
    parameters: ['key'],
    summary:
      'The `grouping` of each key, as the bits of one number. With no arguments it takes all the keys.',
    examples: [['grouping_id() FROM VALUES (7, 8) t(x, y) GROUP BY ROLLUP (x, y)', '0; 1; 3']],
    arity: [0, Infinity],
    expand: (children, span) => ({ kind: 'grouping', name: 'grouping_id', children, span }),
  },
];
