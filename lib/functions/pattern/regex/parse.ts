import {
  ANY_LINES,
  type Anchor,
  BOUNDARIES,
  LINE_TERMINATORS,
  TEXT_END,
  TEXT_START,
  UNICODE_BOUNDARIES,
  UNIX_LINES,
} from './anchors.js';
import { complement, listed } from './char-set.js';
import { PatternCursor } from './cursor.js';
import { MAX_NESTING, parseSet } from './parse-set.js';
import { canBeEmpty, nodesIn, type RegexNode } from './tree.js';

export interface ParsedRegex {
  readonly root: RegexNode;
  readonly groupCount: number;
  readonly groupNames: ReadonlyMap<string, number>;
}

const MAX_COUNT = 2 ** 31 - 1;
const NOTHING: RegexNode = { kind: 'sequence', children: [] };

/** Reads the syntax of java.util.regex.Pattern. */
export function parseRegex(pattern: string): ParsedRegex {
  return new RegexParser(new PatternCursor(pattern)).parse();
}

class RegexParser {
  private groupCount = 0;
  private readonly groupNames = new Map<string, number>();
  private depth = 0;

  constructor(private readonly cursor: PatternCursor) {}

  parse(): ParsedRegex {
    const root = this.choice();
    this.cursor.expect(/$/y, 'a ) closes nothing');
    return { root, groupCount: this.groupCount, groupNames: this.groupNames };
  }

  private choice(): RegexNode {
    const children = [this.sequence()];
    while (this.cursor.take(/\|/y)) children.push(this.sequence());
    return children.length === 1 ? children[0] : { kind: 'choice', children };
  }

  private sequence(): RegexNode {
    const children: RegexNode[] = [];
    while (!this.cursor.sees(/[|)]|$/y)) {
      const flags = this.cursor.take(/\(\?([a-zA-Z]*(?:-[a-zA-Z]*)?)\)/y);
      if (flags) this.changeFlags(flags[1]);
      else children.push(this.quantified(this.atom()));
    }
    return children.length === 1 ? children[0] : { kind: 'sequence', children };
  }

  private changeFlags(change: string): void {
    const { cursor } = this;
    if (/[^idmsuxUc-]/.test(change)) cursor.fail(`(?${change}) has an unknown flag`);
    const [on, off = ''] = change.replaceAll('U', 'Uu').split('-');
    if (on.includes('c')) cursor.refuse('canonical equivalence, (?c)');
    cursor.flags = [...new Set(cursor.flags + on)].filter((flag) => !off.includes(flag)).join('');
  }

  private quantified(body: RegexNode): RegexNode {
    const counts = this.counts();
    if (!counts) return body;
    const [least, most] = counts;
    const manner = this.cursor.take(/[?+]/y)?.[0];
    const repeat: RegexNode = { kind: 'repeat', body, least, most, lazy: manner === '?' };
    return manner === '+' ? { kind: 'atomic', body: repeat } : repeat;
  }

  private counts(): [least: number, most: number] | undefined {
    const { cursor } = this;
    const symbol = cursor.take(/[?*+{]/y)?.[0];
    if (symbol === undefined) return undefined;
    if (symbol !== '{') return [symbol === '+' ? 1 : 0, symbol === '?' ? 1 : Number.POSITIVE_INFINITY];
    const least = Number(cursor.takeAdjacent(/\d+/y) ?? cursor.fail('a { must start a count, as in {2,5}'));
    const most = cursor.take(/,/y) ? Number(cursor.take(/\d+/y) ?? MAX_COUNT) : least;
    cursor.expect(/\}/y, 'a { is never closed');
    if (most < least || most > MAX_COUNT) cursor.fail('a count is out of range');
    return [least, most === MAX_COUNT ? Number.POSITIVE_INFINITY : most];
  }

  private atom(): RegexNode {
    const { cursor } = this;
    if (cursor.take(/\(/y)) return this.group();
    if (cursor.sees(/[?*+]/y)) cursor.fail('a ?, * or + has nothing to repeat');
    if (cursor.sees(/\{/y)) return NOTHING; // Java lets a count repeat nothing.
    if (cursor.take(/\./y)) return { kind: 'set', set: complement(listed(this.unmatchedByDot())) };
    if (cursor.take(/\\R/y)) return parseRegex('\\r\\n|\\v').root;
    const unsupported = cursor.take(/\\[GX]|\\b\{g\}/y);
    if (unsupported) cursor.refuse(unsupported[0]);
    const anchor = cursor.take(/[$^]|\\[AzZbB]/y);
    if (anchor) return { kind: 'anchor', anchor: this.anchor(anchor[0]) };
    return this.reference() ?? { kind: 'set', set: parseSet(cursor) };
  }

  private unmatchedByDot(): string {
    if (this.cursor.flags.includes('s')) return '';
    return this.cursor.flags.includes('d') ? '\n' : LINE_TERMINATORS;
  }

  private anchor(symbol: string): Anchor {
    const { flags, unicodeClasses } = this.cursor;
    const lines = flags.includes('d') ? UNIX_LINES : ANY_LINES;
    const boundaries = unicodeClasses ? UNICODE_BOUNDARIES : BOUNDARIES;
    const anchors: Record<string, Anchor> = {
      '^': flags.includes('m') ? lines.lineStart : TEXT_START,
      $: flags.includes('m') ? lines.lineEnd : lines.lastLineEnd,
      '\\A': TEXT_START,
      '\\z': TEXT_END,
      '\\Z': lines.lastLineEnd,
      '\\b': boundaries.b,
      '\\B': boundaries.B,
    };
    return anchors[symbol];
  }

  private reference(): RegexNode | undefined {
    const { cursor } = this;
    const [, name, firstDigit] = cursor.take(/\\k<([a-zA-Z0-9]+)>|\\([1-9])/y) ?? [];
    if (!name && !firstDigit) return undefined;
    if (cursor.ignoreCase && cursor.flags.includes('u')) cursor.refuse('a backreference under (?iu)');
    const group = name ? this.groupNames.get(name) : this.groupNumber(Number(firstDigit));
    if (group === undefined) return cursor.fail(`no group is named ${name}`);
    return { kind: 'reference', group, ignoreCase: cursor.ignoreCase };
  }

  /** A further digit belongs to the number only while that many groups have opened. */
  private groupNumber(soFar: number): number {
    const digit = this.cursor.take(/(?=(\d))/y)?.[1];
    if (digit === undefined || soFar * 10 + Number(digit) > this.groupCount) return soFar;
    return this.groupNumber(soFar * 10 + Number(this.cursor.take(/\d/y)));
  }

  private group(): RegexNode {
    const { cursor } = this;
    if (!cursor.take(/\?/y)) return this.capture();
    if (cursor.take(/>/y)) return { kind: 'atomic', body: this.groupBody() };
    const look = cursor.take(/(<?)([=!])/y);
    if (look) return this.look(look[1] === '<', look[2] === '!');
    const name = cursor.take(/<([a-zA-Z][a-zA-Z0-9]*)>/y)?.[1];
    if (name) return this.capture(name);
    return this.groupBody(
      cursor.expect(/([a-zA-Z]*(?:-[a-zA-Z]*)?):/y, '(? starts no known kind of group')[1],
    );
  }

  private capture(name?: string): RegexNode {
    const group = ++this.groupCount;
    if (name && this.groupNames.has(name)) this.cursor.fail(`two groups are named ${name}`);
    if (name) this.groupNames.set(name, group);
    return { kind: 'capture', group, body: this.groupBody() };
  }

  private look(behind: boolean, negated: boolean): RegexNode {
    const body = this.groupBody();
    for (const node of behind ? nodesIn(body) : []) {
      const repeatsGroup =
        node.kind === 'repeat' && node.most > MAX_COUNT && node.body.kind !== 'set' && !canBeEmpty(node.body);
      if (node.kind === 'reference' || repeatsGroup) this.cursor.fail('a lookbehind has no greatest length');
      if (node.kind === 'atomic') this.cursor.refuse('an atomic group or possessive count in a lookbehind');
    }
    return { kind: 'look', behind, negated, body };
  }

  /** Flags that are set in a group end with it. */
  private groupBody(flagChange = ''): RegexNode {
    const { cursor } = this;
    const outerFlags = cursor.flags;
    if (++this.depth > MAX_NESTING) cursor.refuse(`more than ${MAX_NESTING} levels of groups`);
    this.changeFlags(flagChange);
    const body = this.choice();
    cursor.expect(/\)/y, 'a ( is never closed');
    cursor.flags = outerFlags;
    this.depth--;
    return body;
  }
}
