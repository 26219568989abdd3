// hyparquet's parts, which it exports one by one. Its whole reader would not do: that takes a DECIMAL
// through a double, and builds every value of a row group whether or not the query looks at it. Its
// whole writer keeps a row group as JavaScript values.
import type { CompressionCodec, Compressors, FileMetaData, PageHeader } from 'hyparquet';
import type { ByteWriter } from 'hyparquet-writer';
import { lazyPackage } from '../../platform/packages.js';

const column = lazyPackage<typeof import('hyparquet/src/column.js')>('hyparquet/src/column.js');
const convert = lazyPackage<typeof import('hyparquet/src/convert.js')>('hyparquet/src/convert.js');
const datapage = lazyPackage<typeof import('hyparquet/src/datapage.js')>('hyparquet/src/datapage.js');
const encoding = lazyPackage<typeof import('hyparquet/src/encoding.js')>('hyparquet/src/encoding.js');
const metadata = lazyPackage<typeof import('hyparquet/src/metadata.js')>('hyparquet/src/metadata.js');
const thrift = lazyPackage<typeof import('hyparquet/src/thrift.js')>('hyparquet/src/thrift.js');
const codecs = lazyPackage<typeof import('hyparquet-compressors')>('hyparquet-compressors');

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

export type Decoders = ReturnType<typeof loadDecoders>;

/** In the types of our hyparquet. The writer declares them by an older copy of its own. */
export interface Encoders {
  readonly ByteWriter: new () => ByteWriter;
  writeMetadata(writer: ByteWriter, metadata: FileMetaData, longestBound: number): void;
  writePageHeader(writer: ByteWriter, header: PageHeader): void;
  writeRleBitPackedHybrid(writer: ByteWriter, values: Uint8Array | number[], bitWidth: number): void;
  snappyCompress(bytes: Uint8Array): Uint8Array;
}

export function loadDecoders() {
  return { ...column(), ...convert(), ...datapage(), ...encoding(), ...metadata(), ...thrift() };
}

export function loadEncoders(): Encoders {
  return { ...bytes(), ...footer(), ...header(), ...runs(), ...snappy() };
}

export function compressorsFor(codec: CompressionCodec): Compressors {
  return codec === 'UNCOMPRESSED' ? {} : codecs().compressors;
}
