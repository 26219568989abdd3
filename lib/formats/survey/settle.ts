import { runError } from '../../errors/error.js';
import { hasUntyped, isText } from '../../types/traits.js';
import { arrayType, type Field, mapType, type SqlType, STRING, structType } from '../../types/types.js';
import { passingNull } from '../../values/cast/kernel.js';
import { toVariant } from '../../values/cast/to-variant.js';
import { declaredReader } from '../../values/declared.js';
import type { List, Present, SqlMap, Value, Variant } from '../../values/value.js';
import { ownType, ownValue } from '../../values/variant.js';
import { recordIn } from '../records.js';
import { type RowWriter, spoolFor, type WriterOptions } from '../writer.js';
import { MAX_PATHS, Shape, type ShapeContext, shapeContext } from './shape.js';

/** Learns a type for the untyped parts of some values. */
interface Learner {
  see(value: Present): void;
  settle(): Settled;
}

interface Settled {
  readonly type: SqlType;
  readonly convert: (value: Present) => Value;
}

/**
 * A writer that needs a type for every column. Where some are untyped, the rows wait for the end,
 * and each such column gets the type that `--describe` would find.
 */
export function settlingTypes(
  writerFor: (columns: readonly Field[], options: WriterOptions) => RowWriter,
): (options: WriterOptions) => RowWriter {
  return (options) => {
    const { shape, settings } = options;
    const given = shape.kind === 'columns' ? structType(shape.columns) : undefined;
    if (given && !hasUntyped(given)) return writerFor(given.fields, options);
    // Text is the type that most readers can take for a column of NULLs.
    const context = shapeContext(settings, { unseen: STRING });
    const learner = given ? learnerFor(given, context) : recordLearner(context);
    const spool = spoolFor(options);
    return {
      independentRows: false,
      begin() {},
      write(row: List) {
        learner.see(row);
        spool.write(row);
      },
      *finish() {
        const { type, convert } = learner.settle();
        const writer = writerFor(type.kind === 'struct' ? type.fields : [], options);
        let hasRows = false;
        writer.begin();
        for (const row of spool.rows()) {
          hasRows = true;
          yield writer.write(convert(row) as List);
        }
        writer.end(hasRows);
      },
      end() {},
    };
  };
}

function recordLearner(context: ShapeContext): Learner {
  const shape = new Shape(context);
  return {
    see(row) {
      shape.add(recordIn(row as List));
      if (!shape.overflowed) return;
      throw runError(
        'PARQUET_TYPE_NOT_SUPPORTED',
        `The records have more than ${MAX_PATHS} different fields.`,
        {
          hint: 'Select those that are to be columns.',
        },
      );
    },
    settle() {
      const { columns } = shape;
      const readers = columns.map(({ type }) => passingNull(readerOf(type, context)));
      const convert = (row: Present): List => {
        const record = recordIn(row as List);
        return columns.map(({ name }, index) => readers[index](record.get(name) ?? null));
      };
      return { type: structType(columns), convert };
    },
  };
}

function learnerFor(type: SqlType, context: ShapeContext): Learner {
  if (!hasUntyped(type)) return { see() {}, settle: () => ({ type, convert: (value) => value }) };
  switch (type.kind) {
    case 'struct': {
      const learners = type.fields.map((field) => learnerFor(field.type, context));
      return {
        see(struct) {
          for (let index = 0; index < learners.length; index++)
            show(learners[index], (struct as List)[index]);
        },
        settle() {
          const fields = learners.map((learner) => learner.settle());
          const converters = fields.map(({ convert }) => passingNull(convert));
          return {
            type: structType(type.fields.map(({ name }, index) => ({ name, type: fields[index].type }))),
            convert: (struct) => converters.map((convert, index) => convert((struct as List)[index])),
          };
        },
      };
    }
    case 'array': {
      const learner = learnerFor(type.element, context);
      return {
        see(list) {
          for (const element of list as List) show(learner, element);
        },
        settle() {
          const { type, convert } = learner.settle();
          return { type: arrayType(type), convert: (list) => (list as List).map(passingNull(convert)) };
        },
      };
    }
    case 'map': {
      const learner = learnerFor(type.value, context);
      // Untyped keys become text: as numbers, `1.0` and `1.00` would be one key.
      const key = hasUntyped(type.key) ? STRING : type.key;
      const [wrap, spell] = [toVariant(type.key, context.settings), declaredReader(STRING, context.settings)];
      const keyOf =
        key === type.key ? (value: Present) => value : (value: Present) => spell(wrap(value)) as string;
      return {
        see(map) {
          for (const value of (map as SqlMap).values()) show(learner, value);
        },
        settle() {
          const value = learner.settle();
          const convert = passingNull(value.convert);
          return {
            type: mapType(key, value.type),
            convert: (map) =>
              new Map(Array.from(map as SqlMap, ([name, item]) => [keyOf(name), convert(item)])),
          };
        },
      };
    }
    default: {
      const [shape, wrap] = [new Shape(context, 1), toVariant(type)];
      return {
        see: (value) => shape.add(wrap(value)),
        settle() {
          const read = readerOf(shape.type, context);
          return { type: shape.type, convert: (value) => read(wrap(value)) };
        },
      };
    }
  }
}

/** As for a `Shape`, an empty cell is no value unless its column is text. */
function readerOf(type: SqlType, { settings }: ShapeContext): (variant: Present) => Value {
  const read = declaredReader(type, settings);
  if (isText(type)) return (variant) => read(variant as Variant);
  return (value) => {
    const variant = value as Variant;
    return ownValue(variant) === '' && ownType(variant).kind === 'cell' ? null : read(variant);
  };
}

function show(learner: Learner, value: Value): void {
  if (value !== null) learner.see(value);
}
