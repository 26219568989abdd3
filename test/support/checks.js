// One assertion for many cases: tap spends more time on an assertion than sqlx does on a query.
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { Readable } from 'node:stream';
import fc from 'fast-check';

const MOST_SHOWN = 25;

/** To search more widely, set another SEED, or an EFFORT that multiplies each property's runs. */
export const SEED = Number(process.env.SEED ?? 1);
const EFFORT = Number(process.env.EFFORT ?? 1);

/** `check` gives what went wrong with a case: nothing, a description, or a list of them. */
export async function allHold(t, name, cases, check, concurrency = 1) {
  const results = await Readable.from(cases)
    .map(async (item) => [await check(item)], { concurrency })
    .toArray();
  const faults = results.flat(2).filter(Boolean);
  const details = { failed: faults.length, faults: faults.slice(0, MOST_SHOWN), at: null, stack: null };
  t.ok(cases.length > 0 && faults.length === 0, `${name} (${cases.length})`, details);
}

/** As `allHold`, for checks that each wait on a process. */
export function allHoldAtOnce(t, name, cases, check) {
  return allHold(t, name, cases, check, availableParallelism() + 1);
}

const settingsFor = (runs) => ({ seed: SEED, numRuns: runs * EFFORT });

function report(t, name, { failed, counterexample, errorInstance }) {
  const fault = [errorInstance?.message, errorInstance?.cause?.stack].join('\n');
  t.notOk(failed, name, { counterexample, fault, at: null, stack: null });
}

/** A seeded property: some arbitraries, and then a check that throws or gives false. */
export function holds(t, name, runs, ...property) {
  report(t, name, fc.check(fc.property(...property), settingsFor(runs)));
}

export async function holdsAsync(t, name, runs, ...property) {
  report(t, name, await fc.check(fc.asyncProperty(...property), settingsFor(runs)));
}

/** A file's lines, by its path from test/. */
export function readLines(path) {
  return readFileSync(new URL(`../${path}`, import.meta.url), 'utf8')
    .split('\n')
    .filter(Boolean);
}
