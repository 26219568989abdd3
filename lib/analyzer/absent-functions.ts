import { didYouMean, excerpt } from '../errors/display.js';
import { queryError, type SqlxError } from '../errors/error.js';

/** Spark's functions that are left out on purpose, by the area that they belong to. */
const LEFT_OUT: readonly (readonly [names: RegExp, area: string, hint: string])[] = [
  [
    /^(?:current_time|make_time|(?:try_)?to_time|time_(?:trunc|diff))$/,
    'the TIME type',
    "Use a TIMESTAMP, and date_format(ts, 'HH:mm:ss').",
  ],
  [/^collat(?:e|ions?)$/, 'collations', 'To ignore letter case, use lower() or ILIKE.'],
  [
    /^(?:hll_|theta_|kll_|approx_top_k|count_min_sketch)/,
    'sketches',
    'Use approx_count_distinct or approx_percentile.',
  ],
  [/^st_/, 'geospatial types', 'Compute on the coordinates as numbers.'],
  [/^(?:xpath|(?:from|to|schema_of)_xml$)/, 'XML', 'Convert the data to JSON, or use regexp_extract.'],
  [
    /^(?:java_method|(?:try_)?reflect|python_worker_logs)$/,
    'a JVM and Python',
    'In the library, the functions option adds your own.',
  ],
  [
    /^(?:from|to|schema_of)_(?:avro|protobuf)$/,
    'Avro and Protobuf',
    'Decode the messages first, as with the decode option of runOnKafka.',
  ],
  [/^(?:current_|session_)?user$/, 'sessions and their users', 'Pass the value as a parameter.'],
];

/** The functions of other dialects, by Spark's way to say the same. */
// biome-ignore format: one meaning a line
const SPELLINGS: readonly (readonly [names: string, spelling: string])[] = [
  ['unnest json_each jsonb_each json_array_elements jsonb_array_elements arrayjoin', 'explode(array)'],
  ['generate_series generate_array', 'sequence(first, last) for an array, or FROM range(start, end) for rows'],
  ['strftime format_date format_timestamp format_datetime formatdatetime', "date_format(time, 'yyyy-MM-dd HH:mm:ss')"],
  ['strptime str_to_date date_parse parse_timestamp parse_datetime try_strptime', "to_timestamp(text, 'yyyy-MM-dd HH:mm:ss')"],
  ['parse_date', "to_date(text, 'dd/MM/yyyy')"],
  ['json_extract json_extract_string json_extract_scalar json_extract_path json_extract_path_text jsonb_extract_path json_value json_query', "a.b for a field, or get_json_object(text, '$.a.b') for JSON in a text"],
  ['json json_parse', 'parse_json(text)'],
  ['json_object json_build_object jsonb_build_object object_construct struct_pack', "named_struct('key', value)"],
  ['json_array json_build_array list_value array_construct', 'array(a, b)'],
  ['json_keys', 'json_object_keys(text), or map_keys(object)'],
  ['json_type json_typeof jsonb_typeof', 'schema_of_variant(value)'],
  ['row_to_json to_json_string', 'to_json(value)'],
  ['group_concat', "listagg(value, ',')"],
  ['list json_agg jsonb_agg json_group_array grouparray', 'collect_list(value)'],
  ['arg_max argmax', 'max_by(value, order)'],
  ['arg_min argmin', 'min_by(value, order)'],
  ['arbitrary', 'any_value(value)'],
  ['countif', 'count_if(condition)'],
  ['approx_distinct uniq', 'approx_count_distinct(value)'],
  ['quantile quantile_cont', 'percentile(value, 0.95)'],
  ['approx_quantile approx_quantiles', 'approx_percentile(value, 0.95)'],
  ['time_bucket date_bin tumble hop', "GROUP BY window(time, '5 minutes'), or date_trunc('hour', time)"],
  ['timestamp_trunc datetrunc', "date_trunc('hour', time)"],
  ['epoch unixepoch to_unixtime', 'unix_timestamp(time)'],
  ['epoch_ms', 'unix_millis(time), or timestamp_millis(number)'],
  ['getdate sysdate', 'now()'],
  ['today', 'current_date()'],
  ['datetime', 'timestamp(text)'],
  ['iif iff', 'if(condition, a, b)'],
  ['safe_cast try_convert', 'try_cast(value AS type)'],
  ['convert', 'CAST(value AS type)'],
  ['safe_divide div0', 'try_divide(a, b)'],
  ['strpos charindex', 'instr(text, part)'],
  ['starts_with', 'startswith(text, start)'],
  ['ends_with', 'endswith(text, end)'],
  ['string_split str_split string_to_array regexp_split_to_array', 'split(text, pattern)'],
  ['regexp_matches regexp_contains regexp_match', 'text RLIKE pattern, or regexp_extract(text, pattern)'],
  ['array_to_string', "array_join(array, ',')"],
  ['array_length list_length', 'size(array)'],
  ['list_contains array_has has', 'array_contains(array, value)'],
  ['list_transform array_map arraymap', 'transform(array, x -> …)'],
  ['list_filter array_filter arrayfilter', 'filter(array, x -> …)'],
  ['list_sort', 'array_sort(array)'],
  ['list_distinct', 'array_distinct(array)'],
  ['array_concat array_cat list_concat', 'concat(a, b)'],
  ['sha256', 'sha2(text, 256)'],
  ['to_base64', 'base64(value)'],
  ['from_base64', 'unbase64(text)'],
  ['gen_random_uuid generate_uuid newid', 'uuid()'],
  ['read_csv read_csv_auto read_json read_json_auto read_ndjson read_parquet read_files', "FROM 'data.csv'"],
];

/** The error for a call of a function that does not exist. */
export function absentFunction(name: string, known: Iterable<string>): SqlxError {
  const leftOut = LEFT_OUT.find(([names]) => names.test(name));
  if (leftOut) {
    const [, area, hint] = leftOut;
    return queryError(
      'UNSUPPORTED_FEATURE',
      `${excerpt(name)} is not supported: sqlx does without ${area}.`,
      { hint },
    );
  }
  const spelling = SPELLINGS.find(([names]) => names.split(' ').includes(name))?.[1];
  const hint = spelling
    ? `Write ${spelling}.`
    : didYouMean(
        name,
        [...known].filter((other) => /^\w+$/.test(other)),
      );
  return queryError('UNRESOLVED_ROUTINE', `There is no function ${excerpt(name)}.`, {
    hint: hint ?? 'docs/functions.md lists them all.',
  });
}
