import { nextOffset } from '../../../values/text.js';
import { withAsciiCases } from './char-set.js';
import { unsupportedPattern } from './cursor.js';
import type { Matcher } from './engine.js';
import { printRegex, printSet, type RegexSyntax } from './print.js';
import { nodesIn, type RegexNode } from './tree.js';

const JAVASCRIPT: RegexSyntax = { set: (set) => printSet(set, 'u'), anchor: (anchor) => anchor.source };

/** Runs any pattern on RegExp: fast as a rule, but with no bound on its time. */
export function backtrackingEngine(pattern: string, root: RegexNode): Matcher {
  const { source, slots } = printRegex(root, JAVASCRIPT);
  const folds = needsFolding(pattern, root);
  let regExp: RegExp | undefined;

  /** V8 also tries between the halves of a surrogate pair, where only an empty match can succeed. */
  function search(text: string, from: number): RegExpExecArray | null {
    let found = execute(text, from);
    while (found?.[0] === '' && nextOffset(text, found.index - 1) > found.index)
      found = execute(text, found.index + 1);
    return found;
  }

  function execute(text: string, from: number): RegExpExecArray | null {
    try {
      regExp ??= new RegExp(source, folds ? 'dgu' : 'gu');
      regExp.lastIndex = from;
      return regExp.exec(folds ? text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()) : text);
    } catch {
      throw unsupportedPattern(
        pattern,
        `more memory than RegExp has, on a text of ${text.length} characters`,
      );
    }
  }

  return {
    test: (text) => search(text, 0) !== null,
    find(text, from) {
      const found = search(text, from);
      if (!found) return undefined;
      const group = (index: number): string => {
        const offsets = found.indices?.[slots[index]];
        return offsets ? text.slice(...offsets) : (found[slots[index]] ?? '');
      };
      return { start: found.index, end: found.index + found[0].length, group };
    },
  };
}

/** RegExp cannot ignore case in one backreference, but a pattern blind to case can run on folded text. */
function needsFolding(pattern: string, root: RegexNode): boolean {
  const nodes = nodesIn(root);
  if (!nodes.some((node) => node.kind === 'reference' && node.ignoreCase)) return false;
  if (nodes.every(ignoresCase)) return true;
  throw unsupportedPattern(pattern, 'a backreference under (?i) beside parts that heed case');
}

function ignoresCase(node: RegexNode): boolean {
  if (node.kind === 'reference') return node.ignoreCase;
  return node.kind !== 'set' || String(withAsciiCases(node.set)) === String(node.set);
}
