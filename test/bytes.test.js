import assert from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { InputWindow } from '../dist/lib/formats/input-window.js';
import { OutputBuffer } from '../dist/lib/formats/output-buffer.js';
import { textAt } from '../dist/lib/formats/scanner/text-cache.js';
import { Verbatim } from '../dist/lib/formats/verbatim.js';
import { holds } from './support/checks.js';

function written(write) {
  const output = new OutputBuffer();
  output.text('>');
  write(output);
  return output.take().toString().slice(1);
}

const text = fc.oneof(
  fc.string(),
  fc.string({ unit: 'binary' }),
  fc.string({ size: 'large', maxLength: 400 }),
);
const fewDigits = fc
  .tuple(
    fc.integer({ min: -1e15, max: 1e15 }),
    fc.integer({ min: 0, max: 15 }),
    fc.integer({ min: 0, max: 9 }),
  )
  .map(([digits, dropped, scale]) => Number(`${Math.trunc(digits / 10 ** dropped)}e-${scale}`));

holds(t, 'a number is written as JavaScript prints it', 20_000, fc.oneof(fewDigits, fc.double()), (value) => {
  assert.equal(
    written((output) => output.number(value)),
    String(value),
  );
});

holds(t, 'a string is written as JSON.stringify writes it', 3000, text, (value) => {
  assert.equal(
    written((output) => output.jsonString(value)),
    JSON.stringify(value),
  );
});

holds(t, 'copying by words keeps every byte', 3000, text, (value) => {
  assert.equal(
    written((output) => output.copy(new Verbatim(value))),
    value,
  );
});

const window = new InputWindow(0);
const lookalikes = fc.string({ unit: fc.constantFrom('a', 'b', '\0', 'é'), maxLength: 18 });
holds(
  t,
  'the text cache gives what decoding gives',
  30_000,
  fc.tuple(fc.oneof(lookalikes, text), lookalikes),
  ([value, after]) => {
    window.bytes.write(`x${value}${after}`);
    assert.equal(textAt(window, 1, 1 + Buffer.byteLength(value)), value);
  },
);
