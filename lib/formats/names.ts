// The names that options take. They stand apart, so that the public declarations need none of Node's types.

export type InputFormat = 'ndjson' | 'json' | 'csv' | 'tsv' | 'lines' | 'logfmt' | 'json-rows' | 'parquet';

export type OutputFormat =
  | 'ndjson'
  | 'json'
  | 'csv'
  | 'tsv'
  | 'table'
  | 'raw'
  | 'excel'
  | 'pretty'
  | 'vertical'
  | 'markdown'
  | 'logfmt'
  | 'parquet';

/** The JavaScript form of a BIGINT: `auto` is a `number` where that is exact and a `bigint` beyond. */
export type BigintForm = 'auto' | 'bigint' | 'string';
