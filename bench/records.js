// The benchmark's invented records. The seed is fixed, so every machine gets the same bytes.

const WORDS =
  'apple pear orange banana strawberry cache timeout upstream retry user session order payment queue café 张三 "quoted" shard'.split(
    ' ',
  );
const PLAIN = WORDS.slice(0, 14);
const START = Date.UTC(2026, 0, 1);
const AGENT = 'Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko)';

export const SENSORS = 20;

/** A different word of seven letters and digits for each number. */
export function codeWord(number) {
  return (Math.imul(number + 1, 0x9e3779b1) >>> 0).toString(36).padStart(7, 'z');
}

/** Makers of records by index. They share one stream of random numbers, so the order of calls matters. */
export function recordMakers() {
  let state = 20669;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const below = (limit) => Math.floor(random() * limit);
  const pick = (items) => items[below(items.length)];
  const text = (length) => Array.from({ length }, () => pick(random() < 0.03 ? WORDS : PLAIN)).join(' ');
  const time = (index) => new Date(START + index * 37).toISOString();
  const hex = () => below(2 ** 31).toString(16);

  const fruit = (id) => ({
    id,
    name: `${pick(PLAIN)}-${below(1000)}`,
    price: below(400) / 100,
    qty: below(50),
    origin: pick(['ES', 'BR', 'CN', 'US', 'ZA']),
    fresh: random() < 0.5,
    note: text(3),
  });

  /** A log line as services write them: optional keys, two key orders, nesting, arrays and escapes. */
  const event = (index) => {
    const level = random() < 0.01 ? 'error' : pick(['info', 'info', 'debug', 'warn']);
    const row = random() < 0.7 ? { ts: time(index), level } : { level, ts: time(index) };
    row.service = pick(['api', 'auth', 'billing', 'search', 'mailer', 'edge']);
    if (random() < 0.5) row.trace = hex() + hex();
    row.user = {
      id: below(100000),
      plan: pick(['free', 'pro', 'team']),
      tags: Array.from({ length: below(4) }, () => pick(PLAIN)),
    };
    if (random() < 0.9) {
      const headers = { agent: AGENT, accept: 'application/json' };
      row.req = {
        method: pick(['GET', 'GET', 'POST', 'PUT']),
        path: `/v1/${pick(PLAIN)}/${below(9999)}`,
        headers,
      };
    }
    row.status = pick([200, 200, 200, 201, 304, 404, 500]);
    row.ms = below(200000) / 100;
    if (random() < 0.3) row[`x_${pick(PLAIN)}`] = below(100);
    row.msg = text(4 + below(16));
    if (level === 'error')
      row.err = { type: 'Error', stack: `Error: ${text(3)}\n    at handler (app.js:${below(500)})` };
    return row;
  };

  const reading = (id) => ({ id, ts: time(id), sensor: below(SENSORS), value: below(1e6) / 100 });
  const sensor = (id) => ({ sensor: id, site: pick(PLAIN) });
  const message = (id) => ({ id, text: `${text(4)} ${codeWord(id % 20_000)} ${text(4)}` });

  const user = (id) => ({
    id,
    email: `${pick(PLAIN)}${id}@example.com`,
    country: pick(['DE', 'FR', 'JP', 'US', 'BR', 'IN']),
  });

  /** A shop's order: long keys, a nested customer, and a list of objects. */
  const order = (id) => {
    const customer = below(200_000);
    return {
      id,
      region: pick(['emea-north', 'emea-south', 'americas', 'asia-pacific']),
      status: pick(['placed', 'paid', 'shipped', 'returned']),
      customer: { id: customer, email: `${codeWord(customer)}@example.com`, tier: 1 + (customer % 3) },
      lines: Array.from({ length: 1 + below(3) }, () => ({
        sku: codeWord(below(5000)),
        count: 1 + below(4),
      })),
      total: below(50_000) / 100,
      weight: below(9000),
    };
  };

  return { fruit, event, user, order, reading, sensor, message };
}
