import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { StartThread } from '../../exec/host.js';

/** A worker's garbage is short-lived, and its young generation would otherwise grow to 48 MB. */
const YOUNG_GENERATION_MB = 4;

/** `recipe` is the plain data from which `script` compiles the same statement. */
export function threadStarter(script: URL, recipe: unknown): StartThread {
  return (setup, { onReply, onDeath }) => {
    const worker = new Worker(script, {
      workerData: { recipe, setup },
      // A worker runs only sqlx, and would start far later behind the process's own loaders.
      execArgv: [],
      env: {},
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
    });
    // Whatever has killed it, its splits are read again.
    worker
      .on('message', onReply)
      .on('error', () => undefined)
      .on('exit', onDeath);
    return { post: (message) => worker.postMessage(message), stop: () => void worker.terminate() };
  };
}

/** The cores that this process may use. Node 20 does not count a container's quota. */
export function usableCores(): number {
  return Math.min(availableParallelism(), coresOfQuota(readIfThere));
}

/** Control groups give a quota and a period: version 2 in one file, and version 1 in two. */
export function coresOfQuota(read: (path: string) => string): number {
  const group = /^0::(.*)$/m.exec(read('/proc/self/cgroup'))?.[1] ?? '/';
  const steps = group.split('/').filter(Boolean);
  const folders = Array.from({ length: steps.length + 1 }, (_, depth) =>
    ['/sys/fs/cgroup', ...steps.slice(0, depth)].join('/'),
  );
  const quotas = [
    ...folders.map((folder) => read(`${folder}/cpu.max`).split(' ')),
    ['quota', 'period'].map((name) => read(`/sys/fs/cgroup/cpu/cpu.cfs_${name}_us`)),
  ];
  return Math.min(
    ...quotas
      .map(([quota, period]) => Math.ceil(Number(quota) / Number(period)))
      .filter((cores) => cores > 0),
  );
}

function readIfThere(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}
