import { rewritten } from './json-print.js';
import { type JsonNode, JsonObject } from './json-tree.js';

const EVERY = Symbol('[*]');

/** A key, an index, or every element. */
type Step = string | number | typeof EVERY;

/** How a match is written: text bare, text in quotes, or an array's elements without their brackets. */
type Style = 'bare' | 'quoted' | 'flat';

const STEP = /\[(?:\s*(\d+)|\*)\]|\.(?!\s*\*)\s*([^.[\s][^.[]*)|\s*\['(?!\*')\s*([^'\s][^']*)'\]/gy;

/** The steps after a path's `$`, each matched by a sticky pattern, or undefined where text is left over. */
export function matchSteps(path: string, step: RegExp): RegExpExecArray[] | undefined {
  const matches = [...path.slice(1).matchAll(step)];
  return `$${matches.map(([text]) => text).join('')}` === path ? matches : undefined;
}

/** The steps of a path such as `$.a[0]['b c'][*]`. */
function parsePath(path: string): Step[] | undefined {
  return matchSteps(path, STEP)?.map(([, index, dotted, bracketed]) =>
    index ? Number(index) : (dotted ?? bracketed ?? EVERY),
  );
}

/** What `get_json_object` finds at a path, as text. A malformed path finds nothing. */
export function pathReader(path: string): (root: JsonNode) => string | null {
  const steps = parsePath(path);
  return (root) => {
    const written: string[] = [];
    return steps && follow(root, steps, 'bare', written) ? written.join(',') : null;
  };
}

/** Adds what the steps lead to, and says whether that is a match: a wildcard may write `[]` and be none. */
function follow(node: JsonNode, steps: readonly Step[], style: Style, written: string[]): boolean {
  if (steps.length === 0) {
    if (style === 'flat' && Array.isArray(node)) return followEach(node, steps, style, written) > 0;
    written.push(style === 'bare' && typeof node === 'string' ? node : rewritten(node));
    return true;
  }
  const [step, ...later] = steps;
  if (typeof step === 'string') {
    const members = node instanceof JsonObject ? node.members : [];
    return members.some(
      ([key, value]) => key === step && value !== null && follow(value, later, style, written),
    );
  }
  if (!Array.isArray(node)) return false;
  if (step === EVERY) return followWildcard(node, later, style, written);
  return step < node.length && follow(node[step], later, later[0] === EVERY ? 'quoted' : style, written);
}

function followEach(
  nodes: readonly JsonNode[],
  steps: readonly Step[],
  style: Style,
  written: string[],
): number {
  return nodes.filter((node) => follow(node, steps, style, written)).length;
}

/** Two wildcards in a row flatten. The outermost single one drops its brackets around a lone match. */
function followWildcard(
  nodes: readonly JsonNode[],
  later: readonly Step[],
  style: Style,
  written: string[],
): boolean {
  const flattens = later[0] === EVERY;
  const parts: string[] = [];
  const matches = flattens
    ? followEach(nodes, later.slice(1), 'flat', parts)
    : followEach(nodes, later, style === 'flat' ? 'flat' : 'quoted', parts);
  if (flattens || style === 'quoted' || matches > 1) written.push(`[${parts.join(',')}]`);
  else if (matches === 1) written.push(parts.join(','));
  return matches > 0;
}
