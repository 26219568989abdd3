// A row of every type, for the files in this folder and for the comparison with the tools that wrote them.

/** Spark SQL, which sqlx runs too. Each column has a value in the first row, and is NULL in the second. */
export const SPARK_COLUMNS = {
  bool: 'true',
  tiny: '-128Y',
  small: '32767S',
  int: '-2147483648',
  big: '9223372036854775807L',
  float: "float('0.1')",
  double: "array(double('-0.0'), 0D, double('NaN'), double('-Infinity'), 1e-300)",
  dec9: 'CAST(-1234567.89 AS DECIMAL(9,2))',
  dec18: 'CAST(123456789012345.678 AS DECIMAL(18,3))',
  dec38: 'CAST(-9999999999999999999999999999.9999999999 AS DECIMAL(38,10))',
  text: "'añ😀'",
  bytes: "X'00FF'",
  day: "DATE'0001-01-01'",
  instant: "array(TIMESTAMP'1969-12-31 23:59:59.999999', TIMESTAMP'9999-12-31 23:59:59.000001')",
  local: "TIMESTAMP_NTZ'2024-02-29 12:00:00.5'",
  months: "INTERVAL '-1-2' YEAR TO MONTH",
  span: "INTERVAL '3 04:05' DAY TO MINUTE",
  lists: 'array(array(1, NULL), array(), NULL)',
  map: "map(1, named_struct('a', array('x')), 2, NULL)",
  struct: "named_struct('a b', 1, 'inner', named_struct('c', CAST(NULL AS STRING)))",
};

export const SPARK_QUERY = `SELECT ${Object.entries(SPARK_COLUMNS)
  .map(([name, value]) => `if(n = 1, ${value}, NULL) AS \`${name}\``)
  .join(', ')} FROM VALUES (1), (2) AS t(n) ORDER BY n`;

/** Values of mixed kinds, which only a VARIANT can hold. Their keys are sorted, as a VARIANT has them. */
export const MIXED = [
  '1',
  '-70000',
  '9007199254740993',
  '123456789012345678901234567890',
  '2.5',
  'true',
  `"${'long '.repeat(20)}"`,
  '{"a":[1,null,{"b":"é"}],"c":{}}',
  JSON.stringify(Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`k${1000 + n}`, n]))),
];

/** What only DuckDB writes: its expression, and the type and the JSON that sqlx reads. */
export const DUCKDB_COLUMNS = {
  u8: ['255::UTINYINT', 'smallint', '255'],
  u16: ['65535::USMALLINT', 'int', '65535'],
  u32: ['4294967295::UINTEGER', 'bigint', '4294967295'],
  u64: ['18446744073709551615::UBIGINT', 'decimal(20,0)', '18446744073709551615'],
  uuid: ["'f0000000-1111-2222-3333-444444444444'::UUID", 'string', '"f0000000-1111-2222-3333-444444444444"'],
  seconds: ["'2024-01-02 03:04:05'::TIMESTAMP_S", 'timestamp_ntz', '"2024-01-02T03:04:05.000"'],
  millis: ["'1960-01-02 03:04:05.678'::TIMESTAMP_MS", 'timestamp_ntz', '"1960-01-02T03:04:05.678"'],
  nanos: ["'2024-01-02 03:04:05.678901'::TIMESTAMP_NS", 'timestamp_ntz', '"2024-01-02T03:04:05.678901"'],
  instant: ["'2024-01-02 03:04:05+01'::TIMESTAMPTZ", 'timestamp', '"2024-01-02T02:04:05.000Z"'],
  time: ["'01:02:03.5'::TIME", 'string', '"01:02:03.5"'],
  span: ['INTERVAL 36 HOUR', 'variant', `"INTERVAL '1 12:00:00' DAY TO SECOND"`],
  choice: ["'b'::ENUM('a', 'b')", 'string', '"b"'],
  json: [`'{"z":1.50}'::JSON`, 'variant', '{"z":1.50}'],
  variant: ["{a: 1, b: [2.5::DOUBLE], c: 'x'}::VARIANT", 'variant', '{"a":1,"b":[2.5],"c":"x"}'],
  fixed: ['[1, 2]::INT[2]', 'array<int>', '[1,2]'],
};
