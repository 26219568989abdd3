import { type CharSet, includes } from './char-set.js';
import type { RegexNode, Repeat } from './tree.js';

export const [CHARACTER, FORK, JOIN, SAVE, ANCHOR, ACCEPT] = [0, 1, 2, 3, 4, 5];

/** A pattern as a graph of steps. All have one shape, which keeps the matcher's loop fast. */
export interface Step {
  readonly kind: number;
  /** The step that follows. For a FORK it is the preferred one. */
  next: number;
  /** A FORK's other step, a JOIN's number, a SAVE's slot, or an index in `sets` or `anchors`. */
  operand: number;
}

export interface RegexProgram {
  readonly steps: readonly Step[];
  readonly start: number;
  readonly sets: readonly CharacterTest[];
  readonly anchors: readonly RegExp[];
  /** Paths meet only at a JOIN. */
  readonly joinCount: number;
  /** Two for each group: its start and its end. */
  readonly slotCount: number;
}

const ASCII = 128;
/** A count, as in `a{1000}`, is written out. */
const MOST_STEPS = 200_000;

export class CharacterTest {
  private readonly ascii: Uint8Array;

  constructor(private readonly set: CharSet) {
    this.ascii = Uint8Array.from({ length: ASCII }, (_, code) => Number(includes(set, code)));
  }

  has(codePoint: number): boolean {
    return codePoint < ASCII ? this.ascii[codePoint] === 1 : includes(this.set, codePoint);
  }
}

/** For a pattern with no lookaround or backreference. Undefined where it has too many steps. */
export function compileProgram(root: RegexNode): RegexProgram | undefined {
  const steps: Step[] = [];
  const [sets, anchors] = [new Map<CharSet, number>(), new Map<string, number>()];
  let [joinCount, slotCount] = [0, 2];

  const add = (kind: number, next: number, operand: number): number =>
    steps.push({ kind, next, operand }) - 1;
  const join = (next: number): number => add(JOIN, next, joinCount++);
  const fork = (more: number, enough: number, lazy: boolean): number =>
    lazy ? add(FORK, enough, more) : add(FORK, more, enough);

  /** Gives the first step of a node, whose last leads to `next`. */
  function compile(node: RegexNode, next: number): number {
    switch (node.kind) {
      case 'set':
        return add(CHARACTER, next, indexIn(sets, node.set));
      case 'anchor':
        return add(ANCHOR, next, indexIn(anchors, node.anchor.source));
      case 'sequence':
        return node.children.reduceRight((after, child) => compile(child, after), next);
      case 'choice': {
        const end = join(next);
        const branches = node.children.map((child) => compile(child, end));
        return branches.reduceRight((others, branch) => add(FORK, branch, others));
      }
      case 'capture':
        slotCount = Math.max(slotCount, 2 * node.group + 2);
        return add(SAVE, compile(node.body, add(SAVE, next, 2 * node.group + 1)), 2 * node.group);
      case 'repeat':
        return compileRepeat(node, next);
      default:
        throw new TypeError(`A ${node.kind} needs the backtracking engine.`);
    }
  }

  function compileRepeat({ body, least, most, lazy }: Repeat, next: number): number {
    const end = most > least ? join(next) : next;
    let [first, needed] = [end, least];
    if (most === Infinity) {
      const loop = join(end);
      steps[loop].next = compile(body, fork(loop, end, lazy));
      first = needed-- > 0 ? loop : fork(loop, end, lazy);
    } else {
      for (let turn = least; turn < most && steps.length < MOST_STEPS; turn++)
        first = fork(compile(body, first), end, lazy);
    }
    for (; needed > 0 && steps.length < MOST_STEPS; needed--) first = compile(body, first);
    return first;
  }

  const start = compile(root, add(ACCEPT, 0, 0));
  if (steps.length >= MOST_STEPS) return undefined;
  return {
    steps,
    start,
    sets: [...sets.keys()].map((set) => new CharacterTest(set)),
    anchors: [...anchors.keys()].map((source) => new RegExp(source, 'uy')),
    joinCount,
    slotCount,
  };
}

function indexIn<Item>(indexes: Map<Item, number>, item: Item): number {
  if (!indexes.has(item)) indexes.set(item, indexes.size);
  return indexes.get(item) as number;
}
