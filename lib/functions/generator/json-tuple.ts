import { STRING } from '../../types/types.js';
import type { List } from '../../values/value.js';
import { STRICT_STRING } from '../array/typing.js';
import { type GeneratorDefinition, generating } from '../definition.js';
import { contentText } from '../document/json-print.js';
import { JsonObject, readJson } from '../document/json-tree.js';
import { nullable, rest } from '../parameters.js';

function fieldsOf(text: string | null, keys: readonly (string | null)[]): List {
  const root = text === null ? undefined : readJson(text);
  const members = root instanceof JsonObject ? root.members : [];
  return keys.map((wanted) => {
    const member = members.findLast(([key, value]) => key === wanted && value !== null);
    return member ? contentText(member[1]) : null;
  });
}

const TEXT = nullable(STRICT_STRING);

export const jsonTuple: GeneratorDefinition = {
  kind: 'generator',
  name: 'json_tuple',
  parameters: ['json', 'key', 'key'],
  summary: 'One row with the values of some keys of a JSON object, as text.',
  examples: [[`json_tuple('{"a": 1, "b": "x"}', 'b', 'c')`, '"x", null']],
  signatures: [
    generating([TEXT, TEXT, rest(TEXT)], 'c0, c1, …', (call) => ({
      columns: call.types.slice(1).map((_, index) => ({ name: `c${index}`, type: STRING })),
      kernel: (text, ...keys) => [fieldsOf(text, keys)],
    })),
  ],
};
