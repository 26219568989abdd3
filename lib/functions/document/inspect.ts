import { arrayType, INT, STRING } from '../../types/types.js';
import { STRICT_STRING } from '../array/typing.js';
import { fixed, prepared, rememberLast, scalar } from '../definition.js';
import { pathReader } from './json-path.js';
import { JsonObject, readJson } from './json-tree.js';

export const inspectors = [
  scalar({
    name: 'get_json_object',
    parameters: ['json', 'path'],
    summary:
      "What a path of `.key`, `['key']`, `[0]` and `[*]` finds in JSON text, as text. NULL if it finds nothing.",
    examples: [
      [`get_json_object('{"user": {"name": "Ada"}}', '$.user.name')`, '"Ada"'],
      [`get_json_object('[{"n": 1}, {"n": 2}]', '$[*].n')`, '"[1,2]"'],
    ],
    signatures: [
      prepared([STRICT_STRING, STRICT_STRING], STRING, () => {
        const readerAt = rememberLast(pathReader);
        return (text, path) => {
          const root = readJson(text);
          return root === undefined ? null : readerAt(path)(root);
        };
      }),
    ],
  }),
  scalar({
    name: 'json_array_length',
    parameters: ['json'],
    summary: 'The number of elements in the text of a JSON array. NULL for other text.',
    examples: [["json_array_length('[1, [2, 3]]')", '2']],
    signatures: [
      fixed([STRICT_STRING], INT, (text) => {
        const root = readJson(text);
        return Array.isArray(root) ? root.length : null;
      }),
    ],
  }),
  scalar({
    name: 'json_object_keys',
    parameters: ['json'],
    summary: 'The keys in the text of a JSON object. NULL for other text.',
    examples: [[`json_object_keys('{"b": 1, "a": 2}')`, '["b","a"]']],
    signatures: [
      fixed([STRICT_STRING], arrayType(STRING), (text) => {
        const root = readJson(text);
        return root instanceof JsonObject ? root.members.map(([key]) => key) : null;
      }),
    ],
  }),
];
