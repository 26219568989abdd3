/**
 * What each host must do. It needs both scanners, and every package or module that the library loads lazily.
 * It is copied as text, so it names nothing outside itself. `convert` takes bytes through a transform, to bytes.
 */
export async function job({ compile, compileRules, sqlx, SqlxError }, convert) {
  const bytes = (text) => new TextEncoder().encode(text);
  const text = async (data, transform) => new TextDecoder().decode(await convert(data, transform));
  const sql = `SELECT regexp_extract(name, '([a-z]+)$') AS n, substr(md5(name), 1, 4) AS h, crc32(name) AS c,
    hour(from_utc_timestamp(ts, 'Asia/Tokyo')) AS t, repeat('a', 99) RLIKE '(a+)+b' AS r, levenshtein(name, 'pea') AS l
    WHERE price > 2`;
  const inputs = [
    [{ input: 'ndjson' }, bytes('{"name":"a pear","price":3,"ts":"2030-01-01T00:00:00Z"}\n{"price":1}\n')],
    [{ input: 'csv' }, bytes('name,price,ts\na pear,3,2030-01-01T00:00:00Z\n')],
  ];
  const answers = [];
  for (const [options, data] of inputs)
    answers.push(await text(data, sqlx(sql, { ...options, output: 'ndjson' })));
  const latin = Uint8Array.of(0x61, 0x0a, 0xe9, 0x0a);
  answers.push(await text(latin, sqlx('SELECT a', { input: 'csv', encoding: 'latin1', output: 'table' })));

  const parquet = await convert(bytes('{"a":7}\n'), sqlx('SELECT a', { input: 'ndjson', output: 'parquet' }));
  for await (const row of compile('SELECT a', { input: 'parquet' }).run([new Uint8Array(parquet)]))
    answers.push(row.a);

  try {
    compile('SELECT uper(name)');
  } catch (error) {
    answers.push(error instanceof SqlxError && error.hint);
  }
  answers.push(compileRules({ dear: 'WHERE price > 2' }).match({ price: 3 }));
  return JSON.stringify(answers);
}

const ROW = '{"n":"pear","h":"2f33","c":1415950841,"t":9,"r":false,"l":3}\n';

export const ANSWER = JSON.stringify([ROW, ROW, 'a\n─\né\n', 7, 'Did you mean upper?', ['dear']]);
