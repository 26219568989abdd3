import { quoted } from '../../errors/display.js';
import { rowError } from '../../errors/error.js';
import { type Field, INT, VARIANT } from '../../types/types.js';
import { jsonTextFor } from '../../values/json/write.js';
import type { List, Present, SqlMap, Variant, VariantArray } from '../../values/value.js';
import { arrayIn, objectIn, ownValue } from '../../values/variant.js';
import { elementTypeAt, mapTypeAt } from '../array/typing.js';
import {
  type CallSite,
  type Described,
  type Example,
  type GeneratorBinding,
  type GeneratorDefinition,
  generating,
  mismatch,
} from '../definition.js';
import { entryFields } from '../map/parts.js';
import { ANY_ARRAY, ANY_MAP, type TypeClass } from '../parameters.js';

type Unnesting = GeneratorBinding<(collection: Present) => readonly List[]>;
type Form = readonly [parameter: TypeClass<Present>, returns: string, bind: (call: CallSite) => Unnesting];

const POSITION: Field = { name: 'pos', type: INT };

/** A VARIANT arrives as it is, so that the error for one that holds no array can show the way out. */
const ARRAY_OR_VARIANT = { ...ANY_ARRAY, fromVariant: VARIANT };

function elementsIn(variant: Variant, call: CallSite): List {
  const array = arrayIn(variant);
  if (array || ownValue(variant) === null) return array ?? [];
  const text = jsonTextFor(VARIANT, call.settings)(variant);
  const aliases = call.name.startsWith('pos') ? 'pos, key, value' : 'key, value';
  const hint = objectIn(variant)
    ? `For the entries of an object, write ${call.name}(x) AS (${aliases}).`
    : 'Filter such rows out, or make an array of text with split.';
  throw rowError('DATATYPE_MISMATCH', `${call.name} needs an array, but got ${quoted(text)}.`, { hint });
}

function bindElements(call: CallSite): Unnesting {
  const untyped = call.types[0].kind === 'variant';
  return {
    columns: [{ name: 'col', type: untyped ? VARIANT : elementTypeAt(call, 0) }],
    kernel: (given) =>
      (untyped ? elementsIn(given as Variant, call) : (given as List)).map((element) => [element]),
  };
}

function bindEntries(call: CallSite): Unnesting {
  return { columns: entryFields(mapTypeAt(call, 0)), kernel: (map) => [...(map as SqlMap)] };
}

function bindObjects(call: CallSite): Unnesting {
  function row(element: Variant | null): List {
    if (element === null || ownValue(element) === null) return [null];
    if (objectIn(element)) return [element];
    const text = jsonTextFor(VARIANT, call.settings)(element);
    throw rowError('DATATYPE_MISMATCH', `${call.name} needs objects in its array, but got ${quoted(text)}.`, {
      hint: 'explode gives a row for any element.',
    });
  }
  return {
    columns: [{ name: 'element', type: VARIANT }],
    open: true,
    kernel: (array) => (array as VariantArray).map(row),
  };
}

function bindStructs(call: CallSite): Unnesting {
  const element = elementTypeAt(call, 0);
  if (element.kind === 'variant') return bindObjects(call);
  if (element.kind !== 'struct') throw mismatch(call, 'an array of structs');
  const nulls = element.fields.map(() => null);
  return { columns: element.fields, kernel: (array) => (array as List).map((row) => (row ?? nulls) as List) };
}

function numbered([parameter, returns, bind]: Form): Form {
  const bindNumbered = (call: CallSite): Unnesting => {
    const { columns, kernel } = bind(call);
    return {
      columns: [POSITION, ...columns],
      kernel: (collection) => kernel(collection).map((row, position) => [position, ...row]),
    };
  };
  return [parameter, `${POSITION.name}, ${returns}`, bindNumbered];
}

/** A generator, and its `_outer` twin, which gives a row of NULLs in place of no rows. */
function withOuter(
  described: Described,
  forms: readonly Form[],
  outerExample: Example,
): GeneratorDefinition[] {
  const signatures = (outer: boolean): GeneratorDefinition['signatures'] =>
    forms.map(([parameter, returns, bind]) =>
      generating([parameter], returns, (call) => ({ ...bind(call), outer })),
    );
  return [
    { kind: 'generator', ...described, signatures: signatures(false) },
    {
      kind: 'generator',
      name: `${described.name}_outer`,
      parameters: described.parameters,
      summary: `Like \`${described.name}\`, but what is empty or NULL gives one row of NULLs.`,
      examples: [outerExample],
      signatures: signatures(true),
    },
  ];
}

const EXPLODING: readonly Form[] = [
  [ARRAY_OR_VARIANT, 'col', bindElements],
  [ANY_MAP, 'key, value', bindEntries],
];

export const unnesting = [
  ...withOuter(
    {
      name: 'explode',
      parameters: ['collection'],
      summary: 'A row for each element of an array, or each entry of a map.',
      examples: [
        ['explode(array(1, 2))', '1; 2'],
        ["explode(map('a', 1))", '"a", 1'],
      ],
    },
    EXPLODING,
    ['explode_outer(array())', 'null'],
  ),
  ...withOuter(
    {
      name: 'posexplode',
      parameters: ['collection'],
      summary: 'A row for each element of an array, or each entry of a map, led by its position from 0.',
      examples: [["posexplode(array('a', 'b'))", '0, "a"; 1, "b"']],
    },
    EXPLODING.map(numbered),
    ['posexplode_outer(array())', 'null, null'],
  ),
  ...withOuter(
    {
      name: 'inline',
      parameters: ['structs'],
      summary:
        'A row for each struct of an array, with a column for each field. Of untyped objects, aliases pick fields by name.',
      examples: [["inline(array(struct(1, 'a'), struct(2, 'b')))", '1, "a"; 2, "b"']],
    },
    [[ANY_ARRAY, "the struct's fields", bindStructs]],
    ['inline_outer(CAST(NULL AS ARRAY<STRUCT<a: INT>>))', 'null'],
  ),
];
