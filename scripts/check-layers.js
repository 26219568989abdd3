// Holds the source to its layers: a folder imports only from those before it in this list.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';

const LAYERS = [
  'grammar',
  'lib/platform',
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

/** The rest must run on the web too. */
const MAY_IMPORT_NODE = ['lib/platform/', 'lib/hosts/node/', 'lib/spark/files.ts', 'lib/kafka/', 'lib/cli/'];

const slashed = (path) => path.replaceAll(sep, '/');
const layerOf = (path) => LAYERS.findIndex((layer) => slashed(path).startsWith(`${layer}/`));

function faultsIn(file) {
  const names = [...readFileSync(file, 'utf8').matchAll(/\b(?:from |import\()'([^']+)'/g)].map(
    ([, name]) => name,
  );
  const later = names
    .filter((name) => name.startsWith('.'))
    .map((name) => join(dirname(file), name))
    .filter((target) => layerOf(target) > layerOf(file));
  const mayImportNode =
    MAY_IMPORT_NODE.some((start) => slashed(file).startsWith(start)) && !file.endsWith('.web.ts');
  const ofNode = mayImportNode ? [] : names.filter((name) => name.startsWith('node:'));
  return [
    ...later.map((target) => `${file} imports ${target}, which is in a later layer.`),
    ...ofNode.map((name) => `${file} imports ${name}, which the web does not have.`),
  ];
}

const faults = ['grammar', 'lib']
  .flatMap((root) => readdirSync(root, { recursive: true }).map((name) => join(root, name)))
  .filter((file) => /\.c?ts$/.test(file))
  .flatMap(faultsIn);

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
