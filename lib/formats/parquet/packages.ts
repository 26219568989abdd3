// hyparquet's parts, which it exports one by one. Its whole reader would not do: that takes a DECIMAL
// through a double, and builds every value of a row group whether or not the query looks at it. Its
// whole writer keeps a row group as JavaScript values.
import type { CompressionCodec, Compressors, LogicalType, PageHeader } from 'hyparquet';
import type { ByteWriter } from 'hyparquet-writer';
import { lazyPackage } from '../../platform/packages.js';

const column = lazyPackage<typeof import('hyparquet/src/column.js')>('hyparquet/src/column.js');
const convert = lazyPackage<typeof import('hyparquet/src/convert.js')>('hyparquet/src/convert.js');
const datapage = lazyPackage<typeof import('hyparquet/src/datapage.js')>('hyparquet/src/datapage.js');
const metadata = lazyPackage<typeof import('hyparquet/src/metadata.js')>('hyparquet/src/metadata.js');
const thrift = lazyPackage<typeof import('hyparquet/src/thrift.js')>('hyparquet/src/thrift.js');
const unsnappy = lazyPackage<typeof import('hysnappy')>('hysnappy');
const codecs = lazyPackage<typeof import('hyparquet-compressors')>('hyparquet-compressors');

const constants = lazyPackage<typeof import('hyparquet/src/constants.js')>('hyparquet/src/constants.js');
const structs = lazyPackage<typeof import('hyparquet-writer/src/thrift.js')>(
  'hyparquet-writer/src/thrift.js',
);
const bytes = lazyPackage<typeof import('hyparquet-writer/src/bytewriter.js')>(
  'hyparquet-writer/src/bytewriter.js',
);
const footer = lazyPackage<typeof import('hyparquet-writer/src/metadata.js')>(
  'hyparquet-writer/src/metadata.js',
);
const header = lazyPackage<typeof import('hyparquet-writer/src/datapage.js')>(
  'hyparquet-writer/src/datapage.js',
);
const runs = lazyPackage<typeof import('hyparquet-writer/src/encoding.js')>(
  'hyparquet-writer/src/encoding.js',
);
const snappy = lazyPackage<typeof import('hyparquet-writer/src/snappy.js')>('hyparquet-writer/src/snappy.js');

type Constants = ReturnType<typeof constants>;
export type Decoders = ReturnType<typeof loadDecoders>;

/** In the types of our hyparquet. The writer declares them by an older copy of its own. */
export interface Encoders extends Constants {
  readonly ByteWriter: new () => ByteWriter;
  readonly ThriftStruct: new (fields: [id: number, type: number, value: number | boolean][]) => object;
  serializeTCompactProtocol(writer: ByteWriter, struct: object): void;
  logicalType(type: Exclude<LogicalType, { type: 'FILE' }>): object | undefined;
  writePageHeader(writer: ByteWriter, header: PageHeader): void;
  writeRleBitPackedHybrid(writer: ByteWriter, values: Uint8Array | number[], bitWidth: number): void;
  snappyCompress(bytes: Uint8Array): Uint8Array;
}

export function loadDecoders() {
  return { ...column(), ...convert(), ...datapage(), ...metadata(), ...thrift() };
}

export function loadEncoders(): Encoders {
  return { ...constants(), ...structs(), ...bytes(), ...footer(), ...header(), ...runs(), ...snappy() };
}

let snappyAlone: Compressors | undefined;

/** Most files need only Snappy, which loads in a fraction of the time that all the codecs take. */
export function compressorsFor(codec: CompressionCodec): Compressors {
  if (codec === 'UNCOMPRESSED') return {};
  if (codec !== 'SNAPPY') return codecs().compressors;
  snappyAlone ??= fastSnappy();
  return snappyAlone;
}

/** Where WebAssembly is forbidden, hyparquet is left to its own Snappy. */
function fastSnappy(): Compressors {
  try {
    return { SNAPPY: unsnappy().snappyUncompressor() };
  } catch (error) {
    if (error instanceof WebAssembly.CompileError) return {};
    throw error;
  }
}
