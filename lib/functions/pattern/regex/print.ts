import type { Anchor } from './anchors.js';
import { type CharSet, EVERYTHING } from './char-set.js';
import { canBeEmpty, type RegexNode, type Repeat } from './tree.js';

/** How an engine spells the leaves of a pattern. The rest is common to RegExp and RE2. */
export interface RegexSyntax {
  set(set: CharSet): string;
  anchor(anchor: Anchor): string;
}

export interface Printed {
  readonly source: string;
  /** For each of Java's group numbers, the engine's. */
  readonly slots: readonly number[];
}

/** A class in brackets, where `hexEscape` is the letter of the engine's `\u{…}`. */
export function printSet(set: CharSet, hexEscape: 'u' | 'x'): string {
  if (set.length === 0) return `[^${printSet(EVERYTHING, hexEscape).slice(1)}`;
  const spell = (codePoint: number): string => `\\${hexEscape}{${codePoint.toString(16)}}`;
  const ranges = set.map(([first, last]) =>
    first === last ? spell(first) : `${spell(first)}-${spell(last)}`,
  );
  return `[${ranges.join('')}]`;
}

export function printRegex(root: RegexNode, dialect: RegexSyntax): Printed {
  const slots = [0];
  let slotCount = 0;

  function print(node: RegexNode): string {
    switch (node.kind) {
      case 'set':
        return dialect.set(node.set);
      case 'anchor':
        return dialect.anchor(node.anchor);
      case 'reference':
        return `(?:\\${slots[node.group]})`;
      case 'sequence':
        return node.children.map(print).join('');
      case 'choice':
        return `(?:${node.children.map(print).join('|')})`;
      case 'capture':
        slots[node.group] = ++slotCount;
        return `(${print(node.body)})`;
      case 'atomic': {
        // A lookahead is never entered again, so matching what it captured gives nothing back.
        const slot = ++slotCount;
        return `(?:(?=(${print(node.body)}))\\${slot})`;
      }
      case 'look':
        return `(?${node.behind ? '<' : ''}${node.negated ? '!' : '='}${print(node.body)})`;
      case 'repeat':
        return printRepeat(node, print(node.body));
    }
  }

  return { source: print(root), slots };
}

function printRepeat({ body, least, most, lazy }: Repeat, printedBody: string): string {
  // JavaScript's `?` passes over an empty match of its body, which Java's takes.
  if (least === 0 && most === 1 && canBeEmpty(body))
    return lazy ? `(?:|${printedBody})` : `(?:${printedBody}|)`;
  return `(?:${printedBody}){${least},${Number.isFinite(most) ? most : ''}}${lazy ? '?' : ''}`;
}
