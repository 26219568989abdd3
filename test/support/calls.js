// A call of each scalar function, over one record that can be read as typed, as JSON or as CSV.

/** The columns that a CSV cell can stand for, each with its type and value. */
export const ATOMS = {
  s: ['STRING', ' Spark, SQL é😀'],
  part: ['STRING', 'SQL'],
  digits: ['STRING', '0018'],
  json: ['STRING', '{"a":[1,2]}'],
  list: ['STRING', '[1,2]'],
  url: ['STRING', 'https://example.com/a%20b?k=v'],
  zone: ['STRING', 'Asia/Tokyo'],
  n: ['BIGINT', 7],
  k: ['INT', 2],
  x: ['DOUBLE', 2.5],
  y: ['DOUBLE', 0.25],
  yes: ['BOOLEAN', true],
  d: ['DATE', '2024-02-29'],
  ts: ['TIMESTAMP', '2024-03-10T10:30:15.250Z'],
  nothing: ['STRING', null],
};

export const COLLECTIONS = {
  xs: ['ARRAY<BIGINT>', [3, 1, 2, 1]],
  ys: ['ARRAY<BIGINT>', [2, 9]],
  words: ['ARRAY<STRING>', ['b', 'a']],
  grid: ['ARRAY<ARRAY<BIGINT>>', [[1], [2, 3]]],
  m: ['MAP<STRING, BIGINT>', { a: 1, b: 2 }],
};

/** Functions, by the arguments that they are called with. */
const BY_ARGUMENTS = {
  s: `length octet_length bit_length ascii upper lower initcap trim ltrim rtrim btrim quote soundex mask base64
    reverse url_encode crc32 md5 sha1 hash xxhash64 string binary hex sentences is_valid_utf8 make_valid_utf8
    validate_utf8 try_validate_utf8 isnull isnotnull raise_error`,
  's, part': `contains startswith endswith instr replace concat split regexp_count regexp_instr regexp_substr
    like ilike rlike greatest least nullif equal_null`,
  'part, s': 'locate find_in_set',
  's, k': 'left right substring repeat',
  's, n, part': 'lpad rpad',
  's, part, digits': 'translate regexp_replace concat_ws',
  's, part, k': 'substring_index split_part',
  's, part, 0': 'regexp_extract regexp_extract_all',
  'part, digits': 'levenshtein',
  'part, digits, k': 'overlay',
  digits: 'unhex unbase64 luhn_check to_binary try_to_binary',
  "digits, '9999'": 'to_number try_to_number',
  "s, 'utf-8'": 'encode',
  "part, 'utf-8'": 'decode',
  url: 'url_decode try_url_decode',
  "url, 'HOST'": 'parse_url try_parse_url',
  'nothing, s': 'coalesce nvl',
  'nothing, s, part': 'nvl2',
  'yes, s, part': 'if',
  yes: 'boolean assert_true',
  n: `chr space factorial bin bit_count tinyint smallint int bigint decimal zeroifnull nullifzero from_unixtime
    timestamp_seconds timestamp_millis timestamp_micros date_from_unix_date abs negative positive sign`,
  x: `float double isnan abs negative sign round bround ceil floor rint sqrt cbrt exp expm1 ln log10 log2 log1p
    degrees radians sin cos tan cot sec csc atan sinh cosh tanh asinh acosh`,
  y: 'asin acos atanh',
  'n, k': `pmod try_add try_subtract try_multiply try_divide try_mod shiftleft shiftright shiftrightunsigned
    bit_get greatest least sequence make_ym_interval make_dt_interval`,
  'x, y': 'log pow hypot atan2 nanvl pmod try_add try_divide',
  'x, 2': 'format_number',
  "x, '9.99'": 'to_char',
  'x, 0, n, k': 'width_bucket',
  'digits, 10, k': 'conv',
  'k, s, part': 'elt',
  "'%s!', part": 'format_string',
  's, 256': 'sha2',
  d: `date year quarter month monthname weekofyear day dayofyear dayofweek weekday dayname last_day unix_date
    to_date try_to_date`,
  ts: `timestamp hour minute second to_timestamp try_to_timestamp unix_seconds unix_millis unix_micros year`,
  "d, 'yyyy-MM-dd'": 'to_unix_timestamp unix_timestamp',
  'd, k': 'date_add date_sub add_months',
  'ts, d': 'datediff months_between',
  "d, 'MON'": 'next_day trunc',
  "'HOUR', ts": 'date_trunc date_part',
  "ts, 'HH:mm'": 'date_format',
  'ts, zone': 'from_utc_timestamp to_utc_timestamp',
  "'UTC', zone, d": 'convert_timezone',
  '2024, k, n': 'make_date',
  '2024, k, n, k, n, x': 'make_timestamp try_make_timestamp make_timestamp_ntz try_make_timestamp_ntz',
  xs: 'size array_size array_compact array_distinct array_max array_min sort_array array_sort reverse to_json',
  'xs, k':
    'array_contains array_position array_remove array_append array_prepend element_at try_element_at get',
  'xs, k, n': 'slice array_insert',
  'xs, ys': 'concat arrays_zip array_union array_intersect array_except arrays_overlap',
  'words, part': 'array_join',
  'part, k': 'array_repeat map struct',
  'part, digits, s': 'array',
  grid: 'flatten',
  'words, ys': 'map_from_arrays',
  m: 'size map_keys map_values map_entries map_concat to_json',
  "m, 'a'": 'map_contains_key element_at',
  'xs, e -> e > k': 'transform filter exists forall',
  'xs, ys, (a, b) -> a + b': 'zip_with',
  'xs, n, (sum, e) -> sum + e': 'aggregate',
  'm, (key, value) -> value < k': 'map_filter transform_values',
  'm, (key, value) -> key || part': 'transform_keys',
  'm, m, (key, a, b) -> a * b': 'map_zip_with',
  json: 'json_object_keys parse_json try_parse_json str_to_map',
  list: 'json_array_length',
  "json, '$.a'": 'get_json_object',
  "json, 'a ARRAY<INT>'": 'from_json',
  "s, 'a STRING, b STRING'": 'from_csv',
};

const INFIX = ['=', '<>', '<', '<=', '>', '>=', '+', '-', '*', '/', '%'];
const LIKE_LISTS = ['', 'NOT '].flatMap((not) =>
  ['LIKE ANY', 'LIKE ALL', 'ILIKE ANY', 'ILIKE ALL'].map((test) => `${not}${test}`),
);

/** Each is the function's name and an expression that calls it. */
export const CALLS = [
  ...Object.entries(BY_ARGUMENTS).flatMap(([args, names]) =>
    names.split(/\s+/).map((name) => [name, `${name}(${args})`]),
  ),
  ...INFIX.flatMap((name) => ['n', 'x', '3'].map((left) => [name, `${left} ${name} k`])),
  ...['div', '&', '|', '^'].map((name) => [name, `n ${name} k`]),
  ...LIKE_LISTS.map((test) => [test.toLowerCase(), `s ${test} ('%SQL%', '%spark%')`]),
  ['~', '~n'],
  ['in', 'n IN (1, 7)'],
  ['not', 'NOT yes'],
  ['is true', 'yes IS TRUE'],
  ['is false', 'yes IS FALSE'],
  ['cast', 'CAST(x AS DECIMAL(5, 2))'],
  ['try_cast', 'TRY_CAST(s AS INT)'],
  ['index', 'xs[k]'],
  ['timestampadd', 'timestampadd(DAY, n, ts)'],
  ['timestampdiff', 'timestampdiff(DAY, d, ts)'],
  ['to_timestamp_ntz', 'to_timestamp_ntz(d)'],
  ['named_struct', "named_struct('a', part)"],
  ['map_from_entries', 'map_from_entries(array(struct(part, s)))'],
  ['to_csv', 'to_csv(struct(part, digits))'],
  ['is_variant_null', 'is_variant_null(parse_json(json))'],
  ['variant_get', "variant_get(parse_json(json), '$.a[1]', 'INT')"],
  ['try_variant_get', "try_variant_get(parse_json(json), '$.a', 'INT')"],
  ['aes_encrypt', "aes_encrypt(s, repeat(digits, 4), 'ECB')"],
  ['aes_decrypt', 'aes_decrypt(aes_encrypt(s, repeat(digits, 4)), repeat(digits, 4))'],
  ['try_aes_decrypt', 'try_aes_decrypt(s, digits)'],
  ['bitmap_count', 'bitmap_count(binary(s))'],
  ['bitmap_bit_position', 'bitmap_bit_position(n)'],
  ['bitmap_bucket_number', 'bitmap_bucket_number(n)'],
  ['make_interval', 'timestamp(ts) + make_interval(k, n, k, n, k, n, x)'],
  ['try_make_interval', 'try_make_interval(k, n) * x'],
  ['schema_of_variant', 'schema_of_variant(parse_json(json))'],
  ['to_variant_object', 'to_variant_object(m)'],
  ['shuffle', 'sort_array(shuffle(xs))'],
];
