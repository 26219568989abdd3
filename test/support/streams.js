import { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';

export const numbered = (count) => Array.from({ length: count }, (_, n) => ({ n }));
export const lineOf = (record) => `${JSON.stringify(record)}\n`;

export async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

/** Yields `{ n: 0 }`, `{ n: 1 }` and so on for ever, and keeps count. */
export function counter(encode = (record) => record) {
  const state = { made: 0, closed: false };
  async function* generate() {
    try {
      for (;;) yield encode({ n: state.made++ });
    } finally {
      state.closed = true;
    }
  }
  return Object.assign(state, { items: generate() });
}

/** A sink that keeps its chunks. `pause` is awaited before it takes each. */
export function keeper(pause) {
  const chunks = [];
  const write = (chunk, _encoding, done) => {
    const take = () => {
      chunks.push(chunk);
      done();
    };
    if (pause) pause().then(take);
    else take();
  };
  return Object.assign(new Writable({ objectMode: true, write }), { chunks });
}

/** The four ways to use a Transform, each with the means to write records to it and read its rows. */
export const MODES = [undefined, 'ndjson'].flatMap((input) =>
  [undefined, 'ndjson'].map((output) => {
    const encode = input ? lineOf : (record) => record;
    return {
      name: `${input ?? 'objects'} to ${output ?? 'objects'}`,
      options: { input, output },
      encode,
      source: (records) => Readable.from(records.map(encode)),
      rows: (chunks) => (output ? chunks.join('').split('\n').filter(Boolean).map(JSON.parse) : chunks),
    };
  }),
);

export async function until(condition, timeoutMs = 5000) {
  const deadline = Date.now() + timeoutMs;
  while (!condition()) {
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${condition}`);
    await sleep(2);
  }
}

/** Gives what `measure` comes to once it has stopped changing. */
export async function settled(measure) {
  for (let previous = -1; ; await sleep(25)) {
    if (measure() === previous) return previous;
    previous = measure();
  }
}
