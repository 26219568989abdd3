import type { CompressionCodec, Compressors } from 'hyparquet';

export type Decoders = Awaited<ReturnType<typeof loadDecoders>>;

/**
 * hyparquet's parts, which it exports one by one. Its whole reader would not do: that takes a DECIMAL
 * through a double, and builds every value of a row group whether or not the query looks at it.
 */
export async function loadDecoders() {
  const [column, convert, datapage, encoding, metadata, thrift] = await Promise.all([
    import('hyparquet/src/column.js'),
    import('hyparquet/src/convert.js'),
    import('hyparquet/src/datapage.js'),
    import('hyparquet/src/encoding.js'),
    import('hyparquet/src/metadata.js'),
    import('hyparquet/src/thrift.js'),
  ]);
  return { ...column, ...convert, ...datapage, ...encoding, ...metadata, ...thrift };
}

export async function loadCompressors(codecs: readonly CompressionCodec[]): Promise<Compressors> {
  if (codecs.every((codec) => codec === 'UNCOMPRESSED')) return {};
  return (await import('hyparquet-compressors')).compressors;
}
