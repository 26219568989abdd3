import { foldName, matchName, sameType } from '../types/traits.js';
import { BIGINT, CELL, type Field } from '../types/types.js';
import { type AddedField, addFields } from './added-fields.js';
import { boxedCell } from './cells.js';
import type { FieldTest, PartReader, SourceLayout } from './format.js';
import type { ByteReader, ReaderOptions, WantedField } from './reader.js';

/** The columns that the `key=value` folders above a file stand for, outermost first. It is plain data. */
export type Partition = readonly (Field & { readonly text: string | null })[];

const NULL_FOLDER = '__HIVE_DEFAULT_PARTITION__';
/** A number with no spelling to lose, as `007` has. */
const PLAIN_INTEGER = /^(?:0|-?[1-9]\d{0,14})$/;

/** Takes the names of the folders above each file. A key whose values are all whole numbers is a BIGINT. */
export function partitionsOf(files: readonly (readonly string[])[]): Partition[] {
  const pairs = files.map((folders) => [...new Map(folders.flatMap(pairIn))]);
  const textual = new Set(
    pairs.flat().flatMap(([name, text]) => (text === null || PLAIN_INTEGER.test(text) ? [] : name)),
  );
  return pairs.map((file) =>
    file.map(([name, text]) => ({ name, text, type: textual.has(name) ? CELL : BIGINT })),
  );
}

function pairIn(folder: string): [name: string, text: string | null][] {
  const [, name, text] = /^([^=]+)=(.*)$/s.exec(folder) ?? [];
  if (name === undefined) return [];
  return [[unescaped(name), text === '' || text === NULL_FOLDER ? null : unescaped(text)]];
}

/** Spark and DuckDB write what a file's name cannot hold as in a URL. */
function unescaped(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}

/** As in Spark, the folders' columns come last, and take the place of a file's own of the same name. */
export function partitionedLayout(layout: SourceLayout, partition: Partition): SourceLayout {
  if (partition.length === 0) return layout;
  const own = layout.columns?.filter(({ name }) => !isKeyOf(partition, name));
  return {
    ...layout,
    columns: own && [...own, ...partition.map(({ name, type }) => ({ name, type, trusted: true }))],
  };
}

/** Makes a reader give the folders' columns too. `current` has the same keys for every file that it reads. */
export function addPartition(
  reader: ByteReader | PartReader,
  fields: readonly WantedField[],
  current: () => Partition,
  options: ReaderOptions,
): void {
  const partition = current();
  if (partition.length === 0) return;
  const added = partition.map(({ name, type }, index): AddedField => {
    const variantOf = type.kind === 'cell' ? boxedCell : Number;
    return { name, text: () => current()[index].text, variantOf };
  });
  addFields(reader, fields, added, 'last', options);
  if (!('parts' in reader)) return;
  const parts = reader.parts.bind(reader);
  reader.parts = (tests) => {
    const ofFolders = tests.filter(({ field }) => isKeyOf(partition, field.path[0] ?? ''));
    const isWanted = ofFolders.every((test) => mayPassFolder(test, partition));
    return isWanted ? parts(tests.filter((test) => !ofFolders.includes(test))) : [];
  };
}

function mayPassFolder({ field, mayPass }: FieldTest, partition: Partition): boolean {
  const [{ type, text }] = matchName(partition, field.path[0]);
  if (!sameType(type, field.type)) return true;
  if (text === null) return mayPass({ mayBeNull: true, ranges: [] });
  const value = type.kind === 'cell' ? text : Number(text);
  return mayPass({ mayBeNull: false, ranges: [[value, value]] });
}

function isKeyOf(partition: Partition, name: string): boolean {
  return partition.some((column) => foldName(column.name) === foldName(name));
}
