// No record goes missing: each is a row, is filtered out, or is rejected at its own line.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { holdsAsync } from './support/checks.js';
import { inputOf, LAYOUTS, plans, QUERY } from './support/damaged.js';
import { chunked, execute, linesOf } from './support/engine.js';

const SOUND = { fate: 'out', note: 'plain', amount: 1, variety: 0 };

const cases = fc.record({
  // A damaged first row makes the header itself doubtful, which the CSV reader's own tests cover.
  planned: fc.array(plans, { maxLength: 30, size: 'max' }).map((planned) => [SOUND, ...planned]),
  chunkSize: fc.constantFrom(65536, 256, 31),
  scanner: fc.boolean(),
});

const idsIn = (output) => linesOf(output).map((row) => Number(JSON.parse(row).id));

for (const [name, layout] of Object.entries(LAYOUTS)) {
  t.test(name, async (t) => {
    await holdsAsync(
      t,
      'rows out + filtered + rejected = records in',
      35,
      cases,
      async ({ planned, chunkSize, scanner }) => {
        const { bytes, records } = inputOf(layout, planned);
        const options = { input: layout.input, chunks: chunked(bytes, chunkSize), tuning: { scanner } };
        const fated = (...fates) => records.filter(({ fate }) => fates.includes(fate));
        const bad = fated('failed', 'damaged');

        const { outcome: skipping } = await execute(QUERY, options);
        assert.equal(skipping.failure, undefined);
        assert.deepEqual(
          idsIn(skipping.output),
          fated('out').map(({ id }) => id),
        );
        assert.deepEqual(
          skipping.rejects.map(({ line }) => line),
          bad.map(({ line }) => line),
        );

        const { outcome: counting } = await execute(
          'SELECT count(*) AS n, sum(100 div n) WHERE NOT keep OR n >= 0',
          options,
        );
        assert.equal(JSON.parse(counting.output).n, records.length - bad.length);

        const { outcome: failing } = await execute(QUERY, { ...options, onError: 'fail' });
        assert.equal(failing.failure?.line, bad[0]?.line);
        assert.deepEqual(
          idsIn(failing.output),
          idsIn(skipping.output).filter((id) => id < (bad[0]?.id ?? Infinity)),
        );
      },
    );
  });
}
