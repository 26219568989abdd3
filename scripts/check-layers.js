// Holds the source to its layers: a folder imports only from those before it in this list.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';

const LAYERS = [
  'grammar',
  'lib/errors',
  'lib/types',
  'lib/values',
  'lib/tree',
  'lib/parser',
  'lib/functions',
  'lib/evaluate',
  'lib/analyzer',
  'lib/optimizer',
  'lib/formats',
  'lib/batch',
  'lib/state',
  'lib/operators',
  'lib/physical',
  'lib/exec',
  'lib/hosts',
  'lib/api',
  'lib/spark',
  'lib/kafka',
  'lib/cli',
  'lib',
];

const layerOf = (path) => LAYERS.findIndex((layer) => path.replaceAll(sep, '/').startsWith(`${layer}/`));

function faultsIn(file) {
  const imports = readFileSync(file, 'utf8').matchAll(/\b(?:from |import\()'(\.[^']+)'/g);
  return [...imports]
    .map(([, path]) => join(dirname(file), path))
    .filter((target) => layerOf(target) > layerOf(file))
    .map((target) => `${file} imports ${target}, which is in a later layer.`);
}

const faults = ['grammar', 'lib']
  .flatMap((root) => readdirSync(root, { recursive: true }).map((name) => join(root, name)))
  .filter((file) => /\.c?ts$/.test(file))
  .flatMap(faultsIn);

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
