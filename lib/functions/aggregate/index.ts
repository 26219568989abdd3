import type { Definition } from '../definition.js';
import { approximate } from './approximate.js';
import { collections } from './collections.js';
import { counts } from './counts.js';
import { covariance } from './covariance.js';
import { grouping } from './grouping.js';
import { histogram } from './histogram.js';
import { logic } from './logic.js';
import { mode } from './mode.js';
import { moments } from './moments.js';
import { percentiles } from './percentiles.js';
import { picks } from './picks.js';
import { regression } from './regression.js';
import { sums } from './sums.js';

export const aggregateFunctions: readonly Definition[] = [
  ...counts,
  ...sums,
  ...picks,
  ...logic,
  ...collections,
  ...moments,
  ...covariance,
  ...regression,
  ...grouping,
  mode,
  ...percentiles,
  ...approximate,
  histogram,
];
