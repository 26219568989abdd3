// Counts a log's lines by one field. DuckDB reads them as one column, and takes the field with regexp_extract.
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { linesFile } from '../data.js';
import { race, shellWords } from '../measure.js';
import { codeWord } from '../records.js';
import { megabytes, seconds, times, verdict } from '../table.js';
import { LAUNCHER, NODE, PEERS } from '../tools.js';

const STATUSES = [200, 200, 200, 200, 200, 201, 204, 301, 304, 400, 404, 500, 502];
const AGENTS = [
  'curl/8.5.0',
  'Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0',
  'Go-http-client/2.0',
];
const APPS = ['sshd', 'cron', 'systemd', 'postfix/smtpd', 'dhclient'];

const scattered = (id, range) => (Math.imul(id + 1, 0x9e3779b1) >>> 8) % range;
const pick = (choices, id) => choices[scattered(id, choices.length)];
const clock = (id) => new Date(id * 15).toISOString().slice(11, 19);
const address = (id) => `10.${scattered(id, 4)}.${scattered(id, 251)}.${scattered(id, 241)}`;

const LOGS = {
  combined: {
    rows: 4e6,
    field: 'status',
    regex: String.raw`" (\d{3}) `,
    bar: 1,
    line: (id) =>
      `${address(id)} - - [01/Jan/2030:${clock(id)} +0000] "GET /v1/${codeWord(id % 997)}/${scattered(id, 9973)} HTTP/1.1" ` +
      `${pick(STATUSES, id)} ${scattered(id, 49_999)} "-" "${pick(AGENTS, id)}"`,
  },
  syslog: {
    rows: 4e6,
    field: 'app',
    regex: String.raw`^.{15} \S+ ([^\[]+)`,
    line: (id) =>
      `Jan  1 ${clock(id)} web${scattered(id, 7)} ${pick(APPS, id)}[${scattered(id, 32_749)}]: ` +
      `connection from ${address(id)} port ${scattered(id, 65_521)} closed after ${scattered(id, 997)} ms`,
  },
};

function commandsFor(pattern, { field, regex }, file) {
  const lines = `read_csv('${file.replaceAll("'", "''")}', columns = {line: 'VARCHAR'}, delim = '\x01', quote = '', header = false, auto_detect = false)`;
  const counts = 'count(*) AS n';
  return [
    [
      NODE,
      LAUNCHER,
      '--pattern',
      pattern,
      '-o',
      'csv',
      `SELECT ${field}, ${counts} GROUP BY 1 ORDER BY 1`,
      file,
    ],
    [
      'duckdb',
      '-csv',
      '-c',
      `SELECT regexp_extract(line, '${regex}', 1) AS ${field}, ${counts} FROM ${lines} GROUP BY 1 ORDER BY 1`,
    ],
  ];
}

export async function logs({ scale, runs, peers }) {
  const rows = [];
  for (const [pattern, log] of Object.entries(LOGS)) {
    const file = linesFile(`${pattern}.log`, log.rows * scale, log.line);
    const commands = commandsFor(pattern, log, file).slice(0, peers.includes(PEERS.duckdb) ? 2 : 1);
    const answers = commands.map(([program, ...args]) =>
      execFileSync(program, args, { encoding: 'utf8' }).replaceAll('\r', ''),
    );
    if (new Set(answers).size > 1)
      throw new Error(`sqlx and DuckDB disagree on ${pattern}:\n${answers.join('\n')}`);
    const [own, duckdb] = await race(
      commands.map((words) => ({ command: shellWords(words) })),
      runs,
    );
    rows.push([
      `\`--pattern ${pattern}\`, by ${log.field}`,
      megabytes(statSync(file).size / 1e6),
      ...[own, duckdb].map(seconds),
      duckdb ? times(duckdb / own) : '–',
      duckdb && log.bar ? verdict(`${log.bar}×`, duckdb / own >= log.bar) : '–',
    ]);
  }
  return {
    caption: 'Counting the lines of a log by one field, on every core.',
    head: ['Workload', 'Input', 'sqlx', 'DuckDB', 'Speed against DuckDB', 'Bar'],
    rows,
  };
}
