// Greenwald and Khanna's summary: it finds a value whose rank is within `error * count` of the one asked for.

interface Sample {
  readonly value: number;
  /** Its least possible rank, less that of the sample before it. */
  readonly gap: number;
  /** How much higher its rank may be. */
  readonly slack: number;
}

export interface Summary {
  readonly samples: readonly Sample[];
  readonly count: number;
}

export interface QuantileSketch {
  summary: Summary;
  /** Values not yet in the summary. Up to the size of a batch, answers are the same as Spark's. */
  pending: number[];
}

const BATCH = 50_000;

export function emptySketch(): QuantileSketch {
  return { summary: { samples: [], count: 0 }, pending: [] };
}

export function addValue(sketch: QuantileSketch, value: number, error: number): QuantileSketch {
  if (sketch.pending.push(value) >= BATCH) {
    sketch.summary = summarise(sketch, error);
    sketch.pending = [];
  }
  return sketch;
}

export function addSketch(sketch: QuantileSketch, later: QuantileSketch, error: number): QuantileSketch {
  if (later.summary.count > 0) sketch.summary = combine(sketch.summary, later.summary, error);
  for (const value of later.pending) addValue(sketch, value, error);
  return sketch;
}

/** The summary with the pending values in it. The sketch is left as it is. */
export function summarise({ summary, pending }: QuantileSketch, error: number): Summary {
  const old = summary.samples;
  const samples: Sample[] = [];
  const total = summary.count + pending.length;
  let { count } = summary;
  let next = 0;
  for (const value of Float64Array.from(pending).sort()) {
    while (next < old.length && !precedes(value, old[next].value)) samples.push(old[next++]);
    count++;
    const isExtreme = samples.length === 0 || (next === old.length && count === total);
    samples.push({ value, gap: 1, slack: isExtreme ? 0 : Math.floor(2 * error * count) });
  }
  return compress(samples.concat(old.slice(next)), total, error);
}

export function quantile({ samples, count }: Summary, fraction: number, error: number): number {
  const last = samples[samples.length - 1];
  if (fraction <= error) return samples[0].value;
  if (fraction >= 1 - error) return last.value;
  const widest = samples.reduce((most, { gap, slack }) => Math.max(most, gap + slack), 0);
  const tolerance = Math.floor(widest / 2);
  const wanted = Math.ceil(fraction * count);
  let rank = 0;
  for (const { value, gap, slack } of samples) {
    rank += gap;
    if (rank + slack - tolerance <= wanted && wanted <= rank + tolerance) return value;
  }
  return last.value;
}

/** NaN is the greatest value. */
function precedes(left: number, right: number): boolean {
  return left < right || (Number.isNaN(right) && !Number.isNaN(left));
}

/** A sample that falls among the other summary's takes on that one's uncertainty. */
function combine(left: Summary, right: Summary, error: number): Summary {
  const widened = (own: Summary, other: Summary): Sample[] => {
    const [least, greatest] = [other.samples[0]?.value, other.samples.at(-1)?.value];
    const added = Math.floor(2 * error * other.count);
    return own.samples.map((sample) => {
      const isOutside =
        greatest === undefined || precedes(sample.value, least) || precedes(greatest, sample.value);
      return isOutside ? sample : { ...sample, slack: sample.slack + added };
    });
  };
  const samples = [...widened(left, right), ...widened(right, left)];
  samples.sort((a, b) => Number(precedes(b.value, a.value)) - Number(precedes(a.value, b.value)));
  return compress(samples, left.count + right.count, error);
}

/** Folds each sample into the one after it while the error allows. The least value always stays. */
function compress(samples: readonly Sample[], count: number, error: number): Summary {
  const kept: Sample[] = [];
  for (let index = samples.length - 1; index >= 0; index--) {
    const sample = samples[index];
    const after = kept.at(-1);
    if (after && index > 0 && sample.gap + after.gap + after.slack < 2 * error * count) {
      kept[kept.length - 1] = { ...after, gap: after.gap + sample.gap };
    } else {
      kept.push(sample);
    }
  }
  return { samples: kept.reverse(), count };
}
